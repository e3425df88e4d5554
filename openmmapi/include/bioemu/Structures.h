#pragma once

#include "bioemu/Ensemble.h"

namespace BioEmuPlugin {

/**
 * The one-letter code of a residue's name, as a force field or the PDB writes it, or of the amino acid that it was
 * made from. It is "" for any other name.
 */
std::string getResidueCode(const std::string& name);

/**
 * Join chains that a periodic box has split. An atom moves by box vectors only if it is far from its neighbour and an
 * image of it is not, so a frame that is whole stays as it is, even if it was rotated after its box was written.
 *
 * @param positions  (frames, atoms, 3)
 * @param boxes      (frames, 3, 3), with a box vector in each row
 */
Tensor makeWhole(const Topology& topology, Tensor positions, const Tensor& boxes);

/** The frames whose N, CA, C, CB and O pass the "bioemu" filter, in an ensemble of one chain. */
std::vector<int> findValidFrames(const Ensemble& ensemble);

/**
 * Prepare frames for a file format that rounds coordinates, so that findValidFrames() gives the same result after they
 * are read back. A frame whose verdict rounding could change is rounded here, with the atoms at fault moved to another
 * grid point. Other frames, and topologies to which the filter does not apply, are returned unchanged.
 *
 * @param positions  (frames, atoms, 3)
 * @param precision  the format's grid spacing in nm, or a multiple of it
 */
Tensor preserveFilterVerdicts(const Topology& topology, Tensor positions, double precision);

/** DSSP of one frame of the first chain: for each residue H, E or C, or "?" if it lacks a backbone atom. */
std::string assignSecondaryStructure(const Ensemble& ensemble, int frame);

} // namespace BioEmuPlugin
