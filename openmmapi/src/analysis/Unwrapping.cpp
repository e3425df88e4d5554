#include "analysis/Chains.h"
#include "bioemu/Structures.h"
#include "io/Tensors.h"
#include <Eigen/LU>
#include <algorithm>

namespace BioEmuPlugin {

namespace {

constexpr float CaStep = 0.4;

/** An atom, and one placed before it that it is always near. */
struct Link {
    int atom, anchor;
    /** In nm. */
    float reach;
    bool spansGap = false;
};

std::vector<Link> findLinks(const Topology& topology) {
    constexpr float sideChain = 1.0;
    std::vector<Link> links;
    std::vector<int> centres(topology.residues.size(), -1);
    for (const ProteinChain& chain : findChains(topology)) {
        for (size_t i = 0; i < chain.residues.size(); i++) {
            const ProteinChain::Member& residue = chain.residues[i];
            centres[residue.index] = residue.find("CA");
            if (i == 0)
                continue;
            const int steps = std::max(1, std::abs(residue.number - chain.residues[i - 1].number));
            links.push_back({residue.find("CA"), chain.residues[i - 1].find("CA"),
                             CaStep * static_cast<float>(steps) + 0.2F, steps > 1});
        }
    }
    for (int atom = 0; atom < std::ssize(topology.atoms); atom++) {
        const int own = topology.atoms[atom].residue;
        for (const int residue : {own, own - 1, own + 1}) { // A cap goes with its neighbour.
            if (residue >= 0 && residue < std::ssize(centres) && centres[residue] >= 0 &&
                topology.residues[residue].chainId == topology.residues[own].chainId) {
                if (centres[residue] != atom)
                    links.push_back({atom, centres[residue], sideChain});
                break;
            }
        }
    }
    return links;
}

} // namespace

Tensor makeWhole(const Topology& topology, Tensor positions, const Tensor& boxes) {
    const int64_t count = positions.shape.size() == 3 ? positions.shape[0] : 1, numAtoms = std::ssize(topology.atoms);
    checkShape(positions, {count, numAtoms, 3}, "The positions");
    checkShape(boxes, {count, 3, 3}, "The boxes");
    const std::vector<Link> links = findLinks(topology);
    Eigen::Matrix3Xf shifts(3, numAtoms);
    for (int64_t index = 0; index < count; index++) {
        const Eigen::Matrix3f box(&boxes.values[9 * index]), inverse = box.inverse();
        // A file with no box often has a tiny one in its place.
        if (!(box.colwise().norm().minCoeff() > 1.2F && inverse.allFinite()))
            continue;
        Eigen::Map<Eigen::Matrix3Xf> frame(&positions.values[3 * numAtoms * index], 3, numAtoms);
        // A long gap allows its ends to be anywhere, so they are joined only if they bond or other links were split.
        bool isWrapped = false;
        for (const bool knowsIfWrapped : {false, true}) {
            shifts.setZero();
            for (const auto [atom, anchor, reach, spansGap] : links) {
                shifts.col(atom) = shifts.col(anchor);
                const Eigen::Vector3f offset = frame.col(atom) - frame.col(anchor);
                const bool isTooFar = offset.squaredNorm() > reach * reach;
                if (!isTooFar && !spansGap)
                    continue;
                const Eigen::Vector3f lattice = box * (inverse * offset).array().round().matrix();
                const float nearest = (offset - lattice).norm();
                if (nearest < reach && (isTooFar || nearest < CaStep || (knowsIfWrapped && isWrapped))) {
                    shifts.col(atom) -= lattice;
                    isWrapped = isWrapped || !lattice.isZero();
                }
            }
            if (!isWrapped)
                break;
        }
        frame += shifts;
    }
    return positions;
}

} // namespace BioEmuPlugin
