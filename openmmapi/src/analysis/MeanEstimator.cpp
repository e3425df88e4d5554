#include "analysis/MeanEstimator.h"
#include "analysis/FrameBlocks.h"
#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

using Eigen::ArrayXd;

namespace BioEmuPlugin {

namespace {

// Enough for a precise variance, and few enough that fast noise averages out and leaves slow correlations visible.
constexpr int64_t MaxBlockCount = 256;
constexpr double NormalQuantile = 1.959964;

/** For each frame, the index of the interval of `bounds` that contains it. */
std::vector<int> labelIntervals(const std::vector<int>& bounds) {
    std::vector<int> labels;
    for (int interval = 0; interval + 1 < std::ssize(bounds); interval++)
        labels.resize(bounds[interval + 1], interval);
    return labels;
}

/** Frames grouped by label. Groups are numbered by first appearance, and frames of zero weight are in group 0. */
struct Groups {
    Groups(const std::vector<int>& labels, const std::vector<double>& frameWeights) : indices(labels.size()) {
        std::unordered_map<int, int> indexOfLabel;
        for (size_t frame = 0; frame < labels.size(); frame++) {
            if (frameWeights[frame] == 0)
                continue;
            indices[frame] = indexOfLabel.try_emplace(labels[frame], weights.size()).first->second;
            weights.resize(indexOfLabel.size());
            weights[indices[frame]] += frameWeights[frame];
        }
    }
    std::vector<int> indices;
    std::vector<double> weights;
};

/** The Pareto index of the largest weights: Hill, Ann. Stat. 3, 1163 (1975). It is 0 for equal weights. */
double estimateTailIndex(std::vector<double> weights, double effectiveSize) {
    std::erase(weights, 0);
    const auto tailCount = static_cast<int>(std::min(std::sqrt(weights.size()), effectiveSize / 2));
    std::ranges::nth_element(weights, weights.begin() + tailCount, std::greater());
    double index = 0;
    for (int i = 0; i < tailCount; i++)
        index += std::log(weights[i] / weights[tailCount]) / tailCount;
    return index;
}

struct VarianceEstimate {
    double value, degreesOfFreedom;
};

/** The last lag of the initial positive sequence: Geyer, Stat. Sci. 7, 473 (1992). Also returns the sum up to it. */
std::pair<int, double> sumAutocovariances(const ArrayXd& residuals) {
    const auto count = static_cast<int>(residuals.size());
    const auto getAutocovariance = [&](int lag) {
        return (residuals.head(count - lag) * residuals.tail(count - lag)).sum();
    };
    int maxLag = 0;
    double sum = -getAutocovariance(0);
    for (int lag = 0; lag + 2 < count; lag += 2) {
        const double pairSum = getAutocovariance(lag) + getAutocovariance(lag + 1);
        if (!(pairSum > 0))
            break;
        sum += 2 * pairSum;
        maxLag = lag + 1;
    }
    return {maxLag, sum};
}

/** Satterthwaite's degrees of freedom of a sum of squares. A few dominant batches, such as rare visits, give about 2.
 */
double estimateDegreesOfFreedom(const ArrayXd& residuals, int batchSize) {
    const auto count = static_cast<int>(residuals.size()), batchCount = count / batchSize;
    ArrayXd batches = ArrayXd::Zero(batchCount);
    for (int block = 0; block < count; block++)
        batches[block * batchCount / count] += residuals[block];
    const ArrayXd shares = batches.square() / batches.square().sum();
    return 2 / std::max(1e-9, shares.square().sum() - 1.0 / batchCount);
}

/** The variance of the sum of the blocks' `residuals`, which sum to zero. */
VarianceEstimate estimateVariance(const ArrayXd& residuals, bool isTimeSeries) {
    const auto count = static_cast<double>(residuals.size());
    auto [maxLag, sum] = isTimeSeries ? sumAutocovariances(residuals) : std::pair(0, 0.0);
    sum = std::max(sum, residuals.square().sum());
    // Subtracting the sample mean removes the share of all pairs of blocks that is within `maxLag`.
    const double retainedShare = (count - maxLag) * (count - maxLag - 1) / (count * count);
    // A truncated sum of autocovariances has half the degrees of freedom of batches as long as its last lag.
    const double batchDegrees = estimateDegreesOfFreedom(residuals, maxLag + 1) / (isTimeSeries ? 2 : 1);
    const double degreesOfFreedom = std::min(batchDegrees, (count - 1) / (2 * maxLag + 1));
    return {sum / retainedShare, std::max(1.0, degreesOfFreedom)};
}

} // namespace

MeanEstimator::MeanEstimator(const Ensemble& ensemble)
    : MeanEstimator(ensemble.getWeights(), getRunBounds(ensemble), ensemble.getSteering().ancestors) {}

MeanEstimator::MeanEstimator(std::vector<double> frameWeights, const std::vector<int>& runBounds,
                             const std::vector<int>& ancestors, int blockSize)
    : weights(std::move(frameWeights)) {
    const double totalWeight = std::reduce(weights.begin(), weights.end());
    for (double& weight : weights)
        weight /= totalWeight;

    std::vector<int> labels = ancestors;
    const bool hasAncestors = !labels.empty();
    if (!hasAncestors) {
        labels.resize(weights.size());
        std::ranges::iota(labels, 0);
    }
    Groups units(labels, weights);
    // Kish's effective sample size, with each family counted as one frame
    maxSize = 1 / std::inner_product(units.weights.begin(), units.weights.end(), units.weights.begin(), 0.0);

    const bool hasFixedBlocks = !runBounds.empty() && blockSize > 0 && !hasAncestors;
    isTimeSeries = !runBounds.empty() && !hasFixedBlocks;
    if (hasFixedBlocks)
        units = Groups(labelIntervals(splitRuns(runBounds, blockSize)), weights);
    double maxUnitWeight = std::ranges::max(units.weights);
    if (isTimeSeries)
        maxUnitWeight = std::max(maxUnitWeight, std::ranges::max(Groups(labelIntervals(runBounds), weights).weights));
    // In a Pareto tail, the mean of the weights that were too rare to be drawn is the maximum over (1 - index).
    worstCaseSize = std::max(1.0, (1 - estimateTailIndex(weights, maxSize)) / maxUnitWeight);

    const int64_t unitCount = std::ssize(units.weights), blockCount = std::min(unitCount, MaxBlockCount);
    blockWeights = ArrayXd::Zero(blockCount);
    for (size_t frame = 0; frame < weights.size(); frame++) {
        blockIndices.push_back(static_cast<int>(units.indices[frame] * blockCount / unitCount));
        blockWeights[blockIndices.back()] += weights[frame];
    }
}

// The effective size and its adjustment follow Korn and Graubard, Survey Methodology 24, 193 (1998).
MeanEstimate MeanEstimator::estimateMean(const ArrayXd& blockSums, double meanSquare) const {
    const double mean = blockSums.sum(), variance = meanSquare - mean * mean;
    if (!(variance > 1e-10 * meanSquare))
        return {mean, 0, worstCaseSize, worstCaseSize};
    // Independent units give at least `worstCaseSize`, but runs are not assumed to be independent of each other.
    const double minSize = isTimeSeries ? 1 : worstCaseSize;
    if (maxSize < minSize * (1 + 1e-9))
        return {mean, variance, minSize, minSize};
    const auto [varianceOfMean, degreesOfFreedom] = estimateVariance(blockSums - mean * blockWeights, isTimeSeries);
    const double size = variance / varianceOfMean;
    const double adjustment = std::pow(NormalQuantile / computeStudentQuantile(degreesOfFreedom), 2);
    return {mean, variance, std::clamp(size, minSize, maxSize), std::clamp(size * adjustment, minSize, maxSize)};
}

Proportion MeanEstimator::toProportion(const MeanEstimate& estimate) const {
    // MD that visited a state only once or twice has probably missed the longer visits that dominate its population.
    const double minorityCount = estimate.adjustedSize * std::min(estimate.mean, 1 - estimate.mean);
    if (isTimeSeries && minorityCount < 1)
        return {estimate.mean, std::min(estimate.adjustedSize, worstCaseSize)};
    return {estimate.mean, estimate.adjustedSize};
}

std::vector<int> resampleSystematically(const std::vector<double>& weights, int count) {
    std::vector<int> frames;
    double cumulativeWeight = 0;
    for (int frame = 0; frame < std::ssize(weights); frame++) {
        cumulativeWeight += weights[frame];
        frames.resize(std::lround(count * cumulativeWeight), frame);
    }
    return frames;
}

} // namespace BioEmuPlugin
