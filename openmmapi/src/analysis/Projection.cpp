#include "analysis/Projection.h"
#include "runtime/Error.h"
#include <Eigen/Eigenvalues>
#include <deque>
#include <optional>

using Eigen::MatrixXd;
using Eigen::VectorXd;

namespace BioEmuPlugin {

namespace {

/** The weighted mean and covariance of vectors. They are gathered, so that the sums are matrix products. */
class Moments {
public:
    explicit Moments(Eigen::Index size)
        : sum(VectorXd::Zero(size)), squares(MatrixXd::Zero(size, size)), pending(size, 256) {}
    void add(const VectorXd& vector, double weight) {
        total += weight;
        sum += weight * vector;
        pending.col(numPending++) = std::sqrt(weight) * vector;
        if (numPending == pending.cols())
            flush();
    }
    void addMoments(Moments& other) {
        other.flush();
        total += other.total;
        sum += other.sum;
        squares += other.squares;
    }
    bool isEmpty() const { return total == 0; }
    VectorXd getMean() const { return sum / total; }
    MatrixXd getMeanSquare() {
        flush();
        return MatrixXd(squares.selfadjointView<Eigen::Lower>()) / total;
    }
    MatrixXd getCovariance() {
        const VectorXd mean = getMean();
        return getMeanSquare() - mean * mean.transpose();
    }

private:
    void flush() {
        if (numPending > 0)
            squares.selfadjointView<Eigen::Lower>().rankUpdate(pending.leftCols(numPending));
        numPending = 0;
    }
    double total = 0;
    VectorXd sum;
    MatrixXd squares, pending;
    Eigen::Index numPending = 0;
};

/** Of the features, and for TICA of their changes over the lag. */
struct FeatureMoments {
    explicit FeatureMoments(Eigen::Index size) : frames(size), changes(size) {}
    Moments frames, changes;
};

struct Fit {
    Eigen::Matrix2Xd axes;
    Eigen::Vector2d eigenvalues;
};

/** PCA, or TICA if there are changes. It is empty if the features vary in fewer than two directions. */
std::optional<Fit> fitAxes(FeatureMoments& moments) {
    if (moments.frames.isEmpty())
        return {};
    const Eigen::SelfAdjointEigenSolver<MatrixXd> principal(moments.frames.getCovariance());
    const VectorXd& variances = principal.eigenvalues();
    // Directions below this are the rounding of the coordinates, which TICA would amplify.
    const Eigen::Index rank = (variances.array() > std::max(1e-6, 1e-5 * variances.maxCoeff())).count();
    if (rank < 2)
        return {};
    const MatrixXd whitening =
        principal.eigenvectors().rightCols(rank) * variances.tail(rank).cwiseSqrt().cwiseInverse().asDiagonal();
    Fit fit{whitening.rightCols<2>().transpose(), variances.tail<2>() / variances.sum()};
    if (!moments.changes.isEmpty()) {
        // The symmetric time-lagged covariance is the covariance less half the mean square change.
        const MatrixXd whitenedChanges = moments.changes.getMeanSquare() * whitening;
        const MatrixXd meanSquareChange = whitening.transpose() * whitenedChanges;
        const Eigen::SelfAdjointEigenSolver<MatrixXd> slow(MatrixXd::Identity(rank, rank) - meanSquareChange / 2);
        fit = {(whitening * slow.eigenvectors().rightCols<2>()).transpose(), slow.eigenvalues().tail<2>()};
    }
    fit.eigenvalues.reverseInPlace();
    fit.axes.row(0).swap(fit.axes.row(1));
    for (auto axis : fit.axes.rowwise()) // The sign of an eigenvector is arbitrary, but should not change between runs.
        axis *= axis.sum() < 0 ? -1 : 1;
    return fit;
}

/** The geometric mean over both directions cancels the sampling error of the halves' variances to first order. */
Eigen::Array2f crossValidateScale(std::array<FeatureMoments, 2>& halves) {
    Eigen::Array2d varianceProduct = Eigen::Array2d::Ones();
    for (int half = 0; half < 2; half++) {
        const std::optional<Fit> fit = fitAxes(halves[half]);
        Moments& heldOut = halves[1 - half].frames;
        if (!fit || heldOut.isEmpty())
            return Eigen::Array2f::Ones();
        varianceProduct *= (fit->axes * heldOut.getCovariance() * fit->axes.transpose()).diagonal().array();
    }
    return varianceProduct.max(1e-8).pow(0.25).cast<float>();
}

} // namespace

Projection::Projection(const Ensemble& ensemble, const std::vector<int>& atoms, int lag,
                       const std::function<void(int)>& progress) {
    const int length = static_cast<int>(atoms.size()), landmarks = std::min(length, 32);
    const auto place = [&](int index) { return index * (length - 1) / (landmarks - 1); };
    for (int i = 0; i < landmarks; i++)
        for (int j = i + 1; j < landmarks; j++)
            if (place(j) - place(i) >= 2) // The distance of neighbours is a constant.
                pairs.push_back({place(i), place(j)});
    const std::vector<int>& starts = ensemble.getRunStarts();
    if (lag > 0 && starts.empty())
        fail("TICA needs frames in the order of time, and the reference's are independent samples, so use PCA.");

    const MeanEstimator estimator(ensemble);
    const std::vector<double>& weights = estimator.getWeights();
    std::array halves = {FeatureMoments(std::ssize(pairs)), FeatureMoments(std::ssize(pairs))};
    const std::vector<int>& stepIndices = ensemble.getStepIndices();
    std::deque<std::pair<int, VectorXd>> recent;
    forEachBlock(ensemble, [&](const FrameBlock& block) {
        for (int i = 0, frame = block.first; i < block.count; i++, frame++) {
            const VectorXd features = measure(block.getFrame(i)(Eigen::placeholders::all, atoms));
            auto& [frames, changes] = halves[estimator.getHalfIndex(frame)];
            if (lag == 0) {
                frames.add(features, weights[frame]);
                continue;
            }
            if (std::ranges::binary_search(starts, frame))
                recent.clear();
            recent.emplace_back(frame, features);
            // Frames are paired by time, since a mask leaves gaps in a run.
            while (stepIndices[frame] - stepIndices[recent.front().first] > lag)
                recent.pop_front();
            if (const auto& [start, startFeatures] = recent.front(); stepIndices[frame] - stepIndices[start] == lag) {
                frames.add(features, weights[start]);
                frames.add(startFeatures, weights[start]);
                changes.add(features - startFeatures, weights[start]);
            }
        }
        progress(block.count);
    });
    FeatureMoments whole(std::ssize(pairs));
    for (FeatureMoments& half : halves) {
        whole.frames.addMoments(half.frames);
        whole.changes.addMoments(half.changes);
    }
    if (whole.frames.isEmpty())
        fail("No run of the reference is longer than the lag of {} frames.", lag);
    const std::optional<Fit> fit = fitAxes(whole);
    if (!fit)
        fail("The reference does not vary in two directions, so it has no landscape.");
    mean = whole.frames.getMean();
    axes = fit->axes;
    eigenvalues = {fit->eigenvalues[0], fit->eigenvalues[1]};
    heldOutScale = crossValidateScale(halves);
}

VectorXd Projection::measure(const Eigen::Matrix3Xf& centres) const {
    VectorXd distances(pairs.size());
    for (Eigen::Index i = 0; i < distances.size(); i++)
        distances[i] = (centres.col(pairs[i][0]) - centres.col(pairs[i][1])).norm();
    return distances;
}

Eigen::Vector2f Projection::apply(const Eigen::Matrix3Xf& centres) const {
    return (axes * (measure(centres) - mean)).cast<float>();
}

} // namespace BioEmuPlugin
