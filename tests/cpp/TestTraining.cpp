#include "Support.h"
#include "io/Checkpoint.h"
#include "io/Files.h"
#include "io/Npy.h"
#include "network/ModelData.h"
#include "structure/Backbone.h"
#include "structure/FrameMath.h"
#include "training/Igso3.h"
#include "training/Noising.h"
#include <Eigen/Geometry>

namespace BioEmuPlugin {

namespace {

TEST(Igso3, HasUpstreamsScore) {
    const std::vector<float> rows = readNpy(getData("igso3.npy")).values;
    ASSERT_EQ(rows.size(), 900);
    for (size_t i = 0; i < rows.size(); i += 3) // In units of a typical score, since upstream's series is float32.
        EXPECT_NEAR(Igso3(rows[i]).getScore(rows[i + 1]) * rows[i], rows[i + 2] * rows[i], 5e-3) << rows[i];
    EXPECT_EQ(Igso3(0.02).getScore(0), 0);
}

TEST(Igso3, HasTheMomentsOfDiffusion) {
    constexpr int count = 20000;
    for (const double sigma : {0.02, 0.3, 1.0, 2.33}) {
        const Igso3 turns(sigma);
        double loss = 0;
        for (int i = 0; i < count; i++)
            loss += 2 * (1 - std::cos(turns.getQuantile((i + 0.5) / count))) / count;
        // The mean of a rotation's trace decays as exp(-sigma^2).
        EXPECT_NEAR(loss / (3 * -std::expm1(-sigma * sigma)), 1, 1e-3) << sigma;
    }
}

TEST(Noising, GivesTargetsThatLeadBackToTheStructure) {
    const Ensemble sample = Generator(Model("demo"), Embedding::loadDemo(TrpCage), "CPU").sample(1, 1);
    TrainingProtein protein(Embedding::loadDemo(TrpCage));
    protein.addStructures(sample);
    std::vector<Frame> clean;
    for (const std::optional<Frame>& frame : protein.getData().drawStructure({}))
        clean.push_back(frame.value_or(Frame()));
    Backbone rebuilt = buildBackbone(TrpCage, clean);
    const Eigen::Matrix3Xf atoms = Eigen::Matrix3Xf::Map(sample.getPositions().values.data(), 3, rebuilt.atoms.cols());
    rebuilt.atoms.colwise() += (atoms - rebuilt.atoms).rowwise().mean().eval();
    EXPECT_LT((rebuilt.atoms - atoms).cwiseAbs().maxCoeff(), 1e-5);

    Noising noising(Model("demo").getData().config.diffusion, 1);
    const NoisyBatch batch = noising.draw(protein.getData(), {7}, 10);
    const std::vector<Frame> noisy = toFrames(batch.positions, batch.rotations, 20);
    for (size_t row = 0; row < noisy.size(); row++) {
        const float time = batch.times[row / 20];
        const Eigen::Vector3f pull(&batch.targets.values[6 * row]), turn(&batch.targets.values[6 * row + 3]);
        const Eigen::Vector3f back =
            view(noisy[row].position) + noising.getPositions().getSigma(time) * view(noisy[row].rotation) * pull;
        EXPECT_LT((back - noising.getPositions().getAlpha(time) * view(clean[row % 20].position)).norm(), 1e-5);
        const Eigen::AngleAxisf noise(view(clean[row % 20].rotation).transpose() * view(noisy[row].rotation));
        const double score = Igso3(noising.getRotations().getSigma(time)).getScore(noise.angle());
        EXPECT_LT((turn - score / noising.getRotations().getScoreScale(time) * noise.axis()).norm(), 2e-3) << time;
    }
}

TEST(Checkpoints, AreReadAsTheyWereWritten) {
    const TemporaryFolder folder;
    const StateDict written = {{"empty", {{0}, {}}}, {"scalar", {{}, {2.5}}}, {"table", {{2, 3}, {1, 2, 3, 4, 5, 6}}}};
    writeStateDict(folder / "a.ckpt", written);
    const StateDict read = parseCheckpoint(readFile(folder / "a.ckpt", 10000), "a.ckpt");
    ASSERT_EQ(read.size(), written.size());
    for (const auto& [name, tensor] : written) {
        EXPECT_EQ(read.at(name).shape, tensor.shape);
        EXPECT_EQ(read.at(name).values, tensor.values);
    }
}

TEST(ReferenceTrainer, LowersTheLossWithNoPython) {
    const TemporaryFolder folder;
    const std::string config = Model::getFolder("demo") + "/config.yaml";
    Trainer::writeUntrained(config, 1, folder / "start.ckpt");
    TrainingProtein protein(Embedding::loadDemo(Chignolin));
    protein.addStructures(Generator(Model("demo"), Embedding::loadDemo(Chignolin), "CPU").sample(4, 1));
    const auto trainer = Trainer::create(Model(folder / "start.ckpt", config), {});
    const auto getLoss = [&] {
        trainer->collectLosses();
        trainer->validate(protein, 0);
        return trainer->collectLosses().translation;
    };
    // Centred noise has a variance of 1 - 1 / L, and an untrained network explains none of it.
    EXPECT_NEAR(getLoss(), 0.9, 0.15);
    for (int step = 0; step < 40; step++) {
        trainer->addStructures(protein, 0, 1);
        trainer->step(2e-3);
    }
    EXPECT_LT(getLoss(), 0.6);
}

} // namespace

} // namespace BioEmuPlugin
