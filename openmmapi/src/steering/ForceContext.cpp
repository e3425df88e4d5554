#include "steering/ForceContext.h"
#include <openmm/Platform.h>
#include <openmm/serialization/XmlSerializer.h>

namespace BioEmuPlugin {

constexpr int NumGroups = 32;

ForceContext::ForceContext(const Topology& topology, Forces forces) : positions(topology.atoms.size()) {
    for (const Atom& atom : topology.atoms)
        system.addParticle(atom.element == "C" ? 12.011 : atom.element == "N" ? 14.007 : 15.999);
    // Over twice the longest chain, so that a Force that was written for a periodic box never wraps a distance.
    const auto side = static_cast<double>(100 + 2 * topology.residues.size());
    system.setDefaultPeriodicBoxVectors({side, 0, 0}, {0, side, 0}, {0, 0, side});
    for (const auto& force : forces) {
        const int index = system.addForce(OpenMM::XmlSerializer::clone(*force));
        system.getForce(index).setForceGroup(std::min(index, NumGroups - 1));
    }
    context = std::make_unique<OpenMM::Context>(system, integrator, OpenMM::Platform::getPlatform("Reference"));
}

double ForceContext::getEnergy(const Eigen::Matrix3Xd& atoms, Eigen::Matrix3Xd* forces) {
    for (int i = 0; i < atoms.cols(); i++)
        positions[i] = {atoms(0, i), atoms(1, i), atoms(2, i)};
    context->setPositions(positions);
    const OpenMM::State state = context->getState(OpenMM::State::Energy | (forces ? OpenMM::State::Forces : 0));
    if (forces != nullptr) {
        forces->resize(3, atoms.cols());
        for (int i = 0; const OpenMM::Vec3& force : state.getForces())
            forces->col(i++) << force[0], force[1], force[2];
    }
    return state.getPotentialEnergy();
}

std::optional<int> ForceContext::findFaultyForce(const Eigen::Matrix3Xd& atoms) {
    getEnergy(atoms);
    for (int group = 0; group < NumGroups; group++)
        if (!(context->getState(OpenMM::State::Energy, false, 1 << group).getPotentialEnergy() > -HUGE_VAL))
            return group;
    return {};
}

} // namespace BioEmuPlugin
