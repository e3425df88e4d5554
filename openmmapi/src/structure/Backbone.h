#pragma once

#include "structure/Frame.h"
#include <Eigen/Core>
#include <string>

namespace BioEmuPlugin {

/** The atoms of one sample, in nm, in the order of Topology::createBackbone(). */
struct Backbone {
    Eigen::Matrix3Xf atoms;
    /** The index of each residue's first atom, and then the number of atoms. */
    std::vector<int> starts;

    int getNumResidues() const { return static_cast<int>(starts.size()) - 1; }
    Eigen::Vector3f n(int residue) const { return atoms.col(starts[residue]); }
    Eigen::Vector3f ca(int residue) const { return atoms.col(starts[residue] + 1); }
    Eigen::Vector3f c(int residue) const { return atoms.col(starts[residue] + 2); }
};

Backbone buildBackbone(const std::string& sequence, std::span<const Frame> frames);

/** Rotate and translate atoms to their least RMSD from a reference. */
void superpose(Eigen::Matrix3Xf& atoms, const Eigen::Matrix3Xf& reference);

} // namespace BioEmuPlugin
