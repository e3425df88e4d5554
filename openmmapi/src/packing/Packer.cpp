#include "packing/Packer.h"
#include "analysis/Chains.h"
#include "packing/RotamerSearch.h"
#include "runtime/Error.h"
#include "seeding/Stereocenters.h"
#include "structure/AminoAcids.h"

namespace BioEmuPlugin {

namespace {

constexpr std::array<const char*, 4> BackboneNames = {"N", "CA", "C", "O"};
// In nm. A disulfide's CB atoms are 0.35 to 0.45 apart, and relaxation can move each by about 0.1.
constexpr float WidestDisulfide = 0.65;

/** Whether a residue has no heavy atom that its standard amino acid lacks. */
bool isStandard(const Topology& topology, const ProteinChain::Member& residue, int type) {
    const std::vector<SideChainAtom>& atoms = getSideChainAtoms(type);
    return std::ranges::all_of(residue.atoms, [&](const auto& entry) {
        const std::string& name = entry.first;
        return std::ranges::count(BackboneNames, name) > 0 || name == "OXT" ||
               std::ranges::count(atoms, name, &SideChainAtom::name) > 0 ||
               topology.atoms[entry.second].element.empty();
    });
}

/** Turn two SG atoms about their CA-CB bonds, which the rotamers do only in steps. Each block starts at CA. */
void closeDisulfide(Eigen::Ref<Eigen::Matrix3Xf> first, Eigen::Ref<Eigen::Matrix3Xf> second) {
    constexpr int ca = 0, cb = 3, sg = 4, steps = 12;
    constexpr float step = 3 * Degree, spread = 20 * Degree, stiffness = 10;
    const auto turn = [](const Eigen::Ref<Eigen::Matrix3Xf>& atoms, int count) -> Point {
        const Eigen::AngleAxisf rotation(count * step, (atoms.col(cb) - atoms.col(ca)).normalized());
        return atoms.col(cb) + rotation * (atoms.col(sg) - atoms.col(cb));
    };
    float least = INFINITY;
    std::array<Point, 2> best = {first.col(sg), second.col(sg)};
    for (int i = -steps; i <= steps; i++) {
        const Point one = turn(first, i);
        for (int j = -steps; j <= steps; j++) {
            const Point other = turn(second, j);
            const float strain = getDisulfideEnergy(first.col(cb), one, other, second.col(cb), stiffness) +
                                 (i * i + j * j) * step * step / (spread * spread);
            if (strain < least)
                std::tie(least, best[0], best[1]) = std::tie(strain, one, other);
        }
    }
    first.col(sg) = best[0];
    second.col(sg) = best[1];
}

/** Invert CB of isoleucine or threonine, by moving CG2 to the position of CB's hydrogen. The block starts at CA. */
void invertBetaCenter(Eigen::Ref<Eigen::Matrix3Xf> atoms) {
    constexpr int ca = 0, cb = 3, firstGamma = 4, cg2 = 5;
    const Point origin = atoms.col(cb);
    const Point normal = (atoms.col(ca) - origin).cross(atoms.col(firstGamma) - origin).normalized();
    atoms.col(cg2) -= 2 * normal.dot(atoms.col(cg2) - origin) * normal;
}

} // namespace

std::optional<AtomKind> getObstacleKind(const std::string& element) {
    if (element == "N" || element == "O")
        return element == "N" ? AtomKind::ImidazoleN : AtomKind::Hydroxyl;
    for (const char* name : {"C", "S", "P", "F", "Cl", "Br", "I", "Se"})
        if (element == name)
            return AtomKind::Chain;
    return {};
}

Point findCysteineBeta(const Point& n, const Point& ca, const Point& c, bool isMirrored) {
    return ca + getResidueAxes(n, ca, c, isMirrored) *
                    PackingModel::get().rotamers[findAminoAcid('C')].atoms.topRows<3>().rowwise().mean();
}

Packer::Packer(const Topology& source, const IndexPairs& disulfides) : topology{source.residues, {}} {
    std::vector<std::optional<Member>> rebuilt(source.residues.size());
    for (const ProteinChain& chain : findChains(source)) {
        for (size_t i = 0; i < chain.residues.size(); i++) {
            const ProteinChain::Member& residue = chain.residues[i];
            const int type = findAminoAcid(chain.sequence[i]), next = residue.index + 1;
            if (type < 0 || !isStandard(source, residue, type))
                continue;
            if (residue.find("N") < 0 || residue.find("C") < 0)
                fail("A side chain needs N, CA and C, which {} lacks.", source.residues[residue.index].getLabel());
            const bool isLast =
                i + 1 == chain.residues.size() && std::ranges::none_of(source.atoms, [&](auto& atom) {
                    return atom.residue == next && atom.name == "N" && source.residues[next].chainId == chain.id;
                });
            rebuilt[residue.index] = {type,
                                      residue.index,
                                      {residue.find("N"), residue.find("CA"), residue.find("C"), residue.find("O")},
                                      0,
                                      isLast,
                                      findNaturalCenter(chain.sequence[i], residue, "CA"),
                                      findNaturalCenter(chain.sequence[i], residue, "CB")};
        }
    }
    std::vector<std::vector<int>> heavyAtoms(source.residues.size());
    for (int i = 0; i < std::ssize(source.atoms); i++)
        if (source.atoms[i].isHeavy())
            heavyAtoms[source.atoms[i].residue].push_back(i);
    for (int index = 0; index < std::ssize(rebuilt); index++) {
        const auto add = [&](std::string_view name) {
            topology.atoms.push_back({std::string(name), std::string(name.substr(0, 1)), index});
        };
        if (const std::optional<Member>& member = rebuilt[index]) {
            members.emplace_back(*member).start = static_cast<int>(topology.atoms.size());
            topology.residues[index].name = AminoAcids.at(member->type).name;
            std::ranges::for_each(BackboneNames, add);
            std::ranges::for_each(getSideChainAtoms(member->type), add, &SideChainAtom::name);
            if (member->isLast)
                add("OXT");
            continue;
        }
        for (const int atom : heavyAtoms[index]) {
            kept.emplace_back(atom, topology.atoms.size());
            topology.atoms.push_back(source.atoms[atom]);
        }
    }
    if (members.empty())
        fail("There is no standard amino acid to give a side chain.");
    for (const auto& [first, second] : disulfides) {
        for (const auto& [residue, other] : {std::pair(first, second), {second, first}}) {
            if (residue < 0 || residue >= std::ssize(source.residues))
                fail("A disulfide has the residue index {}, and there are {} residues.", residue, rebuilt.size());
            const auto member = std::ranges::find(members, residue, &Member::residue);
            if (member == members.end() || member->type != findAminoAcid('C'))
                fail("{} cannot form a disulfide.", source.residues[residue].getLabel());
            if (member->partner >= 0)
                fail("{} is named twice in the disulfides.", source.residues[residue].getLabel());
            member->partner = static_cast<int>(std::ranges::find(members, other, &Member::residue) - members.begin());
        }
    }
}

PackingResidue Packer::locate(const FrameView& frame, size_t index) const {
    const Member& member = members[index];
    const auto [n, ca, c, o] = member.backbone;
    PackingResidue residue{member.type, frame.col(n), frame.col(ca), frame.col(c), {}, member.partner};
    residue.isMirrored = measureChirality(frame, member.alphaCenter) < 0;
    if (o >= 0)
        residue.o = frame.col(o);
    else if (index + 1 < members.size() && !member.isLast)
        residue.o = placeInPlane(residue.c, residue.ca, frame.col(members[index + 1].backbone[0]), 0.123);
    else
        residue.o = placePoint(residue.n, residue.ca, residue.c, 0.123, 120 * Degree, 0);
    return residue;
}

std::string Packer::findOpenDisulfide(const FrameView& frame) const {
    const auto findBeta = [&](size_t index) -> Point {
        const PackingResidue residue = locate(frame, index);
        return findCysteineBeta(residue.n, residue.ca, residue.c, residue.isMirrored);
    };
    for (int i = 0; i < std::ssize(members); i++) {
        if (const int j = members[i].partner; j > i)
            if (const float distance = (findBeta(i) - findBeta(j)).norm(); distance > WidestDisulfide)
                return formatText("{} and {} cannot form their disulfide, since their CB atoms are {:.2f} nm apart",
                                  topology.residues[members[i].residue].getLabel(),
                                  topology.residues[members[j].residue].getLabel(), distance);
    }
    return "";
}

Eigen::Matrix3Xf Packer::pack(const FrameView& frame, const Adjustment& adjust) const {
    Eigen::Matrix3Xf atoms(3, topology.atoms.size());
    std::vector<Site> obstacles;
    for (const auto& [from, to] : kept) {
        atoms.col(to) = frame.col(from);
        if (const std::optional<AtomKind> kind = getObstacleKind(topology.atoms[to].element))
            obstacles.push_back({frame.col(from), *kind});
    }
    std::vector<PackingResidue> residues;
    residues.reserve(members.size());
    for (size_t i = 0; i < members.size(); i++)
        residues.push_back(locate(frame, i));
    if (adjust)
        adjust(residues, obstacles);
    const PackingGraph graph = buildPackingGraph(model, energy, residues, obstacles);
    const std::vector<int> chosen = chooseCandidates(model, residues, graph);
    for (int i = 0; i < std::ssize(members); i++) {
        const PackingResidue& residue = residues[i];
        const int start = members[i].start, count = static_cast<int>(graph.nodes[i].atoms.rows() / 3);
        atoms.middleCols<4>(start) << residue.n, residue.ca, residue.c, residue.o;
        atoms.middleCols(start + 4, count).reshaped() = graph.nodes[i].atoms.col(chosen[i]);
        if (measureChirality(frame, members[i].betaCenter) == (residue.isMirrored ? 1 : -1))
            invertBetaCenter(atoms.middleCols(start + 1, 6));
        if (members[i].isLast)
            atoms.col(start + 4 + count) = placeInPlane(residue.c, residue.ca, residue.o, 0.125);
        if (residue.partner >= 0 && residue.partner < i)
            closeDisulfide(atoms.middleCols(start + 1, 5), atoms.middleCols(members[residue.partner].start + 1, 5));
    }
    return atoms;
}

} // namespace BioEmuPlugin
