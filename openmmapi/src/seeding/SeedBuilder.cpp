#include "bioemu/SeedBuilder.h"
#include "io/Tensors.h"
#include "packing/Packer.h"
#include "runtime/Error.h"
#include "runtime/Random.h"
#include "seeding/PeptideBonds.h"
#include "seeding/Pockets.h"
#include "seeding/SeedChecks.h"
#include "structure/Backbone.h"
#include <ranges>

namespace BioEmuPlugin {

namespace {

using Points = Eigen::Matrix3Xf;
using Eigen::placeholders::all;

// In nm: the longest peptide bond that can be closed, and how far a seed's backbone may be from its frame's.
constexpr float WidestGap = 0.5, LargestRmsd = 0.1;

ProteinChain findOwnChain(Topology topology, int chainLength) {
    std::erase_if(topology.atoms, [&](const Atom& atom) { return atom.residue >= chainLength; });
    for (Residue& residue : topology.residues)
        residue.chainId = "";
    std::vector<ProteinChain> chains = findChains(topology);
    if (chains.empty())
        fail("The topology has no protein.");
    for (const ProteinChain::Member& residue : chains[0].residues)
        for (const char* name : {"N", "C", "O"})
            if (residue.find(name) < 0)
                fail("In the topology {} has no atom {}.", topology.residues[residue.index].getLabel(), name);
    if (const size_t unknown = chains[0].sequence.find('X'); unknown != std::string::npos)
        fail("{} is not a standard amino acid, or a known form of one.",
             topology.residues[chains[0].residues[unknown].index].getLabel());
    return chains[0];
}

ProteinChain findSourceChain(const Topology& source, const Topology& topology, const ProteinChain& own) {
    const std::vector<ProteinChain> chains = findChains(source);
    if (chains.size() != 1)
        fail("Seeding needs one protein chain, and the ensemble has {}.", chains.size());
    const ProteinChain& chain = chains[0];
    const size_t place = std::ranges::mismatch(own.sequence, chain.sequence).in1 - own.sequence.begin();
    const auto describe = [&](const Topology& atoms, const ProteinChain& members) {
        return place < members.residues.size() ? atoms.residues[members.residues[place].index].getLabel() : "nothing";
    };
    if (own.sequence != chain.sequence)
        fail("The sequences differ in every frame: at position {} the topology has {} and the ensemble has {} (of {} "
             "and {} residues).",
             place + 1, describe(topology, own), describe(source, chain), own.sequence.size(), chain.sequence.size());
    for (const ProteinChain::Member& residue : chain.residues)
        if (residue.find("N") < 0 || residue.find("C") < 0)
            fail("Seeding needs N, CA and C, which {} lacks in every frame.",
                 source.residues[residue.index].getLabel());
    return chain;
}

std::vector<int> findHeavyAtoms(const Topology& topology, int residueIndex) {
    std::vector<int> atomIndices;
    for (const auto& [index, atom] : std::views::enumerate(topology.atoms))
        if (atom.residue == residueIndex && atom.isHeavy())
            atomIndices.push_back(static_cast<int>(index));
    return atomIndices;
}

/**
 * Pair the heavy atoms of a cap in `topology` with those in `source`. Programs disagree on the name of the methyl
 * carbon, so atoms whose names differ are paired by element. Returns no pairs unless every atom has one.
 */
IndexPairs matchCapAtoms(const Topology& topology, int residueIndex, const Topology& source, int sourceResidueIndex) {
    std::vector<int> atoms = findHeavyAtoms(topology, residueIndex);
    std::vector<int> sourceAtoms = findHeavyAtoms(source, sourceResidueIndex);
    IndexPairs pairs;
    for (const auto property : {&Atom::name, &Atom::element}) {
        std::erase_if(atoms, [&](int atom) {
            const auto match = std::ranges::find(sourceAtoms, topology.atoms[atom].*property,
                                                 [&](int sourceAtom) { return source.atoms[sourceAtom].*property; });
            if (match == sourceAtoms.end())
                return false;
            pairs.emplace_back(atom, *match);
            sourceAtoms.erase(match);
            return true;
        });
    }
    return atoms.empty() && sourceAtoms.empty() ? pairs : IndexPairs();
}

/** Favour the rotamers that put atoms where a pose has them, which keeps a ligand's contacts. */
void favorPose(const Points& sideChain, PackingResidue& residue) {
    constexpr float spread = 0.07, mostEnergy = 8;
    const Rotamers& rotamers = PackingModel::get().rotamers.at(residue.type);
    const Points local =
        getResidueAxes(residue.n, residue.ca, residue.c).transpose() * (sideChain.colwise() - residue.ca);
    for (int index = 0; index < rotamers.getCount() && local.cols() > 0; index++) {
        float sum = 0;
        for (const auto& atom : local.colwise())
            sum += (rotamers.atoms.col(index).reshaped(3, Eigen::AutoSize).colwise() - atom)
                       .colwise()
                       .squaredNorm()
                       .minCoeff();
        residue.bias[index] += mostEnergy * (1 - std::exp(-sum / local.cols() / (2 * spread * spread)));
    }
}

} // namespace

struct SeedBuilder::State {
    State(const Topology& topology, const IndexPairs& bonds, int chainLength, const Topology& source, Points userPose)
        : molecule(topology, bonds), chain(findOwnChain(topology, chainLength)),
          sourceChain(source.atoms.empty() ? chain : findSourceChain(source, topology, chain)),
          chainLength(chainLength), numSourceAtoms(std::ssize((source.atoms.empty() ? topology : source).atoms)),
          pose(std::move(userPose)), stereocenters(findStereocenters(molecule, chain, pose)),
          peptideBonds(findPeptideBonds(molecule, chainLength, pose)), frameAtomIndices(topology.atoms.size(), -1) {
        mapFrameAtoms(source.atoms.empty() ? topology : source);
        // The packer sees only the frame's backbone, under the topology's numbers.
        Topology backbone;
        std::vector<int> places(topology.residues.size(), -1);
        for (int i = 0; i < std::ssize(chain.residues); i++) {
            places[chain.residues[i].index] = i;
            backbone.residues.emplace_back(topology.residues[chain.residues[i].index]).chainId = "";
            for (const std::string name : {"N", "CA", "C", "O"}) {
                if (const int atom = sourceChain.residues[i].find(name); atom >= 0) {
                    backbone.atoms.push_back({name, name.substr(0, 1), i});
                    sourceBackbone.push_back(atom);
                    ownBackbone.push_back(chain.residues[i].find(name));
                }
            }
        }
        for (const auto& [first, second] : bonds) {
            const int a = places[molecule.getAtom(first).residue], b = places[molecule.getAtom(second).residue];
            if (a >= 0 && b >= 0 && molecule.getAtom(first).name == "SG" && molecule.getAtom(second).name == "SG")
                disulfides.emplace_back(a, b);
        }
        packer = std::make_unique<Packer>(backbone, disulfides);
        for (const Atom& atom : packer->getTopology().atoms) {
            if (const int own = chain.residues[atom.residue].find(atom.name); own >= 0 && atom.name != "OXT") {
                packedAtoms.push_back(static_cast<int>(&atom - packer->getTopology().atoms.data()));
                ownAtoms.push_back(own);
                sourceAtoms.push_back(sourceChain.residues[atom.residue].find(atom.name));
            }
        }
    }

    void mapFrameAtoms(const Topology& source) {
        for (const auto& [residue, sourceResidue] : std::views::zip(chain.residues, sourceChain.residues))
            for (const auto& [name, atom] : residue.atoms)
                frameAtomIndices[atom] = sourceResidue.find(name);
        const IndexPairs capResidues = {{chain.residues.front().index - 1, sourceChain.residues.front().index - 1},
                                        {chain.residues.back().index + 1, sourceChain.residues.back().index + 1}};
        for (const auto& [residueIndex, sourceResidueIndex] : capResidues) {
            if (residueIndex >= chainLength)
                continue;
            for (const auto& [atom, sourceAtom] :
                 matchCapAtoms(molecule.topology, residueIndex, source, sourceResidueIndex)) {
                frameAtomIndices[atom] = sourceAtom;
                capAtoms.push_back(atom);
            }
        }
    }

    AtomQuadruple getFrameAtoms(AtomQuadruple atoms) const {
        for (int& atom : atoms)
            atom = frameAtomIndices[atom];
        return atoms;
    }

    bool isExpectedCis(const PeptideBond& bond, const PointsView& frame) const {
        return bond.isExpectedCis(frame, getFrameAtoms(bond.atoms));
    }

    /** Throws if a backbone C-N bond of the topology is too long in `frame` to be closed. */
    void checkChainBreaks(const PointsView& frame) const {
        for (const auto& [first, second] : molecule.bonds) {
            for (const auto& [c, n] : {std::pair(first, second), {second, first}}) {
                const Atom &carbon = molecule.getAtom(c), &nitrogen = molecule.getAtom(n);
                if (carbon.name != "C" || nitrogen.name != "N" || frameAtomIndices[c] < 0 || frameAtomIndices[n] < 0)
                    continue;
                const float gap = (frame.col(frameAtomIndices[c]) - frame.col(frameAtomIndices[n])).norm();
                if (gap > WidestGap)
                    fail("{}: {} is {:.2f} nm from {}",
                         nitrogen.residue < carbon.residue
                             ? "the topology is cyclic, and the frame is too open to close"
                             : "the chain is broken too widely to close",
                         molecule.getLabel(c), gap, molecule.getLabel(n));
            }
        }
    }

    /** Throws if only the user's positions could decide the chirality of a stereocenter in `frame`. */
    void checkChiralityIsKnown(const PointsView& frame) const {
        for (const Stereocenter& center : stereocenters) {
            if (center.isFromPose)
                continue;
            if (center.expectedSign == 0)
                fail("the chirality of {} is unknown. Give positions that define it",
                     molecule.getLabel(center.atoms[0]));
            if (measureChirality(frame, getFrameAtoms(center.atoms)) == -center.expectedSign)
                fail("the frames disagree on the chirality of {}. Give positions that define it",
                     molecule.getLabel(center.atoms[0]));
        }
    }

    Molecule molecule;
    ProteinChain chain, sourceChain;
    int chainLength;
    int64_t numSourceAtoms;
    Points pose;
    std::vector<Stereocenter> stereocenters;
    std::vector<PeptideBond> peptideBonds;
    /** For each atom of the topology, its index in the frames, or -1 if they lack it. */
    std::vector<int> frameAtomIndices;
    /** The heavy atoms of the caps that the frames also have. */
    std::vector<int> capAtoms;
    /** By positions in the chain. */
    IndexPairs disulfides;
    std::unique_ptr<Packer> packer;
    /** The same atoms in the frames and in the topology. */
    std::vector<int> sourceBackbone, ownBackbone;
    /** The same heavy atoms in the packer's result, in the topology, and in the frames, which may lack them. */
    std::vector<int> packedAtoms, ownAtoms, sourceAtoms;
    std::vector<Pocket> pockets;
};

SeedBuilder::SeedBuilder(const Topology& topology, const IndexPairs& bonds, int chainLength, const Topology& source,
                         const Tensor& pose) {
    const bool hasLigands = chainLength < std::ssize(topology.residues);
    const bool hasPose = hasLigands || !pose.values.empty();
    state = std::make_unique<State>(topology, bonds, chainLength, source,
                                    hasPose ? Points(asPoints(pose, std::ssize(topology.atoms))) : Points());
    if (hasLigands)
        state->pockets = findPockets(state->molecule, state->chain, chainLength, state->pose);
}

SeedBuilder::~SeedBuilder() = default;

void SeedBuilder::inferChirality(const Ensemble& frames) {
    constexpr int maxFrameCount = 100;
    std::vector<int> signSums(state->stereocenters.size());
    for (int index = 0; index < frames.getNumFrames(); index += 1 + frames.getNumFrames() / maxFrameCount) {
        const Tensor frame = frames.getPositions(index, 1);
        checkShape(frame, {1, state->numSourceAtoms, 3}, "A frame");
        const Eigen::Map<const Points> points(frame.values.data(), 3, state->numSourceAtoms);
        for (const auto& [center, signSum] : std::views::zip(state->stereocenters, signSums))
            signSum += measureChirality(points, state->getFrameAtoms(center.atoms));
    }
    for (const auto& [center, signSum] : std::views::zip(state->stereocenters, signSums))
        if (!center.isFromPose && signSum != 0)
            center.expectedSign = signSum > 0 ? 1 : -1;
}

Tensor SeedBuilder::build(const Tensor& frame, int attempt, const std::vector<int>& troubled) const {
    const Molecule& molecule = state->molecule;
    const auto points = asPoints(frame, state->numSourceAtoms);
    // Far from the origin float32 would blur the bonds.
    const Points source = points.colwise() - points(all, state->sourceBackbone).rowwise().mean();
    const Points backbone = source(all, state->sourceBackbone);
    state->checkChainBreaks(source);
    state->checkChiralityIsKnown(source);
    if (const std::string reason = state->packer->findOpenDisulfide(backbone); !reason.empty())
        throwError(reason);
    Points positions(3, molecule.topology.atoms.size());
    std::vector<bool> isPlaced(positions.cols());
    const Points packed = state->packer->pack(backbone, [&](std::span<PackingResidue> residues, auto& obstacles) {
        for (uint32_t i = 0; i < residues.size(); i++) {
            PackingResidue& residue = residues[i];
            const ProteinChain::Member& own = state->chain.residues[i];
            for (const auto& [name, point] :
                 {std::pair("N", residue.n), {"CA", residue.ca}, {"C", residue.c}, {"O", residue.o}})
                positions.col(own.find(name)) = point;
            const float noise = attempt == 0 ? 0 : std::ranges::count(troubled, own.index) > 0 ? 5 : 0.5;
            const RandomStream stream{
                .attempt = static_cast<uint32_t>(attempt), .purpose = Purpose::Repacking, .residue = i};
            residue.bias =
                noise * Eigen::VectorXf::NullaryExpr(PackingModel::get().rotamers.at(residue.type).getCount(),
                                                     [&](auto index) { return stream.getNormals(index)[0]; });
        }
        for (const Pocket& pocket : state->pockets) {
            const Points moved = pocket.carry(molecule, state->chain, state->pose, positions);
            for (const int atom : pocket.ligandAtoms) {
                positions.col(atom) = moved.col(atom);
                isPlaced[atom] = true;
                if (const std::optional<AtomKind> kind = getObstacleKind(molecule.getAtom(atom).element))
                    obstacles.push_back({moved.col(atom), *kind});
            }
            for (const int place : pocket.residues) {
                std::vector<int> atoms;
                for (const SideChainAtom& atom : getSideChainAtoms(residues[place].type))
                    if (const int own = state->chain.residues[place].find(std::string(atom.name)); own >= 0)
                        atoms.push_back(own);
                favorPose(moved(all, atoms), residues[place]);
            }
        }
    });
    const bool keepsSideChains = attempt == 0 && state->pockets.empty() && std::ranges::min(state->sourceAtoms) >= 0;
    positions(all, state->ownAtoms) =
        keepsSideChains ? source(all, state->sourceAtoms) : packed(all, state->packedAtoms);
    for (const Pocket& pocket : state->pockets)
        pocket.restoreHolders(state->chain, state->pose, positions);
    for (const int atom : state->ownAtoms)
        isPlaced[atom] = true;
    if (attempt == 0) {
        for (const int atom : state->capAtoms) {
            positions.col(atom) = source.col(state->frameAtomIndices[atom]);
            isPlaced[atom] = true;
        }
    }
    growAtoms(molecule, isPlaced, positions);
    // The packer builds natural amino acids, and growAtoms() builds trans amides and an arbitrary chirality.
    for (const Stereocenter& center : state->stereocenters)
        if (isInverted(center, positions))
            invertStereocenter(molecule, center, positions);
    for (const PeptideBond& bond : state->peptideBonds)
        setIsomer(molecule, bond, state->isExpectedCis(bond, points), isPlaced, positions);
    return toTensor(positions);
}

SeedDefect SeedBuilder::check(const Tensor& positions, const Tensor& frame) const {
    const Molecule& molecule = state->molecule;
    if (!Eigen::Map<const Eigen::VectorXf>(positions.values.data(), std::ssize(positions.values)).allFinite())
        return {"some positions are NaN or infinite", {}};
    const Points points = asPoints(positions, std::ssize(molecule.topology.atoms));
    const std::vector<double> omegas = getOmegas(frame);
    for (size_t i = 0; i < omegas.size(); i++) {
        const AtomQuadruple& atoms = state->peptideBonds[i].atoms;
        const int carbon = atoms[1], nitrogen = atoms[2];
        const float omega = getOmega(points, atoms);
        if (getAngleDistance(omega, static_cast<float>(omegas[i])) > 50 * Degree)
            return {formatText("the peptide bond at {} {} (omega is {:.0f} degrees)", molecule.getLabel(nitrogen),
                               omegas[i] > 0 && std::abs(omega) < 90 * Degree ? "has become cis" : "is twisted",
                               omega / Degree),
                    {molecule.getAtom(carbon).residue, molecule.getAtom(nitrogen).residue}};
    }
    if (SeedDefect defect = findStructureDefect(molecule, state->stereocenters, points); !defect.reason.empty())
        return defect;
    if (const double rmsd = getBackboneRmsd(positions, frame); rmsd > LargestRmsd)
        return {formatText("the backbone has moved by {:.2f} nm", rmsd), {}};
    return {};
}

double SeedBuilder::getBackboneRmsd(const Tensor& positions, const Tensor& frame) const {
    Points own = asPoints(positions, std::ssize(state->molecule.topology.atoms))(all, state->ownBackbone);
    const Points reference = asPoints(frame, state->numSourceAtoms)(all, state->sourceBackbone);
    superpose(own, reference);
    return std::sqrt((own - reference).colwise().squaredNorm().mean());
}

IndexPairs SeedBuilder::getDisulfides() const {
    IndexPairs pairs;
    for (const auto& [first, second] : state->disulfides)
        pairs.emplace_back(state->sourceChain.residues[first].index, state->sourceChain.residues[second].index);
    return pairs;
}

double SeedBuilder::getBondLength(int first, int second) const {
    return state->molecule.getBondLength(first, second);
}

std::vector<int> SeedBuilder::getAnchorAtoms() const {
    std::vector<int> atoms;
    for (const ProteinChain::Member& residue : state->chain.residues)
        atoms.insert(atoms.end(), {residue.find("N"), residue.find("CA"), residue.find("C")});
    for (const Pocket& pocket : state->pockets)
        std::ranges::copy_if(pocket.ligandAtoms, std::back_inserter(atoms),
                             [&](int atom) { return state->molecule.getAtom(atom).isHeavy(); });
    return atoms;
}

std::vector<int> SeedBuilder::getPeptideAtoms() const {
    std::vector<int> atoms;
    for (const PeptideBond& bond : state->peptideBonds)
        atoms.append_range(bond.atoms);
    return atoms;
}

std::vector<double> SeedBuilder::getOmegas(const Tensor& frame) const {
    const auto points = asPoints(frame, state->numSourceAtoms);
    std::vector<double> omegas;
    omegas.reserve(state->peptideBonds.size());
    for (const PeptideBond& bond : state->peptideBonds)
        omegas.push_back(state->isExpectedCis(bond, points) ? 0 : std::numbers::pi);
    return omegas;
}

} // namespace BioEmuPlugin
