#pragma once

#include "bioemu/Topology.h"
#include <Eigen/Core>
#include <openmm/Context.h>
#include <openmm/Force.h>
#include <openmm/System.h>
#include <openmm/VerletIntegrator.h>
#include <optional>
#include <span>

namespace BioEmuPlugin {

using Forces = std::span<const std::unique_ptr<OpenMM::Force>>;

/** Copies of some Forces, in a Context of the Reference platform, which has the least overhead a call. */
class ForceContext {
public:
    ForceContext(const Topology& topology, Forces forces);
    /** In kJ/mol. If `forces` is given it gets them, in kJ/mol/nm. */
    double getEnergy(const Eigen::Matrix3Xd& atoms, Eigen::Matrix3Xd* forces = nullptr);
    /** The first force whose energy is NaN or minus infinity, if there is one. Those from the 32nd on count as it. */
    std::optional<int> findFaultyForce(const Eigen::Matrix3Xd& atoms);

private:
    OpenMM::System system;
    OpenMM::VerletIntegrator integrator{1};
    std::unique_ptr<OpenMM::Context> context;
    std::vector<OpenMM::Vec3> positions;
};

} // namespace BioEmuPlugin
