#include "Support.h"
#include "diffusion/Samplers.h"
#include "io/Npy.h"
#include "network/ModelData.h"
#include "structure/FrameMath.h"
#include <Eigen/LU>
#include <nlohmann/json.hpp>

namespace BioEmuPlugin {

namespace {

/** The median over the samples of the largest difference in a coordinate. */
float getMedianDeviation(const Tensor& first, const Tensor& second) {
    EXPECT_EQ(first.shape, second.shape);
    std::vector<float> deviations(first.shape[0]);
    for (size_t i = 0; i < first.values.size(); i++) {
        float& deviation = deviations[i * deviations.size() / first.values.size()];
        deviation = std::max(deviation, std::abs(first.values[i] - second.values.at(i)));
    }
    std::ranges::sort(deviations);
    return deviations[deviations.size() / 2];
}

class Sampling : public OnEachPlatform {};

TEST_P(Sampling, EndsWhereUpstreamDoes) {
    if (isFast())
        GTEST_SKIP() << "Fast precision is compared in distribution.";
    for (const auto& [name, sequence, sampler] :
         {std::tuple{"chignolin", Chignolin, "dpm"}, {"trpcage", TrpCage, "dpm"}, {"chignolin", Chignolin, "heun"}}) {
        const Tensor table = readNpy(getData(std::string("runs/") + name + "-" + sampler + ".npy"));
        const auto generator = createDemo(sequence);
        generator->setSampler(sampler);
        generator->setNoise(0);
        const auto [positions, rotations] = generator->denoise(getColumns(table, 0, 3), getColumns(table, 3, 9));
        EXPECT_LT(getMedianDeviation(positions, getColumns(table, 12, 3)), 0.001) << name << " " << sampler;
        // This turn moves a residue's atoms by about 0.001 nm.
        EXPECT_LT(getMedianDeviation(rotations, getColumns(table, 15, 9)), 0.005) << name << " " << sampler;
    }
}

TEST_P(Sampling, GivesTheSameAttemptsHoweverTheWorkIsSplit) {
    if (isFast())
        GTEST_SKIP() << "Only single precision promises this across platforms.";
    const auto sample = [](Generator&& generator, uint64_t seed) {
        generator.setSampler("heun");
        generator.setNumSteps(30);
        generator.setDropout(0.1);
        generator.setFilter("none");
        return generator.sample(7, seed).getPositions();
    };
    const Generator::Properties serial = {{"Precision", "single"}, {"Threads", "1"}};
    const Tensor expected = sample(Generator(Model("demo"), Embedding::loadDemo(Chignolin), "CPU", serial), 5);
    EXPECT_LT(getMedianDeviation(sample(std::move(*createDemo(Chignolin, {{"BatchSize", "3"}})), 5), expected), 0.01);
    EXPECT_GT(getMedianDeviation(sample(std::move(*createDemo(Chignolin)), 6), expected), 0.1);
}

TEST_P(Sampling, StopsWhenInterruptedAndStaysUsable) {
    const auto generator = createDemo(Chignolin);
    const Tensor expected = createDemo(Chignolin)->sample(2, 1).getPositions();
    {
        const InterruptScope scope([] { throw std::runtime_error("stop"); });
        EXPECT_THROW(generator->sample(100000, 1), std::runtime_error);
    }
    EXPECT_EQ(generator->sample(2, 1).getPositions().values, expected.values);
}

RUN_ON_EACH_PLATFORM(Sampling);

TEST(SamplingRuns, AccountForEveryAttempt) {
    Generator generator(Model("demo"), Embedding::loadDemo(Chignolin));
    generator.setNumSteps(25); // So few that many attempts fail
    const Ensemble ensemble = generator.sample(20, 3);
    const auto provenance = nlohmann::json::parse(ensemble.getProvenance());
    ASSERT_EQ(ensemble.getNumFrames(), 20);
    ASSERT_FALSE(provenance["rejected"].empty());
    std::set<int> attempts(ensemble.getSourceIndices().begin(), ensemble.getSourceIndices().end());
    for (const auto& reject : provenance["rejected"]) {
        EXPECT_TRUE(attempts.insert(reject["attempt"].get<int>()).second);
        EXPECT_FALSE(reject["reason"].get<std::string>().empty());
    }
    EXPECT_EQ(attempts.size(), provenance["attempts"]);
    EXPECT_EQ(ensemble.getSourceIndices().back() + 1, provenance["attempts"]);
    EXPECT_EQ(provenance["model"], "demo");
    EXPECT_EQ(provenance["settings"]["seed"], 3);
}

TEST(SamplingRuns, KeepWhatTheyHaveOnAShortfall) {
    Generator generator(Model("demo"), Embedding::loadDemo(Chignolin));
    generator.setMaxAttempts(6);
    try {
        generator.sample(10, 3);
        FAIL();
    } catch (const ShortfallException& shortfall) {
        EXPECT_TRUE(std::string(shortfall.what()).starts_with("Only ")) << shortfall.what();
        EXPECT_GT(shortfall.getEnsemble().getNumFrames(), 0);
        EXPECT_EQ(nlohmann::json::parse(shortfall.getEnsemble().getProvenance())["attempts"], 6);
    }
}

TEST(SamplingRuns, RecordAFreshSeed) {
    Generator generator(Model("demo"), Embedding::loadDemo(Chignolin));
    const Ensemble first = generator.sample(2);
    const uint64_t seed = nlohmann::json::parse(first.getProvenance())["settings"]["seed"];
    EXPECT_EQ(generator.sample(2, seed).getPositions().values, first.getPositions().values);
    EXPECT_NE(generator.sample(2).getPositions().values, first.getPositions().values);
}

TEST(Samplers, MakeTheStatedNumberOfCalls) {
    for (const auto& [name, expected] : {std::pair{"dpm", 98}, {"heun", 199}, {"multistep", 32}}) {
        const Sampler sampler = findSampler(name);
        std::vector<Frame> frames = drawPrior({}, 1, 2);
        int calls = 0;
        const auto score = [&](const NetworkInput& input) {
            EXPECT_EQ(input.keys.call, calls++);
            return std::vector<Score>(2);
        };
        runSampler({name, sampler.plain.numSteps, sampler.plain.noise, 0.99, 0.001, 0}, {}, score, {}, 2, frames);
        EXPECT_EQ(calls, expected);
        EXPECT_EQ(calls, sampler.countCalls(sampler.plain.numSteps));
    }
}

TEST(Samplers, StartFromStandardNormalsAndUniformRotations) {
    constexpr int count = 40000;
    Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero(), rotation = covariance, squares = covariance;
    for (const Frame& frame : drawPrior({7}, count / 10, 10)) {
        const Eigen::Vector3d position = view(frame.position).cast<double>();
        covariance += position * position.transpose() / count;
        rotation += view(frame.rotation).cast<double>() / count;
        squares += view(frame.rotation).cast<double>().cwiseAbs2() / count;
        ASSERT_NEAR(view(frame.rotation).determinant(), 1, 1e-5);
    }
    // Four standard errors. Each element of a uniform rotation is uniform in [-1, 1].
    EXPECT_LT((covariance - Eigen::Matrix3d::Identity()).cwiseAbs().maxCoeff(), 4 * std::sqrt(2.0 / count));
    EXPECT_LT(rotation.cwiseAbs().maxCoeff(), 4 * std::sqrt(1.0 / 3 / count));
    EXPECT_LT((squares.array() - 1.0 / 3).abs().maxCoeff(), 4 * std::sqrt(4.0 / 45 / count));
}

TEST(Processes, MatchUpstream) {
    const DiffusionConfig config = Model("demo").getData().config.diffusion;
    const PositionProcess positions(config);
    RotationProcess rotations(config);
    const std::vector<float> rows = readNpy(getData("schedule.npy")).values;
    int ties = 0;
    for (size_t i = 0; i < rows.size(); i += 3) {
        const float time = rows[i];
        // PyTorch's cosine and power are off by up to one rounding. That moves alpha^2 by 1.2e-7, and at a time on the
        // edge of a table entry it decides which entry is taken.
        EXPECT_NEAR(std::pow(positions.getSigma(time), 2), std::pow(rows[i + 1], 2), 3e-7) << time;
        const auto matches = [&](float at) { return std::abs(rotations.getScoreScale(at) / rows[i + 2] - 1) < 2e-5; };
        EXPECT_TRUE(matches(time) || (matches(time + 1e-6F) && ++ties < 10)) << time;
    }
}

TEST(Settings, AreChecked) {
    Generator generator(Model("demo"), Embedding::loadDemo(Chignolin));
    EXPECT_FAILURE("the choices are dpm, heun", generator.setSampler("euler"));
    EXPECT_FAILURE("no filter \"loose\"", generator.setFilter("loose"));
    EXPECT_FAILURE("dropout rate", generator.setDropout(1));
    EXPECT_FAILURE("number of steps", generator.setNumSteps(1));
    EXPECT_FAILURE("noise", generator.setNoise(-1));
    EXPECT_FAILURE("must be after", generator.setTimeRange(0.1, 0.2));
    EXPECT_FAILURE("number of samples", generator.sample(0));
    EXPECT_FAILURE("knows only", Embedding::loadDemo("ACDEF"));
    EXPECT_FAILURE("knows only", Generator(Model("demo"), getSeededEmbedding(7)));
}

} // namespace

} // namespace BioEmuPlugin
