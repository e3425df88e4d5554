#include "analysis/Landscape.h"
#include "analysis/FrameBlocks.h"
#include "analysis/MeanEstimator.h"
#include "io/Tensors.h"
#include "runtime/Error.h"
#include "runtime/Random.h"
#include "runtime/Thermal.h"
#include <algorithm>
#include <numbers>
#include <numeric>

namespace BioEmuPlugin {

namespace {

constexpr int NumBins = 50, NumDraws = 1'000'000;
constexpr double LowEnergy = 4 * 4.184;
constexpr float NoiseDeviation = 0.25F;

/** A value for each bin. The first coordinate varies slowest in memory, so it is the column. */
using Surface = Eigen::ArrayXXf;

/** (2, NumDraws) */
const Eigen::Matrix2Xf& getNoise() {
    static const Eigen::Matrix2Xf noise = [] {
        Eigen::Matrix2Xf values(2, NumDraws);
        for (uint32_t i = 0; i < NumDraws / 2; i++)
            values.middleCols<2>(2L * i) =
                NoiseDeviation * Eigen::Matrix2f(RandomStream{0, i, 0, Purpose::Smoothing}.getNormals(0).data());
        return values;
    }();
    return noise;
}

/** Evenly spaced draws by weight, each with the same noise in every call. */
Eigen::Matrix2Xf drawWithNoise(const Tensor& projection, std::vector<double> weights) {
    if (weights.empty())
        weights.assign(std::max<size_t>(1, projection.values.size() / 2), 1);
    checkTensor(projection, {std::ssize(weights), 2}, "The projection");
    std::partial_sum(weights.begin(), weights.end(), weights.begin());
    Eigen::Matrix2Xf draws = getNoise();
    for (size_t draw = 0, frame = 0; draw < NumDraws; draw++) {
        while (weights[frame] < (static_cast<double>(draw) + 0.5) / NumDraws * weights.back())
            frame++;
        draws.col(static_cast<Eigen::Index>(draw)) += Eigen::Vector2f(&projection.values[2 * frame]);
    }
    return draws;
}

/** The range of `points`, widened by `padding` and then by about half a bin. */
template <class Points> std::vector<double> findExtent(const Points& points, double padding) {
    std::vector<double> extent;
    for (int axis = 0; axis < 2; axis++) {
        const double minimum = points.row(axis).minCoeff() - padding, maximum = points.row(axis).maxCoeff() + padding;
        const double margin = (maximum - minimum) / (NumBins + 1) / 2;
        extent.insert(extent.end(), {minimum - margin, maximum + margin});
    }
    return extent;
}

Surface countDraws(const Eigen::Matrix2Xf& draws, const std::vector<double>& extent) {
    Surface counts = Surface::Zero(NumBins, NumBins);
    for (const auto draw : draws.colwise()) {
        const double x = (draw[0] - extent[0]) / (extent[1] - extent[0]),
                     y = (draw[1] - extent[2]) / (extent[3] - extent[2]);
        if (x >= 0 && x < 1 && y >= 0 && y < 1)
            counts(static_cast<int>(y * NumBins), static_cast<int>(x * NumBins))++;
    }
    return counts;
}

Tensor toFreeEnergy(const Surface& counts, double thermalEnergy) {
    const Surface energy = static_cast<float>(thermalEnergy) * (std::max(1.0F, counts.maxCoeff()) / counts).log();
    return {{NumBins, NumBins}, {energy.data(), energy.data() + energy.size()}};
}

LandscapeError compareFreeEnergies(const Tensor& reference, const Tensor& other) {
    std::vector<double> differences;
    int lowBinCount = 0;
    for (size_t bin = 0; bin < reference.values.size(); bin++) {
        lowBinCount += reference.values[bin] < LowEnergy ? 1 : 0;
        if (reference.values[bin] < LowEnergy && std::isfinite(other.values[bin]))
            differences.push_back(other.values[bin] - reference.values[bin]);
    }
    if (differences.empty())
        return {std::nan(""), std::nan(""), 0};
    const auto median = differences.begin() + std::ssize(differences) / 2;
    std::ranges::nth_element(differences, median);
    const Eigen::Map<Eigen::ArrayXd> values(differences.data(), std::ssize(differences));
    return {(values - *median).abs().mean(), std::sqrt((values - values.mean()).square().mean()),
            static_cast<double>(values.size()) / lowBinCount};
}

/** The symmetric matrix that convolves one axis of a Surface with the noise. */
Eigen::MatrixXf createSmoothingMatrix(double binWidth) {
    // In bins^2. Linear binning has already added 1/6, and integrating over a bin adds only 1/12.
    const double variance = std::max(1e-2, std::pow(NoiseDeviation / binWidth, 2) - 1.0 / 12);
    const Eigen::ArrayXd exponents = Eigen::ArrayXd::LinSpaced(NumBins, 0, NumBins - 1).square() / (-2 * variance);
    // Truncation keeps the products away from subnormal numbers, which are slow.
    Eigen::ArrayXf kernel = (exponents > -20).select(exponents.exp(), 0).cast<float>();
    kernel /= 2 * kernel.sum() - kernel[0];
    return Eigen::MatrixXf::NullaryExpr(NumBins, NumBins,
                                        [&](Eigen::Index i, Eigen::Index j) { return kernel[std::abs(i - j)]; });
}

/** Linear binning: each point's weight is divided among the four nearest bin centers. */
Eigen::MatrixXf binPoints(const Eigen::Matrix3Xf& points, const std::vector<double>& extent) {
    Eigen::MatrixXf sums = Eigen::MatrixXf::Zero(NumBins, NumBins);
    const double xScale = NumBins / (extent[1] - extent[0]), yScale = NumBins / (extent[3] - extent[2]);
    for (const auto point : points.colwise()) {
        const auto x = static_cast<float>((point[0] - extent[0]) * xScale - 0.5);
        const auto y = static_cast<float>((point[1] - extent[2]) * yScale - 0.5);
        if (!(x >= 0 && x < NumBins - 1 && y >= 0 && y < NumBins - 1))
            continue;
        const int column = static_cast<int>(x), row = static_cast<int>(y);
        const float xShare = x - static_cast<float>(column), yShare = y - static_cast<float>(row);
        sums.block<2, 2>(row, column) +=
            point[2] * Eigen::Vector2f(1 - yShare, yShare) * Eigen::RowVector2f(1 - xShare, xShare);
    }
    return sums;
}

/** A Poisson variate from one standard normal variate: by inversion, or for a large mean by the normal limit. */
float drawPoisson(float mean, float normal) {
    if (mean > 10)
        return std::max(0.0F, std::round(mean + std::sqrt(mean) * normal));
    if (mean < 1e-4F)
        return 0;
    float remainder = std::erfc(normal / std::numbers::sqrt2_v<float>) / 2, probability = std::exp(-mean), count = 0;
    while (remainder > probability && count < 40) {
        remainder -= probability;
        probability *= mean / ++count;
    }
    return count;
}

} // namespace

double Landscape::countEffectiveFrames(const Tensor& projection, const Ensemble& ensemble) {
    checkTensor(projection, {ensemble.getNumFrames(), 2}, "The projection");
    if (ensemble.getNumFrames() == 0)
        return 0;
    const MeanEstimator estimator(ensemble);
    const auto estimateSize = [&](int axis) {
        return estimator.estimateMean([&](size_t frame) { return projection.values[2 * frame + axis]; }).effectiveSize;
    };
    // Rounded, so that a whole number of equal weights gives that number.
    return static_cast<float>(std::min(estimateSize(0), estimateSize(1)));
}

Landscape::Landscape(const Tensor& projection, const std::vector<double>& weights, double temperature)
    : thermalEnergy(getThermalEnergy(temperature)) {
    const Eigen::Matrix2Xf draws = drawWithNoise(projection, weights);
    extent = findExtent(draws, 0);
    reference = toFreeEnergy(countDraws(draws, extent), thermalEnergy);
}

const std::vector<double>& Landscape::getExtent() const {
    return extent;
}

Tensor Landscape::computeFreeEnergy(const Tensor& projection, const std::vector<double>& weights) const {
    return toFreeEnergy(countDraws(drawWithNoise(projection, weights), extent), thermalEnergy);
}

LandscapeError Landscape::compare(const Tensor& freeEnergy) const {
    checkShape(freeEnergy, reference.shape, "The free energy");
    return compareFreeEnergies(reference, freeEnergy);
}

LandscapeError simulateLandscapeError(const Eigen::Matrix3Xf& reference, const Eigen::Matrix3Xf& other,
                                      double temperature, int drawIndex) {
    // The expected maximum of the noise, over the draws that an outermost frame gets
    const double drawsPerFrame = std::max(10.0, NumDraws / static_cast<double>(reference.cols()));
    const std::vector<double> extent =
        findExtent(reference, NoiseDeviation * (std::sqrt(2 * std::log(drawsPerFrame)) - 0.4));
    const Eigen::MatrixXf xSmoothing = createSmoothingMatrix((extent[1] - extent[0]) / NumBins);
    const Eigen::MatrixXf ySmoothing = createSmoothingMatrix((extent[3] - extent[2]) / NumBins);
    const auto simulateFreeEnergy = [&](const Eigen::Matrix3Xf& points, int surfaceIndex) {
        Surface counts = ySmoothing * (NumDraws * binPoints(points, extent)) * xSmoothing;
        const Eigen::Index offset = surfaceIndex * counts.size() % getNoise().size();
        const auto noise = getNoise().reshaped().segment(offset, counts.size());
        for (int bin = 0; bin < counts.size(); bin++)
            counts(bin) = drawPoisson(counts(bin), noise[bin] / NoiseDeviation);
        return toFreeEnergy(counts, getThermalEnergy(temperature));
    };
    return compareFreeEnergies(simulateFreeEnergy(reference, 2 * drawIndex),
                               simulateFreeEnergy(other, 2 * drawIndex + 1));
}

Tensor Landscape::projectContacts(const Ensemble& ensemble, const std::vector<int>& firstAtoms,
                                  const std::vector<int>& secondAtoms, double decay, const Tensor& matrix) {
    checkTensor(matrix, {std::ssize(firstAtoms), 2}, "The matrix");
    const auto isAtom = [&](int atom) { return atom >= 0 && atom < std::ssize(ensemble.getTopology().atoms); };
    if (secondAtoms.size() != firstAtoms.size() || !std::ranges::all_of(firstAtoms, isAtom) ||
        !std::ranges::all_of(secondAtoms, isAtom))
        fail("The pairs are not of the ensemble's atoms.");
    const Eigen::Map<const Eigen::Matrix2Xf> axes(matrix.values.data(), 2, matrix.shape[0]);
    Tensor projection{{ensemble.getNumFrames(), 2}, {}};
    forEachBlock(ensemble, [&](const FrameBlock& block) {
        for (int i = 0; i < block.count; i++) {
            const auto frame = block.getFrame(i);
            const Eigen::ArrayXf distances =
                (frame(Eigen::placeholders::all, firstAtoms) - frame(Eigen::placeholders::all, secondAtoms))
                    .colwise()
                    .norm();
            const Eigen::Vector2f point = axes * (distances / static_cast<float>(-decay)).exp().matrix();
            projection.values.insert(projection.values.end(), point.begin(), point.end());
        }
    });
    return projection;
}

} // namespace BioEmuPlugin
