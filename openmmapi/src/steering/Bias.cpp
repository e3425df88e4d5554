#include "steering/Bias.h"
#include "runtime/Error.h"
#include "runtime/Thermal.h"
#include "steering/PhysicalPotential.h"
#include "structure/Backbone.h"
#include <Eigen/Geometry>
#include <openmm/NonbondedForce.h>

using Eigen::Matrix3Xd;

namespace BioEmuPlugin {

namespace {

constexpr double Infinity = std::numeric_limits<double>::infinity();
// Each Context starts a thread for every core, even if it never uses them.
constexpr int MostWorkers = 8;
// Earlier predictions are blurred averages, whose bonds and clashes say nothing.
constexpr float PhysicalTime = 0.1;

void checkForce(const Topology& topology, const std::unique_ptr<OpenMM::Force>& owner, const std::string& name) {
    const OpenMM::Force& force = *owner;
    if (dynamic_cast<const OpenMM::NonbondedForce*>(&force) != nullptr && force.usesPeriodicBoundaryConditions())
        fail("{} is periodic, but samples have no box.", name);
    std::optional<ForceContext> context;
    try {
        context.emplace(topology, std::span(&owner, 1));
    } catch (const std::exception& error) { // Lepton's errors are not OpenMM's.
        fail("{} does not fit the Generator's topology, which has {} atoms (N, CA, C, CB and O): {}", name,
             topology.atoms.size(), error.what());
    }
    const std::string sequence = topology.getSequence();
    const Matrix3Xd atoms =
        buildBackbone(sequence, drawPrior({}, 1, static_cast<int>(sequence.size()))).atoms.cast<double>();
    const Eigen::Isometry3d motion =
        Eigen::Translation3d(0.7, -1.1, 0.4) * Eigen::AngleAxisd(2, Eigen::Vector3d(0.48, 0.6, 0.64));
    const double before = context->getEnergy(atoms), after = context->getEnergy(motion * atoms);
    if (std::abs(after - before) > 1e-5 * (1 + std::abs(before)))
        fail("{} depends on where the protein lies or how it is turned, which a sample leaves open. To hold it near "
             "some coordinates, use an RMSDForce.",
             name);
}

/**
 * The least of E(x + a d) + (a / spread)^2 / 2 along the direction d of the forces, which is Laplace's estimate of the
 * free energy under an error of that spread. A harmonic well is thereby softened exactly as it should be.
 */
Bias::Outlook soften(ForceContext& context, const Matrix3Xd& atoms, double spread, double thermalEnergy) {
    constexpr int mostProbes = 3;
    constexpr double farthest = 8, closeEnough = 0.1, typicalEdge = 0.3;
    Matrix3Xd forces;
    const double start = context.getEnergy(atoms, &forces) / thermalEnergy;
    const double largest = forces.colwise().norm().maxCoeff();
    // From here on a is in units of the spread.
    const Matrix3Xd direction = spread / largest * forces;
    const double slope = forces.cwiseProduct(direction).sum() / thermalEnergy;
    if (!(std::isfinite(start + slope) && slope > closeEnough))
        return {start, std::pow(typicalEdge / spread, 2) / 2};
    double least = start, place = std::min(1.0, slope);
    for (int probe = 0; probe < mostProbes; probe++) {
        const double energy = context.getEnergy(atoms + place * direction) / thermalEnergy;
        if (!std::isfinite(energy))
            break;
        least = std::min(least, energy + place * place / 2);
        const double curvature = std::max(0.0, 2 * (energy - start + slope * place) / (place * place));
        const double next = std::min(farthest, slope / (curvature + 1));
        if (std::abs(std::exchange(place, next) - next) < closeEnough * next)
            break;
    }
    return {least};
}

} // namespace

Bias::Bias(const Topology& topology, Forces forces, bool hasPhysicalPotential, double temperature, int threads)
    : sequence(topology.getSequence()), thermalEnergy(getThermalEnergy(temperature)),
      workers(std::min(threads, MostWorkers)), contexts(workers.getCount()) {
    for (const auto& force : forces) {
        names.push_back(formatText("Force {} ({})", names.size(), force->getName()));
        checkForce(topology, force, names.back());
    }
    for (Contexts& pair : contexts) {
        if (!forces.empty())
            pair.own = std::make_unique<ForceContext>(topology, forces);
        if (hasPhysicalPotential)
            pair.physical = std::make_unique<ForceContext>(topology, createPhysicalPotential(topology));
    }
}

void Bias::blame(const Matrix3Xd& atoms, double energy) {
    const std::optional<int> index = contexts[0].own ? contexts[0].own->findFaultyForce(atoms) : std::nullopt;
    fail("{} gives an energy of {}. Look for a division by 0, or a root or logarithm of a negative number. "
         "Half-formed structures are scored too, and any two of their atoms can be close.",
         index ? names[*index] : "The sum of the forces", std::isnan(energy) ? "NaN" : "minus infinity");
}

std::vector<Bias::Outlook> Bias::measure(std::span<const Frame> frames, const Measure& function) {
    const auto getAtoms = [&](size_t index) -> Matrix3Xd {
        const std::span sample = frames.subspan(index * sequence.size(), sequence.size());
        std::vector<Frame> centered(sample.begin(), sample.end());
        center(centered);
        return buildBackbone(sequence, centered).atoms.cast<double>();
    };
    std::vector<Outlook> outlooks(frames.size() / sequence.size());
    workers.parallelFor(static_cast<int>(outlooks.size()), [&](int index, int worker) {
        const Matrix3Xd atoms = getAtoms(index);
        outlooks[index] = atoms.allFinite() ? function(contexts[worker], atoms) : Outlook{Infinity};
    });
    for (size_t i = 0; i < outlooks.size(); i++)
        if (!(outlooks[i].energy > -Infinity))
            blame(getAtoms(i), outlooks[i].energy);
    return outlooks;
}

std::vector<double> Bias::computeEnergies(std::span<const Frame> frames) {
    const auto sum = [&](Contexts& pair, const Matrix3Xd& atoms) {
        return Outlook{(pair.own ? pair.own->getEnergy(atoms) : 0) +
                       (pair.physical ? pair.physical->getEnergy(atoms) : 0)};
    };
    std::vector<double> energies;
    for (const Outlook& outlook : measure(frames, sum))
        energies.push_back(outlook.energy / thermalEnergy);
    return energies;
}

std::vector<Bias::Outlook> Bias::lookAhead(const Prediction& prediction) {
    // An atom is known from the positions, and also from the rotations along the chain, whose errors add up as a walk.
    const double lever = 0.17 * std::sqrt(sequence.size());
    const double spread = 1 / std::hypot(1 / prediction.positionNoise, 1 / (lever * prediction.rotationNoise));
    // By the last prediction the bonds are settled.
    const double bondSpread = prediction.isLast ? spread / 4 : spread;
    return measure(prediction.frames, [&](Contexts& pair, const Matrix3Xd& atoms) {
        Outlook outlook = pair.own ? soften(*pair.own, atoms, spread, thermalEnergy) : Outlook();
        if (pair.physical && prediction.time < PhysicalTime)
            outlook.energy += soften(*pair.physical, atoms, bondSpread, thermalEnergy).energy;
        return outlook;
    });
}

} // namespace BioEmuPlugin
