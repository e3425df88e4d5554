#pragma once

#include "bioemu/Ensemble.h"
#include <limits>

namespace BioEmuPlugin {

/** The weights of a steered run's attempts, and what they say about the run. */
class SteeringLedger {
public:
    SteeringLedger(double temperature, int populationSize);

    struct Attempt {
        /** Before the energy's own factor. The energy is in kT. */
        double logWeight, energy;
        /** A place in the population. */
        int ancestor;
        bool isValid;
    };
    /** A whole population, of whose valid attempts the first `numSamples` become samples. */
    void add(const std::vector<Attempt>& population, int numSamples);
    /** Those of the samples, of which the largest is 1. */
    std::vector<double> getWeights() const;
    const Steering& getSteering() const { return steering; }
    /** The effective number of ancestors of every valid attempt, including any after the last sample. */
    double countFamilies() const;
    /** -kT log of the mean Boltzmann factor over the model's attempts, to which invalid ones add 0. In kJ/mol. */
    double getFreeEnergy() const;

private:
    static constexpr double LogOfZero = -std::numeric_limits<double>::infinity();
    int populationSize, numAttempts = 0;
    Steering steering;
    std::vector<double> logWeights;
    // The logarithms of the sums of the families' weights, and of their squares.
    double logSum = LogOfZero, logSquares = LogOfZero;
};

} // namespace BioEmuPlugin
