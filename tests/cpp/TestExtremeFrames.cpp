// Property tests: every analysis of extreme but finite frames returns a consistent result or throws OpenMMException.

#include "Support.h"
#include "structure/FrameSources.h"
#include <Eigen/Core>
#include <cfloat>
#include <numeric>
#include <random>

namespace BioEmuPlugin {

namespace {

constexpr int FrameCount = 12, CaseCount = 150;

/** Samples of the demo model in which residues 3 and 17 are cysteines. */
const Ensemble& getSamples() {
    static const Ensemble samples = [] {
        const Ensemble original = Generator(Model("demo"), Embedding::loadDemo(TrpCage), "CPU").sample(FrameCount, 1);
        Topology topology = original.getTopology();
        topology.residues[2].name = topology.residues[16].name = "CYS";
        return Ensemble(topology, original.getPositions());
    }();
    return samples;
}

void distortFrame(Eigen::Map<Eigen::Matrix3Xf> frame, std::mt19937& random) {
    // Half of them are within MaxCoordinate, and so reach the kernels.
    constexpr std::array magnitudes = {0.0F, 1e-42F, 1e-20F, 1e-6F, 1e2F,  1e4F,  3e5F,
                                       2e6F, 1e10F,  1e18F,  1e19F, 1e20F, 1e30F, FLT_MAX};
    const float magnitude = magnitudes.at(random() % magnitudes.size());
    const auto atom = static_cast<Eigen::Index>(random() % frame.cols());
    std::uniform_real_distribution<float> uniform(-1, 1);
    switch (random() % 7) {
    case 0:
        frame *= magnitude;
        break;
    case 1:
        frame.array() += magnitude;
        break;
    case 2:
        frame.setConstant(magnitude);
        break;
    case 3:
        frame.col(atom).setConstant(-magnitude);
        break;
    case 4:
        frame.rightCols(atom).row(0).array() += magnitude;
        break;
    case 5: // Collinear
        frame.bottomRows<2>().setZero();
        frame *= std::max(1.0F, magnitude);
        break;
    default:
        for (float& coordinate : frame.reshaped())
            coordinate = magnitude * uniform(random);
    }
    frame = frame.cwiseMin(FLT_MAX).cwiseMax(-FLT_MAX);
}

/** One, two or all frames are distorted. The ensemble may also have runs and extreme weights. */
Ensemble createExtremeEnsemble(uint32_t seed) {
    std::mt19937 random(seed);
    Tensor positions = getSamples().getPositions();
    const int64_t atomCount = positions.shape[1];
    const int distortedCount = std::array{1, 1, 2, FrameCount}.at(random() % 4);
    const auto first = static_cast<int64_t>(random() % FrameCount);
    for (int i = 0; i < distortedCount; i++)
        distortFrame({&positions.values[3 * atomCount * ((first + i) % FrameCount)], 3, atomCount}, random);
    Ensemble ensemble(getSamples().getTopology(), std::move(positions));
    if (random() % 2 == 0)
        ensemble.setRuns({0, 5}, {1, 1});
    if (random() % 3 == 0) {
        std::vector<double> weights(FrameCount, 1);
        for (double& weight : std::span(weights).subspan(1))
            weight = std::array{0.0, 1e-300, 1.0, 1e300}.at(random() % 4);
        ensemble.setWeights(weights);
    }
    return ensemble;
}

bool isBounded(const Ensemble& ensemble) {
    return hasBoundedCoordinates(ensemble.getPositions().values);
}

bool isFinite(const Tensor& tensor) {
    return std::ranges::all_of(tensor.values, [](float value) { return std::isfinite(value); });
}

/** Run `analyze` on each case. Refusals are allowed, but some cases must succeed for the test to cover anything. */
void checkEachCase(const std::function<void(const Ensemble&)>& analyze, int caseCount = CaseCount) {
    int successCount = 0;
    for (int seed = 0; seed < caseCount; seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        try {
            analyze(createExtremeEnsemble(seed));
            successCount++;
        } catch (const OpenMM::OpenMMException& error) {
            EXPECT_STRNE(error.what(), "");
        }
    }
    EXPECT_GT(successCount, caseCount / 10);
}

void checkClusters(const Clusters& clusters, int count) {
    ASSERT_EQ(std::ssize(clusters.centers), count);
    EXPECT_NEAR(std::reduce(clusters.weights.begin(), clusters.weights.end()), 1, 1e-9);
    for (int label = 0; label < count; label++)
        EXPECT_EQ(clusters.labels.at(clusters.centers[label]), label);
    EXPECT_TRUE(std::ranges::all_of(clusters.distances, [](double distance) { return std::isfinite(distance); }));
}

} // namespace

TEST(ExtremeFrames, AreRefusedByIndexBeyondTheCoordinateLimit) {
    Tensor positions = getSamples().getPositions();
    positions.values.back() = 2 * MaxCoordinate;
    const Ensemble ensemble(getSamples().getTopology(), positions);
    EXPECT_FAILURE("Frame 11 ", findClusters(ensemble, 3));
    EXPECT_FAILURE("Frame 11 ", EnsembleAnalyzer({getSamples()}).compute(ensemble, "rmsd"));
    EXPECT_FAILURE("Frame 11 ", addSideChains(ensemble));
    EXPECT_EQ(std::ssize(findValidFrames(ensemble)), FrameCount - 1);
}

TEST(ExtremeFrames, Clustering) {
    for (const char* method : {"medoids", "k-centers"}) {
        for (const int count : {1, 3}) {
            checkEachCase([&](const Ensemble& frames) { checkClusters(findClusters(frames, count, method), count); });
            checkEachCase([&](const Ensemble& frames) {
                Tensor features = frames.getPositions();
                features.shape = {FrameCount, 3 * features.shape[1]};
                checkClusters(findFeatureClusters(frames, features, count, method), count);
            });
        }
    }
}

class ExtremeFrameMetrics : public OnEachPlatform {};

TEST_P(ExtremeFrameMetrics, AreFinite) {
    EnsembleAnalyzer analyzer({getSamples()}, GetParam().platform);
    for (const char* metric : {"rmsd", "tm-score", "lddt", "contact-distance", "dssp", "native-contacts",
                               "soft-contacts", "mean-distance", "paper-tm-score"}) {
        SCOPED_TRACE(metric);
        const auto computeMetric = [&](const Ensemble& frames) {
            for (const auto& [region, fitRegion] : {std::pair{"all", ""}, {"3-17", "1-10"}}) {
                analyzer.setRegion(region, fitRegion);
                analyzer.setReferences({getSamples().select({0})});
                EXPECT_TRUE(isFinite(analyzer.compute(frames, metric)));
                analyzer.setReferences({frames.select({0, 1, 2})});
                EXPECT_TRUE(isFinite(analyzer.compute(frames, metric)));
            }
        };
        checkEachCase(computeMetric, GetParam().platform == "CPU" ? CaseCount : CaseCount / 5);
    }
}

INSTANTIATE_TEST_SUITE_P(, ExtremeFrameMetrics,
                         testing::Values(Configuration{"Reference", "single"}, Configuration{"CPU", "single"}),
                         testing::PrintToStringParamName());

TEST(ExtremeFrames, CoverageAndStability) {
    EnsembleAnalyzer analyzer({getSamples().select({0})});
    checkEachCase([&](const Ensemble& frames) {
        const Coverage coverage = analyzer.computeCoverage(frames, "rmsd");
        EXPECT_TRUE(coverage.at(0.3) == 0 || coverage.at(0.3) == 1);
        EXPECT_EQ(coverage.getInterval(0.3).size(), 2);
        EXPECT_TRUE(std::isfinite(coverage.getRecall(1)));
        Tensor contacts = analyzer.compute(frames, "soft-contacts");
        contacts.shape = {FrameCount};
        const Stability stability = Stability::compute(contacts, frames, 300);
        EXPECT_GE(stability.numFolded + stability.numUnfolded, 1);
    });
}

TEST(ExtremeFrames, Comparison) {
    const auto checkComparison = [](const EnsembleComparison& comparison) {
        for (const EnsembleSummary& summary : comparison.summaries)
            EXPECT_TRUE(isFinite(summary.radii) && isFinite(summary.rmsf) && isFinite(summary.projection));
    };
    constexpr int caseCount = 20; // A comparison draws millions of points.
    checkEachCase([&](const Ensemble& frames) { checkComparison(EnsembleComparison::compute(getSamples(), {frames})); },
                  caseCount);
    checkEachCase(
        [&](const Ensemble& frames) {
            checkComparison(EnsembleComparison::compute(frames, {getSamples()}, frames.getRunStarts().empty() ? 0 : 1));
        },
        caseCount);
}

TEST(ExtremeFrames, FilterAndSecondaryStructure) {
    checkEachCase([](const Ensemble& frames) {
        const std::vector<int> validFrames = findValidFrames(frames);
        EXPECT_TRUE(isBounded(frames.select(validFrames)));
        const Ensemble rounded(frames.getTopology(),
                               preserveFilterVerdicts(frames.getTopology(), frames.getPositions(), 1e-3));
        EXPECT_EQ(findValidFrames(rounded), validFrames);
        for (int frame = 0; frame < FrameCount; frame++)
            EXPECT_EQ(assignSecondaryStructure(frames, frame).size(), TrpCage.size());
    });
}

TEST(ExtremeFrames, SideChainsAndDisulfides) {
    checkEachCase([](const Ensemble& frames) { EXPECT_EQ(addSideChains(frames).getNumFrames(), FrameCount); });
    checkEachCase([](const Ensemble& frames) {
        EXPECT_LE(findDisulfides(frames).size(), 1);
        const IndexPairs disulfides = {{2, 16}};
        const Ensemble bondable = frames.select(findBondableFrames(frames, disulfides));
        EXPECT_EQ(addSideChains(bondable, disulfides).getNumFrames(), bondable.getNumFrames());
    });
}

TEST(ExtremeFrames, UnwrappingAndDiameter) {
    checkEachCase([](const Ensemble& frames) {
        for (const float width : {0.0F, 3.0F, 1e20F}) {
            Tensor boxes{{FrameCount, 3, 3}, {}};
            for (int frame = 0; frame < FrameCount; frame++)
                boxes.values.append_range(std::array{width, 0.0F, 0.0F, 0.0F, width, 0.0F, 1.0F, 1.0F, width});
            const Tensor positions = frames.getPositions();
            EXPECT_EQ(makeWhole(frames.getTopology(), positions, boxes).shape, positions.shape);
        }
        EXPECT_TRUE(std::isfinite(findDiameter(frames)));
    });
}

} // namespace BioEmuPlugin
