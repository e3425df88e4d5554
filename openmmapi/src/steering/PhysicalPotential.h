#pragma once

#include "bioemu/Topology.h"
#include <memory>
#include <openmm/Force.h>

namespace BioEmuPlugin {

/** Walls against broken chains and clashes, for the atoms of Topology::createBackbone(). Between them they are 0. */
std::vector<std::unique_ptr<OpenMM::Force>> createPhysicalPotential(const Topology& topology);

} // namespace BioEmuPlugin
