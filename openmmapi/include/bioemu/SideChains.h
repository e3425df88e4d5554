#pragma once

#include "bioemu/Ensemble.h"
#include <functional>

namespace BioEmuPlugin {

/**
 * Give each amino acid every heavy atom, in the PDB's order, and each chain that has no cap its OXT. N, CA, C and O
 * stay where they are, side chains are rebuilt, and hydrogens are dropped. Caps, ligands and residues with atoms of
 * their own keep their heavy atoms, and the side chains avoid them.
 *
 * @param disulfides  indices of cysteines. A frame that cannot form one is an error.
 * @param threads     0 for the cores that the process may use
 * @param progress    called with the number of frames that are done
 */
Ensemble addSideChains(const Ensemble& ensemble, const IndexPairs& disulfides = {}, int threads = 0,
                       const std::function<void(double)>& progress = {});

/**
 * The pairs of cysteines whose SG atoms are bonded in most frames. With no SG atoms it goes by the backbone, which is a
 * guess: cysteines around a metal look the same.
 */
IndexPairs findDisulfides(const Ensemble& ensemble);

/** The frames whose backbone lets all these disulfides form. */
std::vector<int> findBondableFrames(const Ensemble& ensemble, const IndexPairs& disulfides);

} // namespace BioEmuPlugin
