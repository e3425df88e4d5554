#include "Support.h"
#include "runtime/Random.h"
#include "structure/Frame.h"
#include <Eigen/Geometry>

namespace BioEmuPlugin {

namespace {

using Atoms = Eigen::Map<Eigen::Matrix3Xf>;

/** A few of the demo model's samples, each taken many times with noise, turned, and moved far off. */
Ensemble createFrames(int count, uint32_t seed) {
    static const Ensemble samples = Generator(Model("demo"), Embedding::loadDemo(TrpCage), "CPU").sample(8, 1);
    const int numAtoms = static_cast<int>(samples.getTopology().atoms.size());
    Tensor positions{{count, numAtoms, 3}, std::vector<float>(size_t{3} * count * numAtoms)};
    for (int frame = 0; frame < count; frame++) {
        const RandomStream stream{seed, static_cast<uint32_t>(frame)};
        Atoms atoms(&positions.values[3 * frame * numAtoms], 3, numAtoms);
        atoms = Atoms(samples.getPositions(frame % 8, 1).values.data(), 3, numAtoms);
        for (int atom = 0; atom < numAtoms; atom++)
            atoms.col(atom) += 0.02F * Eigen::Vector3f(stream.getNormals(2 + atom).data());
        atoms = Eigen::Quaternionf(stream.getNormals(0).data()).normalized().toRotationMatrix() * atoms;
        atoms.colwise() += 5 * Eigen::Vector3f(stream.getNormals(1).data());
    }
    return {samples.getTopology(), positions};
}

class Metrics : public OnEachPlatform {};

TEST_P(Metrics, AgreeWithTheirDefinitions) {
    const Ensemble references = createFrames(5, 1), frames = createFrames(301, 2);
    EnsembleAnalyzer analyzer({references, createFrames(1, 3)}, GetParam().platform);
    EnsembleAnalyzer definitions({references, createFrames(1, 3)}, "Reference");
    for (const auto& [region, fit] : {std::pair{"all", ""}, {"3-17", "1-10"}}) {
        analyzer.setRegion(region, fit);
        definitions.setRegion(region, fit);
        for (const char* metric : {"rmsd", "mean-distance", "lddt", "contact-distance", "native-contacts",
                                   "soft-contacts", "paper-tm-score", "dssp"})
            EXPECT_LT(getRelativeError(analyzer.compute(frames, metric), definitions.compute(frames, metric)), 2e-5)
                << metric << " on " << region;
    }
}

TEST_P(Metrics, GiveRmsdExactlyWhereItIsKnown) {
    const Ensemble reference = createFrames(1, 1);
    const Topology& topology = reference.getTopology();
    const int numAtoms = static_cast<int>(topology.atoms.size());
    std::vector<int> alphaCarbons;
    for (int atom = 0; atom < numAtoms; atom++)
        if (topology.atoms[atom].name == "CA")
            alphaCarbons.push_back(atom);
    // Flat and straight molecules have more than one best rotation, and half turns have no scalar part.
    for (const Eigen::Vector3f& squeeze : {Eigen::Vector3f(1, 1, 1), {1, 1, 0}, {1, 0, 0}}) {
        Tensor positions = reference.getPositions();
        Atoms atoms(positions.values.data(), 3, numAtoms);
        atoms = squeeze.asDiagonal() * atoms;
        EnsembleAnalyzer analyzer({Ensemble(topology, positions)}, GetParam().platform);
        analyzer.setAtoms("ca");
        const Eigen::Matrix3Xf chosen = atoms(Eigen::placeholders::all, alphaCarbons);
        const double radius = (chosen.colwise() - chosen.rowwise().mean()).norm() / std::sqrt(chosen.cols());
        for (const float scale : {1.0F, 1.25F}) {
            Tensor moved = positions;
            Atoms(moved.values.data(), 3, numAtoms) = scale * Eigen::Vector3f(-1, 1, -1).asDiagonal() * atoms;
            EXPECT_NEAR(analyzer.compute({topology, moved}, "rmsd").values.at(0), (scale - 1) * radius, 1e-5);
        }
    }
}

TEST_P(Metrics, CountEveryPairAsKeptOnlyInTheReference) {
    EnsembleAnalyzer analyzer({createFrames(1, 1)}, GetParam().platform);
    const std::vector<float> values = analyzer.compute(createFrames(20, 1), "lddt").values;
    EXPECT_EQ(values[0], 1);
    EXPECT_LT(std::ranges::max(std::span(values).subspan(1)), 1);
}

TEST_P(Metrics, CoverSeveralBlocksOfFramesAndOfReferences) {
    if (GetParam().platform == "Reference")
        GTEST_SKIP() << "It has no blocks of its own.";
    const Ensemble frames = createFrames(17000, 2);
    EnsembleAnalyzer analyzer({createFrames(270, 2)}, GetParam().platform), tuned({createFrames(270, 2)}, "CPU");
    analyzer.setAtoms("ca");
    tuned.setAtoms("ca");
    const Tensor values = analyzer.compute(frames, "rmsd");
    EXPECT_LT(getRelativeError(values, tuned.compute(frames, "rmsd")), 2e-5);
    EXPECT_LT(values.values.at(269 * 270 + 269), 1e-5);
}

INSTANTIATE_TEST_SUITE_P(, Metrics,
                         testing::Values(Configuration{"Reference", "single"}, Configuration{"CPU", "single"},
                                         Configuration{"CUDA", "single"}, Configuration{"OpenCL", "single"}),
                         testing::PrintToStringParamName());

} // namespace

} // namespace BioEmuPlugin
