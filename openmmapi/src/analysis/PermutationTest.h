#pragma once

#include "analysis/MeanEstimator.h"
#include "analysis/Profiles.h"
#include "runtime/Workers.h"

namespace BioEmuPlugin {

/** One member of a comparison, after all its frames have been measured. */
struct MeasuredEnsemble {
    const Ensemble& ensemble;
    const FrameProfiler& profiler;
    std::vector<double> weights;
    Profiles profiles;
    /** (2, frames) */
    Eigen::Matrix2Xf projection;
    /** The smallest adjusted size of the two coordinates and the radius of gyration. */
    double sampleSize = 0;
    /** Of the observables of FrameProfile::residues, in column-major order. */
    std::vector<MeanEstimate> residueEstimates;
};

struct TestResult {
    Differences noiseFloor;
    double pValue = 0;
    bool isSignificant = false;
    /** Indices into the shared residues. */
    std::vector<int> significantResidues;
};

/**
 * Tests whether two ensembles sample one distribution. Their frames are pooled and split at random into two sets, whose
 * sizes are the ensembles' effective sizes. For independent frames of equal weight that is a permutation test.
 *
 * @param observed      the differences between the two; a measure that is NaN is not tested
 * @param heldOutScale  Projection::getHeldOutScale()
 */
TestResult testDifferences(const MeasuredEnsemble& reference, const MeasuredEnsemble& other,
                           const Differences& observed, const Eigen::Array2f& heldOutScale, double temperature,
                           Workers& workers);

/** Differences in which every value is NaN. */
Differences createUnknownDifferences();

/** For each measure, the one of the two that allows the larger difference. NaN is ignored. */
Differences combineNoiseFloors(const Differences& first, const Differences& second);

} // namespace BioEmuPlugin
