#include "packing/PackingGraph.h"
#include "structure/AminoAcids.h"
#include <algorithm>

namespace BioEmuPlugin {

namespace {

using Node = PackingGraph::Node;

// A rotamer is a candidate if it is one of the best against the backbone, and within so many kT of the very best.
constexpr int MostCandidates = PackingGraph::MostCandidates;
constexpr float EnergyWindow = 6;
// Weaker edges are left out, in kT.
constexpr float LeastCoupling = 0.15;
// In nm: the longest peptide bond that counts as one, and the furthest from CA that a fixed atom is.
constexpr float LongestPeptide = 0.25, FixedReach = 0.25;

/** What stays in place in one residue. */
struct Anchor {
    Eigen::Matrix3f axes;
    std::vector<Site> sites;
    Point cb;
    /** The cosine and sine of phi and psi, or zeros at an end of the chain. */
    Eigen::Vector4f angles = Eigen::Vector4f::Zero();
    bool followsPrevious = false;
};

std::vector<Anchor> findAnchors(const PackingModel& model, std::span<const PackingResidue> residues) {
    using enum AtomKind;
    std::vector<Anchor> anchors(residues.size());
    for (size_t i = 0; i < residues.size(); i++) {
        const PackingResidue& residue = residues[i];
        Anchor& anchor = anchors[i];
        anchor.axes = getResidueAxes(residue.n, residue.ca, residue.c, residue.isMirrored);
        anchor.sites.reserve(6);
        anchor.sites = {{residue.n, BackboneN}, {residue.ca, Alpha}, {residue.c, BackboneC}, {residue.o, BackboneO}};
        anchor.cb = residue.ca;
        if (const auto& atoms = getSideChainAtoms(residue.type); !atoms.empty()) {
            anchor.cb += anchor.axes * model.rotamers.at(residue.type).atoms.col(0).head<3>();
            anchor.sites.push_back({anchor.cb, atoms[0].kind});
        }
        anchor.followsPrevious = i > 0 && (residues[i - 1].c - residue.n).norm() < LongestPeptide;
        if (!anchor.followsPrevious)
            continue;
        const PackingResidue& previous = residues[i - 1];
        anchor.angles.head<2>() = getDihedralDirection(previous.c, residue.n, residue.ca, residue.c);
        anchors[i - 1].angles.tail<2>() = getDihedralDirection(previous.n, previous.ca, previous.c, residue.n);
        if (residue.type != findAminoAcid('P'))
            anchor.sites.push_back({placeInPlane(residue.n, previous.c, residue.ca, 0.1), BackboneH});
    }
    return anchors;
}

void findFeatures(std::span<const Anchor> anchors, size_t index, const PackingResidue& residue, Node& node) {
    const Anchor& anchor = anchors[index];
    const bool hasNext = index + 1 < anchors.size() && anchors[index + 1].followsPrevious;
    // The neighbours within two distances: their number, and where they lie.
    Eigen::Vector4f near = Eigen::Vector4f::Zero(), far = near;
    for (const Anchor& other : anchors) {
        const Point offset = other.cb - anchor.cb;
        if (const float square = offset.squaredNorm(); square < 1.2F * 1.2F) {
            const Eigen::Vector4f moments(offset.x(), offset.y(), offset.z(), 0.5);
            near += std::max(0.0F, 1 - square / (0.8F * 0.8F)) * moments;
            far += (1 - square / (1.2F * 1.2F)) * moments;
        }
    }
    // Reflection negates the sine of each dihedral.
    const float sineSign = residue.isMirrored ? -1 : 1;
    const auto getAngles = [&](size_t other) -> Eigen::Vector4f {
        return anchors[other].angles.cwiseProduct(Eigen::Vector4f(1, sineSign, 1, sineSign));
    };
    const Eigen::Vector4f angles = getAngles(index);
    const Eigen::Vector2f phi = angles.head<2>(), psi = angles.tail<2>();
    node.features << 2 * angles, (anchor.followsPrevious ? getAngles(index - 1) : Eigen::Vector4f::Zero()),
        (hasNext ? getAngles(index + 1) : Eigen::Vector4f::Zero()), phi[0] * phi[0] - phi[1] * phi[1],
        2 * phi[0] * phi[1], psi[0] * psi[0] - psi[1] * psi[1], 2 * psi[0] * psi[1], (phi * psi.transpose()).reshaped(),
        2 * anchor.axes.transpose() * near.head<3>(), near[3] - 1.5F, 0.7F * anchor.axes.transpose() * far.head<3>(),
        0.4F * far[3] - 2, residue.partner >= 0 ? 1.0F : 0.0F;
}

/** The least box around points has this sphere around it. */
std::pair<Point, float> enclose(const Eigen::Ref<const Eigen::Matrix3Xf>& points) {
    const Point center = (points.rowwise().minCoeff() + points.rowwise().maxCoeff()) / 2;
    return {center, std::sqrt((points.colwise() - center).colwise().squaredNorm().maxCoeff())};
}

/** Arrange the node's atoms for scoring. The last rotamer fills the lanes that are left. */
void arrangeLanes(int type, Node& node) {
    const std::vector<SideChainAtom>& atoms = getSideChainAtoms(type);
    const auto count = static_cast<int>(node.atoms.cols());
    node.lanes.clear();
    for (int first = 0; first < count; first += AtomLanes::Count) {
        for (int atom = 1; atom < std::ssize(atoms); atom++) {
            AtomLanes& lanes = node.lanes.emplace_back();
            lanes.kind = atoms[atom].kind;
            lanes.first = first;
            Eigen::Array<float, AtomLanes::Count, 1> squares = decltype(squares)::Zero();
            for (int axis = 0; axis < 3; axis++) {
                Eigen::Map<decltype(squares)> values(lanes.coordinates.at(axis).data());
                for (int lane = 0; lane < AtomLanes::Count; lane++)
                    values[lane] = node.atoms(3 * atom + axis, std::min(first + lane, count - 1));
                lanes.center[axis] = (values.minCoeff() + values.maxCoeff()) / 2;
                squares += (values - lanes.center[axis]).square();
            }
            lanes.radius = std::sqrt(squares.maxCoeff());
        }
    }
    std::tie(node.center, node.radius) =
        enclose(Eigen::Map<const Eigen::Matrix3Xf>(node.atoms.data(), 3, node.atoms.size() / 3));
}

void keepInReach(const Node& node, std::span<const Site> sites, std::vector<Site>& kept) {
    const float reach = node.radius + PairEnergy::Cutoff;
    size_t count = kept.size();
    kept.resize(count + sites.size());
    for (const Site& site : sites) {
        kept[count] = site;
        count += (site.position - node.center).squaredNorm() < reach * reach ? 1 : 0;
    }
    kept.resize(count);
}

Eigen::MatrixXf score(const PairEnergy& energy, const Node& node, std::span<const Site> sites, Eigen::Index columns) {
    Eigen::MatrixXf table = Eigen::MatrixXf::Zero(node.lanes.back().first + AtomLanes::Count, columns);
    for (const AtomLanes& lanes : node.lanes)
        energy.add(lanes, sites, table);
    return table.topRows(node.atoms.cols());
}

void keepCandidates(const PackingResidue& residue, const Eigen::VectorXf& energies, Node& node) {
    const auto rank = [&](int rotamer) {
        // A degenerate backbone can give NaN, which nth_element cannot order.
        const float energy = std::isnan(energies[rotamer]) ? INFINITY : energies[rotamer];
        return rotamer == residue.required ? -INFINITY : energy;
    };
    // A disulfide outweighs the backbone.
    const float limit = residue.partner >= 0 ? INFINITY : energies.minCoeff() + EnergyWindow;
    node.rotamers.clear();
    for (int rotamer = 0; rotamer < energies.size(); rotamer++)
        if (std::isnan(energies[rotamer]) || !(rank(rotamer) > limit))
            node.rotamers.push_back(rotamer);
    if (node.rotamers.size() > MostCandidates) {
        std::ranges::nth_element(node.rotamers, node.rotamers.begin() + MostCandidates, {}, rank);
        node.rotamers.resize(MostCandidates);
        std::ranges::sort(node.rotamers);
    }
    node.energies = energies(node.rotamers);
    node.atoms = node.atoms(Eigen::placeholders::all, node.rotamers).eval();
    arrangeLanes(residue.type, node);
    const std::vector<SideChainAtom>& atoms = getSideChainAtoms(residue.type);
    node.sites.reserve(node.atoms.size() / 3);
    for (int atom = 1; atom < std::ssize(atoms); atom++)
        for (int column = 0; column < node.atoms.cols(); column++)
            node.sites.push_back({node.atoms.col(column).segment<3>(3 * atom), atoms[atom].kind, column});
}

Eigen::MatrixXf scoreDisulfide(const Node& first, const Node& second) {
    return Eigen::MatrixXf::NullaryExpr(first.atoms.cols(), second.atoms.cols(), [&](auto i, auto j) {
        return getDisulfideEnergy(first.atoms.col(i).template head<3>(), first.atoms.col(i).template tail<3>(),
                                  second.atoms.col(j).template tail<3>(), second.atoms.col(j).template head<3>());
    });
}

} // namespace

float getDisulfideEnergy(const Point& cb1, const Point& sg1, const Point& sg2, const Point& cb2, float stiffness) {
    const auto strain = [](float value, float ideal, float spread) { return std::pow((value - ideal) / spread, 2.0F); };
    return stiffness * strain((sg1 - sg2).norm(), 0.204, 0.035) +
           strain(getAngle(cb1, sg1, sg2), 104 * Degree, 18 * Degree) +
           strain(getAngle(sg1, sg2, cb2), 104 * Degree, 18 * Degree) +
           strain(std::abs(getDihedral(cb1, sg1, sg2, cb2)), 90 * Degree, 35 * Degree);
}

PackingGraph buildPackingGraph(const PackingModel& model, const PairEnergy& energy,
                               std::span<const PackingResidue> residues, std::span<const Site> obstacles) {
    const std::vector<Anchor> anchors = findAnchors(model, residues);
    const auto length = static_cast<int>(residues.size());
    PackingGraph graph{std::vector<Node>(length), {}};
    std::vector<int> flexible;
    std::vector<Site> sites;
    for (int i = 0; i < length; i++) {
        const PackingResidue& residue = residues[i];
        const Rotamers& rotamers = model.rotamers.at(residue.type);
        Node& node = graph.nodes[i];
        node.atoms.resizeLike(rotamers.atoms);
        for (int start = 0; start < rotamers.atoms.size(); start += 3)
            Eigen::Map<Point>(&node.atoms(start)) = anchors[i].axes * Point(&rotamers.atoms(start)) + residue.ca;
        node.rotamers = {0};
        node.energies.setZero(1);
        if (rotamers.getCount() == 1)
            continue;
        flexible.push_back(i);
        arrangeLanes(residue.type, node);
        sites.clear();
        keepInReach(node, obstacles, sites);
        const float reach = node.radius + PairEnergy::Cutoff + FixedReach;
        for (int j = 0; j < length; j++) {
            // The network accounts for the residue's own backbone, and proline's ring closes on the one before.
            const bool isBonded = j == i || j == residue.partner || (j == i - 1 && residue.type == findAminoAcid('P'));
            if ((residues[j].ca - node.center).squaredNorm() < reach * reach && !isBonded)
                keepInReach(node, anchors[j].sites, sites);
        }
        node.surroundings = sites;
        findFeatures(anchors, i, residue, node);
        node.hidden = (model.inputWeights * node.features + rotamers.hiddenBias).cwiseMax(0).homogeneous();
        Eigen::VectorXf energies = rotamers.weights * node.hidden + score(energy, node, sites, 1);
        if (residue.bias.size() > 0)
            energies += residue.bias;
        keepCandidates(residue, energies, node);
    }
    for (size_t a = 0; a < flexible.size(); a++) {
        for (size_t b = a + 1; b < flexible.size(); b++) {
            int i = flexible[a], j = flexible[b];
            if (residues[i].partner == j) {
                const Eigen::MatrixXf energies = scoreDisulfide(graph.nodes[i], graph.nodes[j]);
                graph.edges.push_back({i, j, energies.array() - energies.minCoeff()});
                continue;
            }
            const float reach = graph.nodes[i].radius + graph.nodes[j].radius + PairEnergy::Cutoff;
            if ((graph.nodes[i].center - graph.nodes[j].center).squaredNorm() > reach * reach)
                continue;
            // The side that fills its lanes better takes them.
            if (graph.nodes[i].lanes.size() * graph.nodes[j].sites.size() >
                graph.nodes[j].lanes.size() * graph.nodes[i].sites.size())
                std::swap(i, j);
            sites.clear();
            keepInReach(graph.nodes[i], graph.nodes[j].sites, sites);
            if (sites.empty())
                continue;
            Eigen::MatrixXf energies = score(energy, graph.nodes[i], sites, graph.nodes[j].atoms.cols());
            if (energies.maxCoeff() - energies.minCoeff() > LeastCoupling)
                graph.edges.push_back({i, j, std::move(energies)});
        }
    }
    return graph;
}

} // namespace BioEmuPlugin
