#include "steering/SteeringLedger.h"
#include "runtime/Thermal.h"
#include "steering/Populations.h"

namespace BioEmuPlugin {

namespace {

void addInLogs(double& sum, double term) {
    sum = sumInLogs(Eigen::Array2d(sum, term));
}

} // namespace

SteeringLedger::SteeringLedger(double temperature, int populationSize)
    : populationSize(populationSize), steering{{}, {}, temperature} {}

void SteeringLedger::add(const std::vector<Attempt>& population, int numSamples) {
    std::vector<double> families(populationSize, LogOfZero);
    for (const Attempt& attempt : population) {
        if (!attempt.isValid)
            continue;
        addInLogs(families[attempt.ancestor], attempt.logWeight - attempt.energy);
        if (numSamples-- > 0) {
            logWeights.push_back(attempt.logWeight - attempt.energy);
            steering.ancestors.push_back(numAttempts + attempt.ancestor);
            steering.energies.push_back(attempt.energy * getThermalEnergy(steering.temperature));
        }
    }
    for (const double family : families) {
        addInLogs(logSum, family);
        addInLogs(logSquares, 2 * family);
    }
    numAttempts += populationSize;
}

std::vector<double> SteeringLedger::getWeights() const {
    std::vector<double> weights = logWeights;
    const double largest = weights.empty() ? 0 : std::ranges::max(weights);
    for (double& weight : weights)
        weight = std::exp(weight - largest);
    return weights;
}

double SteeringLedger::countFamilies() const {
    return logSum == LogOfZero ? 0 : std::exp(2 * logSum - logSquares);
}

double SteeringLedger::getFreeEnergy() const {
    return -getThermalEnergy(steering.temperature) * (logSum - std::log(numAttempts));
}

} // namespace BioEmuPlugin
