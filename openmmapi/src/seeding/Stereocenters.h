#pragma once

#include "analysis/Chains.h"
#include "seeding/Molecule.h"

namespace BioEmuPlugin {

/** A tetrahedral carbon whose chirality is part of the molecule's identity. */
struct Stereocenter {
    /** The carbon, followed by three of its heavy neighbors. */
    AtomQuadruple atoms;
    /** The expected sign of the signed volume of `atoms`, or 0 if it is unknown. */
    int expectedSign = 0;
    /** Whether `expectedSign` was measured in the user's positions, which take precedence over the frames. */
    bool isFromPose = false;
};

/** The sign of the signed volume of `atoms`. Returns 0 if an index is -1, or if the atoms are not a tetrahedron. */
int measureChirality(const PointsView& positions, const AtomQuadruple& atoms);

/**
 * The atoms of the stereocenter at `centerName` in the amino acid `code`, in an order that gives the natural form a
 * positive volume. An atom that `residue` lacks is -1, as are all four if there is no such center.
 */
AtomQuadruple findNaturalCenter(char code, const ProteinChain::Member& residue, std::string_view centerName);

/**
 * Find the stereocenters, each with its chirality in `pose`. If `pose` is empty, or does not determine a center, that
 * center gets the chirality of the natural amino acid.
 */
std::vector<Stereocenter> findStereocenters(const Molecule& molecule, const ProteinChain& chain,
                                            const Eigen::Matrix3Xf& pose);

bool isInverted(const Stereocenter& center, const PointsView& positions);

/** Invert a center by reflecting its substituents. The backbone does not move. */
void invertStereocenter(const Molecule& molecule, const Stereocenter& center, Eigen::Matrix3Xf& positions);

} // namespace BioEmuPlugin
