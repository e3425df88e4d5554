// The samplers and steering, on a distribution whose score is known at every time.

#include "Support.h"
#include "steering/Populations.h"
#include "structure/FrameMath.h"
#include "training/Igso3.h"
#include <Eigen/Geometry>
#include <openmm/HarmonicBondForce.h>

using Eigen::Vector3d;

namespace BioEmuPlugin {

namespace {

constexpr float Start = 0.99, End = 0.001;
constexpr double ThermalEnergy = 0.00831446261815324 * 300;

/** Two residues, with a mixture of two Gaussians for the vector between them, and IGSO(3) for each rotation. */
struct TwoStates {
    static constexpr double Spread = 0.1, Turn = 0.2;
    static constexpr std::array<double, 2> Lengths = {0.3, 1.2};
    std::array<double, 2> shares;
    PositionProcess positions{{}};
    RotationProcess rotations{{}};

    static Vector3d getVector(std::span<const Frame> frames, size_t sample) {
        return (view(frames[2 * sample].position) - view(frames[2 * sample + 1].position)).cast<double>();
    }
    double getVariance(float time) const {
        return std::pow(positions.getAlpha(time) * Spread, 2) + 2 * std::pow(positions.getSigma(time), 2);
    }
    Igso3 getTurns(float time) const { return Igso3(std::hypot(Turn, rotations.getSigma(time))); }

    std::vector<Score> operator()(const NetworkInput& input) const {
        const Igso3 turns = getTurns(input.time);
        const double alpha = positions.getAlpha(input.time), variance = getVariance(input.time);
        std::vector<Score> scores(input.frames.size());
        for (size_t i = 0; i < scores.size(); i++) {
            const Vector3d vector = getVector(input.frames, i / 2);
            const auto getLogShare = [&](int state) {
                return std::log(shares.at(state)) - std::pow(vector.x() - alpha * Lengths.at(state), 2) / variance / 2;
            };
            const double mean = std::lerp(Lengths[0], Lengths[1], 1 / (1 + std::exp(getLogShare(0) - getLogShare(1))));
            const Vector3d pull = (alpha * mean * Vector3d::UnitX() - vector) / variance;
            view(scores[i].translation) = (i % 2 == 0 ? pull : Vector3d(-pull)).cast<float>();
            const Eigen::AngleAxisf turn(view(input.frames[i].rotation));
            view(scores[i].rotation) = static_cast<float>(turns.getScore(turn.angle())) * turn.axis();
        }
        return scores;
    }

    /** The share of the distribution below a value of the vector's x. */
    double getShareBelow(double x, float time) const {
        double sum = 0;
        for (int state = 0; state < 2; state++)
            sum += shares.at(state) / 2 *
                   std::erfc((positions.getAlpha(time) * Lengths.at(state) - x) / std::sqrt(2 * getVariance(time)));
        return sum;
    }
};

SamplerSettings getSettings(const std::string& name, bool isSteered) {
    const Sampler::Defaults defaults = isSteered ? findSampler(name).steered : findSampler(name).plain;
    return {name, defaults.numSteps, defaults.noise, Start, End, 0};
}

/** The probability flow keeps each coordinate's quantile. These are the mean errors in x's, in y, and in the angle. */
Vector3d measureFlow(const SamplerSettings& settings) {
    constexpr int count = 200;
    const TwoStates model{{0.7, 0.3}};
    const Igso3 first = model.getTurns(Start), last = model.getTurns(End);
    std::vector<Frame> start = drawPrior({3}, count, 2);
    for (int i = 0; i < 2 * count; i++)
        view(start[i].rotation) =
            Eigen::AngleAxisd(first.getQuantile((i + 0.5) / (2 * count)), Vector3d(0.6, 0, 0.8)).matrix().cast<float>();
    std::vector<Frame> end = start;
    runSampler(settings, {}, model, {}, 2, end);
    Vector3d errors = Vector3d::Zero();
    for (int i = 0; i < 2 * count; i++) {
        const Vector3d from = TwoStates::getVector(start, i / 2), to = TwoStates::getVector(end, i / 2);
        errors += Vector3d(model.getShareBelow(to.x(), End) - model.getShareBelow(from.x(), Start),
                           to.y() - from.y() * std::sqrt(model.getVariance(End) / model.getVariance(Start)),
                           Eigen::AngleAxisf(view(end[i].rotation)).angle() - last.getQuantile((i + 0.5) / (2 * count)))
                      .cwiseAbs();
    }
    return errors / (2 * count);
}

TEST(ClosedForms, AreNoFurtherFromMultistepThanFromTheDefaultSampler) {
    const Vector3d limits = measureFlow(getSettings("dpm", false));
    const Vector3d errors = measureFlow(getSettings("multistep", false));
    EXPECT_TRUE((errors.array() <= limits.array()).all()) << errors.transpose() << " against " << limits.transpose();
}

TEST(ClosedForms, AreReachedByMultistepAtThirdOrder) {
    SamplerSettings settings = getSettings("multistep", false);
    const Vector3d coarse = measureFlow(settings);
    settings.numSteps = 2 * settings.numSteps - 1;
    const Vector3d fine = measureFlow(settings);
    // Third order would divide by 8, and second by 4. The angles' reference is itself a table.
    EXPECT_LT(fine[0], coarse[0] / 5);
    EXPECT_LT(fine[1], coarse[1] / 5);
    EXPECT_LT(fine[2], coarse[2]);
}

class Steered : public testing::TestWithParam<std::string> {};

// A spring of length 0 turns each Gaussian into a narrower one, and makes the rare state the common one.
TEST_P(Steered, SamplesFollowTheTiltedDistribution) {
    constexpr int size = 256, numPopulations = 100;
    constexpr double stiffness = 8; // In kT / nm^2
    const TwoStates model{{0.01, 0.99}};
    const double narrowing = 1 + stiffness * TwoStates::Spread * TwoStates::Spread;
    Eigen::Array2d factors;
    for (int state = 0; state < 2; state++)
        factors[state] = model.shares.at(state) * std::pow(narrowing, -1.5) *
                         std::exp(-stiffness * std::pow(TwoStates::Lengths.at(state), 2) / narrowing / 2);
    // Means over the model of exp(-E/kT) times: 1, being in the short state, x, and y^2.
    const Eigen::Array4d expected(factors.sum(), factors[0],
                                  (factors[0] * TwoStates::Lengths[0] + factors[1] * TwoStates::Lengths[1]) / narrowing,
                                  factors.sum() * TwoStates::Spread * TwoStates::Spread / narrowing);

    auto spring = std::make_unique<OpenMM::HarmonicBondForce>();
    spring->addBond(1, 5, 0, stiffness * ThermalEnergy);
    const std::unique_ptr<OpenMM::Force> force = std::move(spring);
    Bias bias(Topology::createBackbone("GG"), {&force, 1}, false, 300, 2);
    Populations populations(bias, size * numPopulations, size);
    std::vector<Frame> frames = drawPrior({1}, size * numPopulations, 2);
    const SamplerSettings settings = getSettings(GetParam(), true);
    runSampler(settings, {}, model, {1}, 2, frames, std::bind_front(&Populations::select, &populations));

    const Tensor lineage = populations.getLineage();
    const std::vector<double> energies = bias.computeEnergies(frames);
    Eigen::Array<double, 4, numPopulations> means = decltype(means)::Zero();
    int numShort = 0;
    for (size_t i = 0; i < energies.size(); i++) {
        const Vector3d vector = TwoStates::getVector(frames, i);
        ASSERT_NEAR(energies[i], stiffness * vector.squaredNorm() / 2, 1e-4);
        const int isShort = vector.x() < 0.75 ? 1 : 0;
        numShort += isShort;
        means.col(static_cast<int>(i) / size) += std::exp(lineage.values[2 * i] - energies[i]) / size *
                                                 Eigen::Array4d(1, isShort, vector.x(), vector.y() * vector.y());
    }
    // The populations are independent, so their scatter gives the standard error.
    const Eigen::Array4d mean = means.rowwise().mean();
    const Eigen::Array4d error = ((means.colwise() - mean).square().rowwise().mean() / (numPopulations - 1)).sqrt();
    EXPECT_TRUE((error < 0.08 * expected).all()) << (error / expected).transpose();
    EXPECT_TRUE(((mean - expected).abs() < 3.5 * error).all()) << ((mean - expected) / error).transpose();
    // The attempts themselves have moved, and not only their weights.
    EXPECT_NEAR(static_cast<double>(numShort) / energies.size(), factors[0] / factors.sum(), 0.15);
}

INSTANTIATE_TEST_SUITE_P(ClosedForms, Steered, testing::Values("dpm", "heun", "multistep"),
                         [](const auto& test) { return test.param; });

} // namespace

} // namespace BioEmuPlugin
