#pragma once

#include "bioemu/Ensemble.h"

// A box has the shape (3, 3), with one of OpenMM's reduced box vectors in each row. All lengths are in nm.

namespace BioEmuPlugin {

/** The largest distance between two atoms of one frame. */
double findDiameter(const Ensemble& ensemble);

/** Centre a molecule in a box, turned so that it is far from its images. */
Tensor placeInBox(const Tensor& positions, const Tensor& box);

/** The least distance between a molecule and its images, or `limit` if that is less. */
double findImageDistance(const Tensor& positions, const Tensor& box, double limit);

/**
 * Fill a box around a solute with exactly so many waters and ions. The result has O, H and H of each water, and then
 * the ions, which keep away from the solute and from each other.
 *
 * @param water  (molecules, 3, 3): a periodic cube of liquid water, of the given width
 */
Tensor solvate(const Tensor& solute, const Tensor& box, const Tensor& water, double width, int numWaters, int numIons,
               uint64_t seed);

} // namespace BioEmuPlugin
