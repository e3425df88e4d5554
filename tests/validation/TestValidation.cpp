#include "FaultyPlatform.h"
#include "Support.h"
#include <fstream>
#include <nlohmann/json.hpp>
#include <openmm/Platform.h>

using nlohmann::json;

namespace BioEmuPlugin {

namespace {

std::vector<std::string> warnings;
constexpr float NaN = std::numeric_limits<float>::quiet_NaN();

/** Multiply the scores between two times by a factor, in reduced precision or in both precisions. */
void scaleScores(float factor, bool isFloat32Wrong, float minTime = 0, float maxTime = 1) {
    faults.corruptScores = [=](const NetworkInput& input, int /*sample*/, bool isFast, std::span<Score> output) {
        if ((isFast || isFloat32Wrong) && input.time > minTime && input.time < maxTime)
            for (Score& score : output)
                for (float& value : score.rotation)
                    value *= factor;
    };
}

class Validation : public testing::Test {
protected:
    void SetUp() override {
        faults = {};
        warnings.clear();
        setWarningHandler([](const std::string& message) { warnings.push_back(message); });
        std::filesystem::remove_all(getCacheDirectory());
    }

    static Generator createGenerator(const std::string& platform = "", const Generator::Properties& properties = {}) {
        return {Model("demo"), Embedding::loadDemo(Chignolin), platform, properties};
    }

    static Generator createBaseline() { return createGenerator("CPU", {{"Precision", "single"}}); }

    /** The platform that follows the faulty one: the CPU, or a real GPU. */
    static std::string getNextPlatform() {
        const std::vector<std::string> names = listDefaultPlatforms();
        return *std::find_if(names.begin() + 1, names.end(), [](const std::string& name) {
            return !isEmulated(name) && !failsWith("", [&] { checkPlatform(name, {}); });
        });
    }
};

TEST_F(Validation, AcceptsACorrectKernel) {
    const Generator generator = createGenerator();
    const json verdicts = json::parse(generator.getValidation());
    ASSERT_EQ(verdicts.size(), 1);
    EXPECT_EQ(verdicts[0]["platform"], "Faulty");
    EXPECT_EQ(verdicts[0]["precision"], "fast");
    EXPECT_EQ(verdicts[0]["errors"], json({{"high noise", 0}, {"middle noise", 0}, {"low noise", 0}}));
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Validation, FallsBackToFloat32ForAnErrorAtAnyNoiseLevel) {
    for (const auto& [level, minTime, maxTime] :
         {std::tuple{"high noise", 0.7F, 1.0F}, {"middle noise", 0.2F, 0.7F}, {"low noise", 0.0F, 0.02F}}) {
        SetUp();
        scaleScores(1.1, false, minTime, maxTime);
        Generator generator = createGenerator();
        const Ensemble ensemble = generator.sample(3, 5);
        EXPECT_EQ(ensemble.getPositions().values, createBaseline().sample(3, 5).getPositions().values);

        const json provenance = json::parse(ensemble.getProvenance());
        EXPECT_EQ(provenance["platform"], "Faulty");
        EXPECT_EQ(provenance["precision"], "single");
        EXPECT_EQ(provenance["settings"]["precision"], "fast");
        EXPECT_EQ(provenance["validation"][0]["errors"][level], 0.1);
        EXPECT_EQ(provenance["validation"][0]["passed"], false);
        EXPECT_EQ(provenance["validation"][1]["passed"], true);
        ASSERT_EQ(warnings.size(), 1);
        EXPECT_TRUE(warnings[0].contains(level) && warnings[0].contains("by 0.1,")) << warnings[0];
    }
}

TEST_F(Validation, FallsBackToTheNextPlatformUnlessOneWasRequested) {
    for (const auto& [factor, problem] : {std::pair{0.9F, "differs from"}, {NaN, "is not finite"}}) {
        SetUp();
        scaleScores(factor, true);
        EXPECT_EQ(createGenerator().getPlatform().getName(), getNextPlatform());
        EXPECT_GE(warnings.size(), 2);
        EXPECT_FAILURE(problem, createGenerator("Faulty"));
        EXPECT_FAILURE(problem, createGenerator("Faulty", {{"Precision", "single"}}));
    }
}

TEST_F(Validation, ReachesEveryDevice) {
    faults.deviceCount = 4;
    faults.corruptScores = [](const NetworkInput& input, int sample, bool /*isFast*/, std::span<Score> output) {
        const size_t samplesPerDevice = (input.frames.size() / output.size() + 3) / 4;
        if (sample / samplesPerDevice == 3)
            std::ranges::fill(output, Score());
    };
    EXPECT_FAILURE("failed validation", createGenerator("Faulty"));
}

TEST_F(Validation, WarnsOnceOfAPlatformThatFailsToInitialize) {
    faults.initializationError = "The device has compute capability 7.0.";
    for (int repeat = 0; repeat < 2; repeat++)
        EXPECT_EQ(createGenerator().getPlatform().getName(), getNextPlatform());
    const auto namesFault = [](const std::string& warning) { return warning.contains(faults.initializationError); };
    EXPECT_EQ(std::ranges::count_if(warnings, namesFault), 1);
    EXPECT_FAILURE(faults.initializationError, createGenerator("Faulty"));
}

TEST_F(Validation, IsCachedByModelEmbeddingDeviceAndKernel) {
    const auto isMeasured = [](const Model& model, const Embedding& embedding, const std::string& precision = "fast") {
        faults.evaluationCount = 0;
        const Generator generator(model, embedding, "Faulty", {{"Precision", precision}});
        return faults.evaluationCount > 0;
    };
    const Model demo("demo");
    const Embedding chignolin = Embedding::loadDemo(Chignolin);
    EXPECT_TRUE(isMeasured(demo, chignolin));
    EXPECT_FALSE(isMeasured(demo, chignolin));
    EXPECT_TRUE(isMeasured(demo, chignolin, "single"));
    EXPECT_TRUE(isMeasured(demo, Embedding::loadDemo(TrpCage)));
    EXPECT_TRUE(isMeasured(getSeededModel("odd"), chignolin));
    faults.driverVersion = "2";
    EXPECT_TRUE(isMeasured(demo, chignolin));

    for (const char* damagedText : {"", "{\"errors\": {}}"}) {
        for (const auto& entry : std::filesystem::directory_iterator(getCacheDirectory() + "/validation"))
            std::ofstream(entry.path()) << damagedText;
        EXPECT_TRUE(isMeasured(demo, chignolin));
    }
}

TEST_F(Validation, CropsALongProtein) {
    Generator generator(getSeededModel("odd"), getSeededEmbedding(131));
    generator.setFilter("none");
    generator.setNumSteps(2);
    EXPECT_EQ(generator.sample(1).getTopology().residues.size(), 131);
    EXPECT_EQ(faults.preparedLengths, std::vector({64, 131}));
}

TEST_F(Validation, DoesNotTakeAnInterruptForAFault) {
    faults.corruptScores = [](const NetworkInput&, int, bool, std::span<Score>) {
        usleep(60'000); // Longer than the interval between polls
        InterruptScope::poll();
    };
    const InterruptScope scope([] {
        if (faults.evaluationCount > 0)
            throw OpenMM::OpenMMException("Interrupted.");
    });
    EXPECT_FAILURE("Interrupted.", createGenerator());
    EXPECT_EQ(faults.evaluationCount, 1);
}

TEST_F(Validation, RecomputesAnOverflowInFloat32) {
    for (const bool isSteered : {false, true}) {
        SetUp();
        Generator generator = createGenerator(), baseline = createBaseline();
        faults.corruptScores = [](const NetworkInput& input, int sample, bool isFast, std::span<Score> output) {
            if (isFast && (input.keys.firstAttempt + sample) % 3 == 1 && input.keys.call % 10 == 7)
                output[2].translation[1] = std::numeric_limits<float>::infinity();
        };
        for (Generator* each : {&generator, &baseline}) {
            each->setSampler("multistep");
            each->setDropout(0.01);
            each->setUsePhysicalPotential(isSteered);
            each->setNumParticles(8);
        }
        const Ensemble ensemble = generator.sample(12, 5), expected = baseline.sample(12, 5);
        EXPECT_EQ(ensemble.getSourceIndices(), expected.getSourceIndices());
        EXPECT_EQ(ensemble.getPositions().values, expected.getPositions().values);
        const json verdicts = json::parse(ensemble.getProvenance())["validation"];
        ASSERT_EQ(verdicts.size(), 2);
        EXPECT_EQ(verdicts[1]["isForOverflow"], true);
        EXPECT_EQ(warnings.size(), 1);
    }
}

TEST_F(Validation, GuardsTheAnalyzer) {
    const Ensemble samples = createBaseline().sample(40, 1);
    const std::vector references = {samples.select({0, 1, 2, 3, 4, 5})};
    for (const char* metric : {"rmsd", "lddt", "contact-distance", "soft-contacts"}) {
        const Tensor expected = EnsembleAnalyzer(references, "CPU").compute(samples, metric);
        SetUp();
        EXPECT_EQ(EnsembleAnalyzer(references, "Faulty").compute(samples, metric).values, expected.values);
        for (const float offset : {0.01F, NaN}) {
            faults.corruptMetric = [=](float& value) { value += offset; };
            EnsembleAnalyzer analyzer(references);
            EXPECT_EQ(analyzer.getPlatformName(), "Faulty");
            EXPECT_LT(getRelativeError(analyzer.compute(samples, metric), expected), 1e-5);
            EXPECT_EQ(analyzer.getPlatformName(), getNextPlatform());
            EXPECT_EQ(json::parse(analyzer.getValidation())[0]["passed"], false);
            EXPECT_FAILURE("failed validation", EnsembleAnalyzer(references, "Faulty").compute(samples, metric));
        }
    }
}

} // namespace

} // namespace BioEmuPlugin
