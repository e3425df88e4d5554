#pragma once

#include "seeding/Molecule.h"

namespace BioEmuPlugin {

/** An amide bond of the protein: between two residues, to a cap, closing a cyclic chain, or in a cross-link. */
struct PeptideBond {
    /** The atoms of omega: the carbon before the carbonyl, C, N, and the carbon after N. */
    AtomQuadruple atoms;
    /** Whether N has no hydrogen, as in proline. Such bonds are often cis. */
    bool isTertiary = false;
    /** Whether the bond joins consecutive amino acids. Every frame then determines its isomer. */
    bool isSequential = false;
    /** The isomer in the user's positions, which applies if a frame does not have the bond. */
    bool isCisInPose = false;

    /** Whether a seed must have the cis isomer. `frameAtoms` has the index of each of `atoms` in `frame`, or -1. */
    bool isExpectedCis(const PointsView& frame, const AtomQuadruple& frameAtoms) const;
};

/** Find the amide bonds that involve the first `chainLength` residues. `pose` may be empty. */
std::vector<PeptideBond> findPeptideBonds(const Molecule& molecule, int chainLength, const Eigen::Matrix3Xf& pose);

/** In radians, from -pi to pi. */
float getOmega(const PointsView& positions, const AtomQuadruple& atoms);

/** Give a bond the requested isomer by rotating the side that is not `isFixed`, such as a cap, by 180 degrees. */
void setIsomer(const Molecule& molecule, const PeptideBond& bond, bool isCis, const std::vector<bool>& isFixed,
               Eigen::Matrix3Xf& positions);

} // namespace BioEmuPlugin
