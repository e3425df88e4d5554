#pragma once

#include "analysis/Chains.h"
#include <Eigen/Core>

namespace BioEmuPlugin {

/** DSSP (Kabsch and Sander, Biopolymers 22, 2577, 1983) for one chain, reduced to helix, strand and coil. */
class SecondaryStructure {
public:
    explicit SecondaryStructure(const ProteinChain& chain);
    /** Whether most residues have N, CA, C and O. */
    bool isPossible() const;
    /** For each residue H, E or C, or "?" if it lacks an atom. */
    std::string assign(const Eigen::Map<const Eigen::Matrix3Xf>& frame) const;

private:
    struct Atoms {
        int n, ca, c, o;
        bool isComplete, isProline;
    };
    /** For each residue, the two best acceptors of its N-H, or -1. */
    std::vector<std::array<int, 2>> findBonds(const Eigen::Map<const Eigen::Matrix3Xf>& frame) const;
    std::vector<Atoms> residues;
};

} // namespace BioEmuPlugin
