#include "Support.h"
#include "io/Npy.h"
#include "structure/Frame.h"
#include "structure/FrameMath.h"
#include <Eigen/Geometry>
#include <openmm/Platform.h>

namespace BioEmuPlugin {

namespace {

/** Frames, and the bioemu package's scores of them. */
struct Recorded {
    Recorded(const std::string& model, int length)
        : time(std::map<int, double>{{7, 0.001}, {33, 0.99}, {131, 0.5}, {301, 0.1234}}.at(length)) {
        const Tensor table = readNpy(getData("scores/" + model + "-" + std::to_string(length) + ".npy"));
        positions = getColumns(table, 0, 3);
        rotations = getColumns(table, 3, 9);
        scores = {getColumns(table, 12, 3), getColumns(table, 15, 3)};
    }
    double time;
    Tensor positions, rotations;
    std::pair<Tensor, Tensor> scores;
};

class Scores : public OnEachPlatform {
protected:
    static void expectClose(const std::pair<Tensor, Tensor>& actual, const std::pair<Tensor, Tensor>& expected) {
        const double tolerance = isFast() ? 2e-2 : 1e-4;
        EXPECT_LT(getRelativeError(actual.first, expected.first), tolerance);
        EXPECT_LT(getRelativeError(actual.second, expected.second), tolerance);
    }

    static void expectUpstream(const std::string& model, int length, const Generator::Properties& properties = {}) {
        SCOPED_TRACE(model + " " + std::to_string(length));
        Recorded recorded(model, length);
        const auto generator = create(getSeededModel(model), getSeededEmbedding(length), properties);
        generator->setDropout(0);
        expectClose(generator->computeScore(recorded.positions, recorded.rotations, recorded.time), recorded.scores);
        for (size_t i = 0; i < recorded.positions.values.size(); i++)
            recorded.positions.values[i] += std::array{30.0F, -40.0F, 0.0F}.at(i % 3);
        expectClose(generator->computeScore(recorded.positions, recorded.rotations, recorded.time), recorded.scores);
    }
};

TEST_P(Scores, MatchUpstream) {
    for (const char* model : {"plain", "gated"})
        for (const int length : {7, 33})
            expectUpstream(model, length);
}

TEST_P(Scores, MatchUpstreamOnLongChains) {
    for (const char* model : {"plain", "gated"})
        for (const int length : {131, 301})
            expectUpstream(model, length);
}

TEST_P(Scores, MatchUpstreamWithOddWidths) {
    expectUpstream("odd", 33);
    expectUpstream("odd", 33, {{"BatchSize", "2"}});
}

TEST_P(Scores, MatchUpstreamWhenPairTermsDoNotFit) {
    // Room for none of the eight layers, and then for a few.
    const bool isHalf = createDemo(Chignolin)->getProperties().at("Kernel").ends_with(", float16 products");
    for (const char* budget : !hasDevice() ? std::array{"0.68", "0.77"}
                              : isHalf     ? std::array{"0.125", "0.2"}
                                           : std::array{"0.24", "0.35"})
        expectUpstream("gated", 131, {{"MemoryBudget", budget}, {"BatchSize", "1"}});
}

TEST_P(Scores, AreTheSameThroughoutALargeBatch) {
    const Recorded recorded("odd", 33);
    const auto repeat = [](const Tensor& part) {
        Tensor whole{part.shape, {}};
        whole.shape[0] *= 70;
        for (int copy = 0; copy < 70; copy++)
            whole.values.insert(whole.values.end(), part.values.begin(), part.values.end());
        return whole;
    };
    const auto generator = create(getSeededModel("odd"), getSeededEmbedding(33), {{"BatchSize", "210"}});
    generator->setDropout(0);
    expectClose(generator->computeScore(repeat(recorded.positions), repeat(recorded.rotations), recorded.time),
                {repeat(recorded.scores.first), repeat(recorded.scores.second)});
}

TEST_P(Scores, TurnWithTheFrames) {
    const Recorded recorded("plain", 33);
    const Eigen::Matrix3f turn = Eigen::AngleAxisf(2, Eigen::Vector3f(1, -2, 3).normalized()).toRotationMatrix();
    std::vector<Frame> frames = toFrames(recorded.positions, recorded.rotations, 33);
    for (Frame& frame : frames) {
        view(frame.position) = turn * view(frame.position) + Eigen::Vector3f(1, 2, -3);
        view(frame.rotation) = turn * view(frame.rotation);
    }
    auto expected = recorded.scores;
    Eigen::Map<Eigen::Matrix3Xf> translations(expected.first.values.data(), 3, std::ssize(frames));
    translations = turn * translations;

    const auto generator = create(getSeededModel("plain"), getSeededEmbedding(33));
    generator->setDropout(0);
    const auto [positions, rotations] = toTensors(frames, 33);
    expectClose(generator->computeScore(positions, rotations, recorded.time), expected);
}

TEST_P(Scores, DropOutTheSameElementsEverywhere) {
    for (const char* model : {"plain", "odd"}) {
        const Recorded recorded(model, 33);
        const auto score = [&](Generator& generator, uint64_t seed) {
            return generator.computeScore(recorded.positions, recorded.rotations, recorded.time, seed);
        };
        Generator reference(getSeededModel(model), getSeededEmbedding(33), "Reference");
        const auto generator = create(getSeededModel(model), getSeededEmbedding(33), {{"BatchSize", "2"}});
        EXPECT_EQ(generator->getDropout(), 0.1);
        const uint64_t seed = 0xFEDCBA9876543210;
        expectClose(score(*generator, seed), score(reference, seed));
        EXPECT_GT(getRelativeError(score(*generator, seed).first, score(*generator, seed + 1).first), 0.1);
    }
}

TEST_P(Scores, AreSharedAmongTheListedDevices) {
    if (!hasDevice())
        GTEST_SKIP() << "It has no DeviceIndex.";
    const Recorded recorded("odd", 33);
    Generator::Properties properties = {{"DeviceIndex", "0,0"}, {"BatchSize", "2"}};
    if (GetParam().platform == "OpenCL")
        properties["OpenCLPlatformIndex"] = "0";
    Generator reference(getSeededModel("odd"), getSeededEmbedding(33), "Reference");
    const auto generator = create(getSeededModel("odd"), getSeededEmbedding(33), properties);
    EXPECT_EQ(generator->getProperties().at("DeviceIndex"), "0,0");
    expectClose(generator->computeScore(recorded.positions, recorded.rotations, recorded.time, 1),
                reference.computeScore(recorded.positions, recorded.rotations, recorded.time, 1));
    properties["DeviceIndex"] = "99";
    EXPECT_FAILURE("DeviceIndex", create(getSeededModel("odd"), getSeededEmbedding(33), properties));
    EXPECT_FAILURE("on the device", createDemo(Chignolin, {{"MemoryBudget", "0.0001"}})->sample(1));
}

TEST_P(Scores, RefuseBadInput) {
    const Recorded recorded("odd", 33);
    const auto generator = create(getSeededModel("odd"), getSeededEmbedding(33));
    for (const double time : {0.0, 1.0, -0.5, 1.5, std::nan("")})
        EXPECT_FAILURE("between 0 and 1", generator->computeScore(recorded.positions, recorded.rotations, time));
    EXPECT_FAILURE("(3, 33, 3, 3), not (3, 33, 3)",
                   generator->computeScore(recorded.positions, recorded.positions, 0.5));
    Tensor spoiled = recorded.rotations;
    spoiled.values[9 * 34] += 1;
    EXPECT_FAILURE("residue 1 in sample 1", generator->computeScore(recorded.positions, spoiled, 0.5));
    spoiled.values[0] = std::nanf("");
    EXPECT_FAILURE("NaN", generator->computeScore(recorded.positions, spoiled, 0.5));
    EXPECT_TRUE(generator->computeScore({{0, 33, 3}, {}}, {{0, 33, 3, 3}, {}}, 0.5).first.values.empty());
}

RUN_ON_EACH_PLATFORM(Scores);

TEST(Properties, AreChecked) {
    const auto create = [](const std::string& platform, const Generator::Properties& properties) {
        return Generator(Model("demo"), Embedding::loadDemo(Chignolin), platform, properties).sample(1);
    };
    EXPECT_FAILURE("\"Abacus\" is not available", create("Abacus", {}));
    EXPECT_FAILURE("no property \"Thread\"", create("CPU", {{"Thread", "1"}}));
    EXPECT_FAILURE("Threads must be a whole number", create("CPU", {{"Threads", "0"}}));
    EXPECT_FAILURE("not \"half\"", create("CPU", {{"Precision", "half"}}));
    EXPECT_FAILURE("not \"4GB\"", create("CPU", {{"MemoryBudget", "4GB"}}));
    EXPECT_FAILURE("needs about", create("CPU", {{"MemoryBudget", "0.01"}}));
}

TEST(Properties, DefaultToTheTunedPath) {
    const Generator byDefault(Model("demo"), Embedding::loadDemo(Chignolin));
    const auto works = [](const std::string& name) { return !failsWith("", [&] { checkPlatform(name, {}); }); };
    const bool hasOpenCLGpu = !isEmulated("OpenCL") && works("OpenCL");
    EXPECT_EQ(byDefault.getPlatform().getName(), works("CUDA") ? "CUDA" : hasOpenCLGpu ? "OpenCL" : "CPU");
    EXPECT_EQ(byDefault.getProperties().at("Precision"), "fast");
    const Generator mixed(Model("demo"), Embedding::loadDemo(Chignolin), {{"Precision", "mixed"}, {"Threads", "3"}});
    EXPECT_EQ(mixed.getProperties().at("Precision"), "single");
    EXPECT_EQ(mixed.getProperties().at("Threads"), "3");
}

} // namespace

} // namespace BioEmuPlugin
