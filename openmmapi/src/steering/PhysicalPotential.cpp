#include "steering/PhysicalPotential.h"
#include "runtime/Error.h"
#include "structure/Filter.h"
#include <openmm/CustomBondForce.h>
#include <openmm/CustomNonbondedForce.h>

namespace BioEmuPlugin {

namespace {

// Each wall begins this far inside a limit of the filter, in nm, and has this energy at the limit, in kJ/mol.
constexpr double BondMargin = 0.02, ClashMargin = 0.05, Height = 10;

} // namespace

std::vector<std::unique_ptr<OpenMM::Force>> createPhysicalPotential(const Topology& topology) {
    auto breaks = std::make_unique<OpenMM::CustomBondForce>(
        formatText("{0} * max(0, 1 + (r - limit) / {1})^2", Height, BondMargin));
    breaks->addPerBondParameter("limit");
    const double reach = ClashDistance + ClashMargin;
    auto clashes = std::make_unique<OpenMM::CustomNonbondedForce>(
        formatText("{0} * step(abs(residue1 - residue2) - {1}) * (({2} - r) / {3})^2", Height, ClashSeparation - 0.5,
                   reach, ClashMargin));
    clashes->addPerParticleParameter("residue");
    clashes->setNonbondedMethod(OpenMM::CustomNonbondedForce::CutoffNonPeriodic);
    clashes->setCutoffDistance(reach);
    int lastAlpha = -1, lastCarbon = -1;
    for (int index = 0; const Atom& atom : topology.atoms) {
        clashes->addParticle({static_cast<double>(atom.residue)});
        if (atom.name == "N" && lastCarbon >= 0)
            breaks->addBond(lastCarbon, index, {MaxPeptideBond});
        if (atom.name == "CA" && lastAlpha >= 0)
            breaks->addBond(lastAlpha, index, {MaxCaStep});
        lastAlpha = atom.name == "CA" ? index : lastAlpha;
        lastCarbon = atom.name == "C" ? index : lastCarbon;
        index++;
    }
    std::vector<std::unique_ptr<OpenMM::Force>> forces;
    forces.push_back(std::move(breaks));
    forces.push_back(std::move(clashes));
    return forces;
}

} // namespace BioEmuPlugin
