#pragma once

#include "analysis/Chains.h"
#include "seeding/Molecule.h"

namespace BioEmuPlugin {

/** Ligands that touch each other, and the residues around them. */
struct Pocket {
    std::vector<int> ligandAtoms;
    /** Positions in the chain: of all, and of those whose side chains hold a metal. */
    std::vector<int> residues, holders;
    std::string label;

    /**
     * The pose, moved so that the pocket's backbone lies on that of `positions`. It throws if the pocket has another
     * shape there, or if the backbone runs through a ligand.
     */
    Eigen::Matrix3Xf carry(const Molecule& molecule, const ProteinChain& chain, const Eigen::Matrix3Xf& pose,
                           const Eigen::Matrix3Xf& positions) const;
    /** Give the holders their side chains of the pose, since the packer knows nothing of metals. */
    void restoreHolders(const ProteinChain& chain, const Eigen::Matrix3Xf& pose, Eigen::Matrix3Xf& positions) const;
};

/** The ligands are the residues from `chainLength` on. One that touches nothing is an error. */
std::vector<Pocket> findPockets(const Molecule& molecule, const ProteinChain& chain, int chainLength,
                                const Eigen::Matrix3Xf& pose);

} // namespace BioEmuPlugin
