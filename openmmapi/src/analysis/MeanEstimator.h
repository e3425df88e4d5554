#pragma once

#include "analysis/Distributions.h"
#include "bioemu/Ensemble.h"
#include <Eigen/Core>

namespace BioEmuPlugin {

/** The weighted mean of one observable, and the number of independent frames that would estimate it as precisely. */
struct MeanEstimate {
    /** `variance` is that of one frame, and is exactly 0 for a constant observable. */
    double mean = 0, variance = 0;
    double effectiveSize = 0;
    /** `effectiveSize`, reduced for the uncertainty of its own estimate. Intervals and tests use this one. */
    double adjustedSize = 0;
};

/**
 * Estimates means and their precision under the dependence between an ensemble's frames: MD runs, steering ancestors
 * and unequal weights. Every interval and test takes its sample size from here.
 *
 * Consecutive frames are summed in blocks, which never split the descendants of one ancestor. The variance of a mean is
 * estimated from those sums. For MD it includes their autocovariance, also across the boundaries of runs, because
 * consecutive files are often segments of one simulation.
 */
class MeanEstimator {
public:
    /** Below this adjusted size no variance can be estimated, so there is no interval or test. */
    static constexpr double MinSampleSize = 2 - 1e-9;

    /**
     * @param weights    one for each frame, on any scale, with a positive sum
     * @param runBounds  as getRunBounds() returns them
     * @param ancestors  one for each frame, or none
     * @param blockSize  if positive, blocks of this many MD frames are taken as independent
     */
    MeanEstimator(std::vector<double> weights, const std::vector<int>& runBounds, const std::vector<int>& ancestors,
                  int blockSize = 0);
    explicit MeanEstimator(const Ensemble& ensemble);

    /** They sum to 1. */
    const std::vector<double>& getWeights() const { return weights; }
    int getBlockCount() const { return static_cast<int>(blockWeights.size()); }
    int getBlockIndex(int frame) const { return blockIndices[frame]; }
    /** 0 or 1, for two nearly independent halves of the frames. */
    int getHalfIndex(int frame) const { return 2 * blockIndices[frame] < getBlockCount() ? 0 : 1; }
    /**
     * The size to use when the data cannot show an observable's correlation, such as for a state that was never
     * visited: 1 over the largest weight of a run, a family or a frame, and less if the weights have a heavy tail.
     */
    double getWorstCaseSize() const { return worstCaseSize; }

    /**
     * @param blockSums   for each block, the sum of weight * value
     * @param meanSquare  the sum of weight * value^2 over all frames
     */
    MeanEstimate estimateMean(const Eigen::ArrayXd& blockSums, double meanSquare) const;
    /** @param getValue  maps a frame index to the observable */
    template <std::invocable<int> Observable> MeanEstimate estimateMean(Observable getValue) const {
        Eigen::ArrayXd blockSums = Eigen::ArrayXd::Zero(getBlockCount());
        double meanSquare = 0;
        for (int frame = 0; frame < std::ssize(weights); frame++) {
            const double value = getValue(frame);
            blockSums[blockIndices[frame]] += weights[frame] * value;
            meanSquare += weights[frame] * value * value;
        }
        return estimateMean(blockSums, meanSquare);
    }
    /** The estimate of an observable from 0 to 1, such as a state's population, as a binomial proportion. */
    Proportion toProportion(const MeanEstimate& estimate) const;

private:
    std::vector<double> weights;
    std::vector<int> blockIndices;
    Eigen::ArrayXd blockWeights;
    bool isTimeSeries;
    double worstCaseSize, maxSize;
};

/** `count` frame indices at evenly spaced quantiles of the cumulative weight, in ascending order. */
std::vector<int> resampleSystematically(const std::vector<double>& weights, int count);

} // namespace BioEmuPlugin
