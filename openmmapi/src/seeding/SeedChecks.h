#pragma once

#include "bioemu/SeedBuilder.h"
#include "seeding/Stereocenters.h"

namespace BioEmuPlugin {

/** The first fault that a structure shows by itself: chirality, a bond through a ring, a stretched bond or a clash. */
SeedDefect findStructureDefect(const Molecule& molecule, const std::vector<Stereocenter>& stereocenters,
                               const Eigen::Matrix3Xf& positions);

} // namespace BioEmuPlugin
