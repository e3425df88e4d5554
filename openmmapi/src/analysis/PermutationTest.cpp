#include "analysis/PermutationTest.h"
#include "analysis/FrameBlocks.h"
#include "analysis/Landscape.h"
#include "runtime/Random.h"
#include <algorithm>
#include <numeric>
#include <ranges>

using Eigen::ArrayXd;
using Eigen::ArrayXf;
using Eigen::ArrayXXd;

namespace BioEmuPlugin {

namespace {

// Row 0 of each table of statistics is the observation, and the other rows are random splits.
constexpr int RowCount = 400, SplitCount = RowCount - 1;
constexpr double SignificanceLevel = 0.05;
// Profiles of larger sets are rescaled from this size. The landscape is not linear in its frames, so it cannot be.
constexpr int MaxProfileSetSize = 512, MaxLandscapeSetSize = 20'000;
constexpr double NotANumber = std::numeric_limits<double>::quiet_NaN();

enum Measure : uint8_t { Mae, Rmse, MissedStates, Rmsf, Radius, Contacts, SecondaryStates, MeasureCount };
/** Differences, oriented so that larger is always more different. */
using Measures = Eigen::Array<double, 1, MeasureCount>;

Measures toMeasures(const Differences& differences) {
    const auto& [landscape, rmsf, radius, contacts, secondaryStructure] = differences;
    return {landscape.mae, landscape.rmse, 1 - landscape.coverage, rmsf, radius, contacts, secondaryStructure};
}

Differences toDifferences(const Measures& values) {
    return {{values[Mae], values[Rmse], 1 - values[MissedStates]},
            values[Rmsf],
            values[Radius],
            values[Contacts],
            values[SecondaryStates]};
}

using EnsemblePair = std::array<const MeasuredEnsemble*, 2>;

using SampleSizes = std::array<double, 2>;

SampleSizes getSampleSizes(const EnsemblePair& ensembles) {
    return {ensembles[0]->sampleSize, ensembles[1]->sampleSize};
}

/** The variance of the difference of two means, for an observable of unit variance. */
double getDifferenceVariance(const EnsemblePair& ensembles) {
    return 1 / ensembles[0]->sampleSize + 1 / ensembles[1]->sampleSize;
}

int countWeightedFrames(const MeasuredEnsemble& ensemble) {
    return static_cast<int>(std::ssize(ensemble.weights) - std::ranges::count(ensemble.weights, 0));
}

/** Frames of equal weight that represent both ensembles, and the random splits of them. */
class FramePool {
public:
    FramePool(const EnsemblePair& ensembles, const SampleSizes& sizes, int maxSetSize) {
        for (int side = 0; side < 2; side++)
            setSizes[side] = static_cast<int>(std::min<double>(sizes[side] + 1e-3, maxSetSize));
        // More frames than a split needs describe the distribution better.
        const double oversampling = std::max(1.0, 2.0 * MaxProfileSetSize / (setSizes[0] + setSizes[1]));
        for (int side = 0; side < 2; side++) {
            const auto count = static_cast<int>(std::lround(oversampling * setSizes[side]));
            frames[side] = resampleSystematically(ensembles[side]->weights,
                                                  std::min(count, countWeightedFrames(*ensembles[side])));
        }
    }
    /** Two disjoint sets of indices into the pool, which lists frames[0] and then frames[1]. */
    std::array<std::vector<int>, 2> drawSplit(uint32_t splitIndex) const {
        std::vector<int> order(frames[0].size() + frames[1].size());
        std::ranges::iota(order, 0);
        const RandomStream stream{0, splitIndex, 0, Purpose::Bootstrap};
        const int drawnCount = setSizes[0] + setSizes[1];
        Philox::Block bits{};
        for (int i = 0; i < drawnCount; i++) { // A partial Fisher-Yates shuffle
            if (i % 4 == 0)
                bits = stream.getBits(i / 4);
            std::swap(order[i], order[i + (bits[i % 4] * (order.size() - i) >> 32)]);
        }
        return {
            {{order.begin(), order.begin() + setSizes[0]}, {order.begin() + setSizes[0], order.begin() + drawnCount}}};
    }

    std::array<int, 2> setSizes{};
    std::array<std::vector<int>, 2> frames;
};

/**
 * By how much the standard error of some residue observables exceeds the one at the ensembles' sample sizes, because
 * they are slower or depend more on the weights. For several observables it is the mean design effect of Rao and
 * Scott, J. Am. Stat. Assoc. 76, 221 (1981).
 */
double computeErrorInflation(const EnsemblePair& ensembles, int firstObservable, int observableCount) {
    double differenceVariance = 0;
    for (const MeasuredEnsemble* ensemble : ensembles) {
        double variance = 0, varianceOfMean = 0;
        for (const auto& estimate : std::span(ensemble->residueEstimates).subspan(firstObservable, observableCount)) {
            variance += estimate.variance;
            varianceOfMean += estimate.variance / estimate.adjustedSize;
        }
        differenceVariance += std::max(1 / ensemble->sampleSize, variance > 0 ? varianceOfMean / variance : 0);
    }
    return std::sqrt(differenceVariance / getDifferenceVariance(ensembles));
}

/** The arcsine transformation gives every frequency the same variance. Rare and unknown frequencies score 0. */
double scoreFrequencies(float first, float second) {
    if (!(std::max(first, second) >= MinComparedFrequency) || first == second || std::isnan(first + second))
        return 0;
    const auto transform = [](float frequency) { return 2 * std::asin(std::sqrt(std::clamp(frequency, 0.0F, 1.0F))); };
    return std::abs(transform(first) - transform(second));
}

/** Statistics for the observation and for each split. */
struct Statistics {
    explicit Statistics(int residueCount)
        : measures(ArrayXXd::Constant(RowCount, MeasureCount, NotANumber)), rmsfScores(RowCount, residueCount),
          frequencyScores(RowCount, residueCount) {}

    /** @param inflation  (L, ProfileColumn::ObservableCount): divides each observable's score */
    void scoreResidues(int row, const Profiles& first, const Profiles& second, const ArrayXXd& inflation) {
        using namespace ProfileColumn;
        constexpr float rmsfResolution = 1e-4F;
        const ArrayXf logRatios = ((first.rmsf + rmsfResolution) / (second.rmsf + rmsfResolution)).log();
        rmsfScores.row(row) = logRatios.abs().cast<double>() / inflation.col(SquaredDisplacement);
        ArrayXd scores(logRatios.size());
        for (int j = 0; j < scores.size(); j++) {
            scores[j] = std::max(scoreFrequencies(first.helix[j], second.helix[j]) / inflation(j, Helix),
                                 scoreFrequencies(first.strand[j], second.strand[j]) / inflation(j, Strand));
            for (int i = 0; i < j; i++) {
                const int index = getContactIndex(i, j);
                if (double score = scoreFrequencies(first.contacts[index], second.contacts[index]); score > 0) {
                    score /= std::max(inflation(i, ContactCount), inflation(j, ContactCount));
                    scores[i] = std::max(scores[i], score);
                    scores[j] = std::max(scores[j], score);
                }
            }
        }
        frequencyScores.row(row) = scores;
    }

    /** (RowCount, MeasureCount) */
    ArrayXXd measures;
    /** (RowCount, L) */
    ArrayXXd rmsfScores, frequencyScores;
};

/** The pool's profiles in ascending order of the radius, so that no split needs sorting. */
std::vector<FrameProfile> measurePool(const EnsemblePair& ensembles, const FramePool& pool, Workers& workers) {
    std::vector<FrameProfile> profiles;
    for (int side = 0; side < 2; side++) {
        forEachBlock(ensembles[side]->ensemble.select(pool.frames[side]), [&](const FrameBlock& block) {
            const size_t offset = profiles.size();
            profiles.resize(offset + block.count);
            workers.parallelFor(block.count, [&](int index, int) {
                profiles[offset + index] = ensembles[side]->profiler.measureFrame(block.getFrame(index));
            });
        });
    }
    std::ranges::stable_sort(profiles, {}, &FrameProfile::radius);
    return profiles;
}

/** Fills the rows of the splits, except for the landscape's measures. */
void splitProfiles(const EnsemblePair& ensembles, Statistics& statistics, Workers& workers) {
    const FramePool pool(ensembles, getSampleSizes(ensembles), MaxProfileSetSize);
    const std::vector<FrameProfile> frames = measurePool(ensembles, pool, workers);
    const auto residueCount = static_cast<int>(statistics.rmsfScores.cols());
    const bool hasSecondaryStructure =
        ensembles[0]->profiler.hasSecondaryStructure() && ensembles[1]->profiler.hasSecondaryStructure();
    // Mixing each set with the whole pool shrinks its sampling error to that of the ensembles' sample sizes.
    const double setVariance = 1.0 / pool.setSizes[0] + 1.0 / pool.setSizes[1];
    const double setShare = std::min(1.0, std::sqrt(getDifferenceVariance(ensembles) / setVariance));
    ProfileSums background(residueCount);
    for (const FrameProfile& frame : frames)
        background.addFrame(frame, (1 - setShare) / static_cast<double>(frames.size()));
    const ArrayXXd noInflation = ArrayXXd::Ones(residueCount, ProfileColumn::ObservableCount);

    workers.parallelFor(SplitCount, [&](int splitIndex, int) {
        const auto sets = pool.drawSplit(splitIndex);
        std::array<Profiles, 2> means;
        std::vector<std::pair<float, double>> radiusSteps;
        radiusSteps.reserve(frames.size());
        for (const FrameProfile& frame : frames)
            radiusSteps.emplace_back(frame.radius, 0);
        for (int side = 0; side < 2; side++) {
            ProfileSums sums = background;
            const double weight = setShare / pool.setSizes[side];
            for (const int index : sets[side]) {
                sums.addFrame(frames[index], weight);
                radiusSteps[index].second = side == 0 ? weight : -weight;
            }
            means[side] = sums.computeMeans(hasSecondaryStructure);
        }
        Differences differences = compareProfiles(means[0], means[1]);
        differences.radius = computeWassersteinDistance(radiusSteps);
        statistics.measures.row(splitIndex + 1).tail<MeasureCount - Rmsf>() =
            toMeasures(differences).tail<MeasureCount - Rmsf>();
        statistics.scoreResidues(splitIndex + 1, means[0], means[1], noInflation);
    });
}

/**
 * The landscape's error in each split. The coordinates were fitted on the reference, so even under the null hypothesis
 * other frames have another variance along them. That scale is removed before pooling, and applied to each second set.
 */
std::vector<LandscapeError> splitLandscapes(const EnsemblePair& ensembles, const SampleSizes& sizes,
                                            const Eigen::Array2f& heldOutScale, double temperature, Workers& workers) {
    const FramePool pool(ensembles, sizes, MaxLandscapeSetSize);
    const std::array<Eigen::Array2f, 2> scales = {Eigen::Array2f::Ones(), heldOutScale};
    std::vector<Eigen::Array2f> pooledPoints;
    for (int side = 0; side < 2; side++)
        for (const int frame : pool.frames[side])
            pooledPoints.emplace_back(ensembles[side]->projection.col(frame).array() / scales[side]);
    std::vector<LandscapeError> errors(SplitCount);
    workers.parallelFor(SplitCount, [&](int splitIndex, int) {
        const auto sets = pool.drawSplit(splitIndex);
        std::array<Eigen::Matrix3Xf, 2> points;
        for (int side = 0; side < 2; side++) {
            points[side].setConstant(3, pool.setSizes[side], 1.0F / static_cast<float>(pool.setSizes[side]));
            for (int i = 0; i < pool.setSizes[side]; i++)
                points[side].col(i).head<2>() = pooledPoints[sets[side][i]] * scales[side];
        }
        errors[splitIndex] = simulateLandscapeError(points[0], points[1], temperature, splitIndex + 1);
    });
    return errors;
}

Eigen::Matrix3Xf getWeightedPoints(const MeasuredEnsemble& ensemble) {
    Eigen::Matrix3Xf points(3, ensemble.projection.cols());
    points << ensemble.projection, Eigen::RowVectorXd::Map(ensemble.weights.data(), points.cols()).cast<float>();
    return points;
}

/** Fills the landscape's measures in every row. */
void simulateLandscapes(const EnsemblePair& ensembles, const Eigen::Array2f& heldOutScale, double temperature,
                        Statistics& statistics, Workers& workers) {
    SampleSizes sizes = getSampleSizes(ensembles);
    std::vector<LandscapeError> errors = splitLandscapes(ensembles, sizes, heldOutScale, temperature, workers);
    // Dependent frames fill more low bins than their effective number would, and those bins are harder to cover.
    if (const int frameCount = countWeightedFrames(*ensembles[0]);
        sizes[0] < std::min(frameCount - 1, MaxLandscapeSetSize)) {
        sizes[0] = frameCount;
        const auto denseErrors = splitLandscapes(ensembles, sizes, heldOutScale.min(1), temperature, workers);
        for (auto [error, denseError] : std::views::zip(errors, denseErrors))
            error.coverage = std::min(error.coverage, denseError.coverage);
    }
    // The observation is simulated as the splits are, so that the approximation cannot bias the test.
    errors.insert(errors.begin(), simulateLandscapeError(getWeightedPoints(*ensembles[0]),
                                                         getWeightedPoints(*ensembles[1]), temperature, 0));
    for (int row = 0; row < RowCount; row++)
        statistics.measures.row(row).head<Rmsf>() = toMeasures({errors[row]}).head<Rmsf>();
}

/** The value that an observation has to exceed to be significant, or NaN if a split's value is not finite. */
double findCriticalValue(const ArrayXd& column) {
    ArrayXd splits = column.tail(SplitCount);
    if (!splits.allFinite())
        return NotANumber;
    const auto critical = splits.end() - std::lround(SignificanceLevel * RowCount);
    std::nth_element(splits.begin(), critical, splits.end());
    return *critical;
}

/** The p-value of the observation's largest standardized statistic: Westfall and Young's single-step maxT procedure. */
double computeJointPValue(const ArrayXXd& statistics) {
    ArrayXd maxima = ArrayXd::Constant(RowCount, -std::numeric_limits<double>::infinity());
    for (const auto column : statistics.colwise()) {
        const auto splits = column.tail(SplitCount);
        if (!column.allFinite() || splits.maxCoeff() - splits.minCoeff() < 1e-7)
            continue;
        const ArrayXd deviations = column - column.mean();
        maxima = maxima.max(deviations / std::sqrt(deviations.square().mean()));
    }
    // The margin makes values that differ only by rounding count as ties.
    return static_cast<double>((maxima >= maxima[0] - 1e-4).count()) / RowCount;
}

} // namespace

TestResult testDifferences(const MeasuredEnsemble& reference, const MeasuredEnsemble& other,
                           const Differences& observed, const Eigen::Array2f& heldOutScale, double temperature,
                           Workers& workers) {
    using namespace ProfileColumn;
    if (!(reference.sampleSize >= MeanEstimator::MinSampleSize && other.sampleSize >= MeanEstimator::MinSampleSize))
        return {createUnknownDifferences(), NotANumber, false, {}};
    const EnsemblePair ensembles = {&reference, &other};
    const auto residueCount = static_cast<int>(reference.profiles.rmsf.size());
    ArrayXXd inflation(residueCount, ObservableCount);
    for (int observable = 0; observable < inflation.size(); observable++)
        inflation(observable) = computeErrorInflation(ensembles, observable, 1);

    Statistics statistics(residueCount);
    ArrayXXd& measures = statistics.measures;
    measures.row(0) = toMeasures(observed);
    statistics.scoreResidues(0, reference.profiles, other.profiles, inflation);
    splitProfiles(ensembles, statistics, workers);
    if (!std::isnan(observed.landscape.coverage))
        simulateLandscapes(ensembles, heldOutScale, temperature, statistics, workers);
    const auto inflateSplits = [&](Measure measure, int firstColumn, int columnCount) {
        measures.col(measure).tail(SplitCount) *=
            computeErrorInflation(ensembles, firstColumn * residueCount, columnCount * residueCount);
    };
    inflateSplits(Rmsf, SquaredDisplacement, 1);
    inflateSplits(Contacts, ContactCount, 1);
    inflateSplits(SecondaryStates, Helix, 2);

    // Both kinds of score are in standard errors.
    const Eigen::Array<double, 1, Eigen::Dynamic> rmsfErrors = statistics.rmsfScores.square().colwise().mean().sqrt();
    const ArrayXXd residueScores = (statistics.rmsfScores.rowwise() / rmsfErrors.max(1e-6))
                                       .max(statistics.frequencyScores / std::sqrt(getDifferenceVariance(ensembles)));
    const ArrayXd maxResidueScores = residueScores.rowwise().maxCoeff();
    ArrayXXd allStatistics(RowCount, MeasureCount + 1);
    allStatistics << measures, maxResidueScores;

    TestResult result;
    Measures noiseFloor;
    for (int measure = 0; measure < MeasureCount; measure++)
        noiseFloor[measure] = findCriticalValue(measures.col(measure));
    result.noiseFloor = toDifferences(noiseFloor);
    result.pValue = computeJointPValue(allStatistics);
    result.isSignificant = result.pValue <= SignificanceLevel;
    const double criticalScore = findCriticalValue(maxResidueScores);
    for (int residue = 0; residue < residueCount; residue++)
        if (result.isSignificant && residueScores(0, residue) > criticalScore + 1e-4)
            result.significantResidues.push_back(residue);
    return result;
}

Differences createUnknownDifferences() {
    return toDifferences(Measures::Constant(NotANumber));
}

Differences combineNoiseFloors(const Differences& first, const Differences& second) {
    return toDifferences(toMeasures(first).max<Eigen::PropagateNumbers>(toMeasures(second)));
}

} // namespace BioEmuPlugin
