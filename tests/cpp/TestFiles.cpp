#include "Support.h"
#include "io/Checkpoint.h"
#include "io/Files.h"
#include "network/ModelConfig.h"
#include <openmm/serialization/XmlSerializer.h>
#include <random>

namespace BioEmuPlugin {

namespace {

std::string readCheckpoint(const std::string& name) {
    return readFile(getData("checkpoints/" + name + ".ckpt"), MaxCheckpointBytes);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

TEST(Checkpoints, AreReadHoweverTheyWereSaved) {
    for (const char* name : {"dict", "ordered", "parameters", "legacy", "protocol3", "protocol4", "protocol5",
                             "float16", "bfloat16", "float64", "no-checksums", "cuda"}) {
        SCOPED_TRACE(name);
        const StateDict tensors = parseCheckpoint(readCheckpoint(name), name);
        ASSERT_EQ(tensors.size(), 6);
        EXPECT_EQ(tensors.at("matrix").values, (std::vector<float>{-3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8}));
        EXPECT_EQ(tensors.at("transposed").shape, (std::vector<int64_t>{4, 3}));
        EXPECT_EQ(tensors.at("transposed").values, (std::vector<float>{-3, 1, 5, -2, 2, 6, -1, 3, 7, 0, 4, 8}));
        EXPECT_EQ(tensors.at("slice").values, (std::vector<float>{1, 3, 5, 7}));
        EXPECT_EQ(tensors.at("expanded").values, std::vector<float>(70000, -2));
        EXPECT_EQ(tensors.at("scalar").values, std::vector<float>{2.5});
        EXPECT_TRUE(tensors.at("empty").values.empty());
    }
}

TEST(Checkpoints, ThatAreForeignOrCutShortAreRefused) {
    EXPECT_FAILURE("not a plain state dict", parseCheckpoint(readCheckpoint("wrapped"), "x"));
    EXPECT_FAILURE("Cannot read the checkpoint x", parseCheckpoint(readCheckpoint("module"), "x"));
    EXPECT_FAILURE("not a file that torch.save wrote", parseCheckpoint("<html>", "x"));
    EXPECT_FAILURE("Git LFS", parseCheckpoint("version https://git-lfs.github.com/spec/v1\n", "x"));
    for (const char* name : {"ordered", "legacy"}) {
        const std::string bytes = readCheckpoint(name);
        for (size_t size = 0; size < bytes.size(); size += 7)
            EXPECT_FAILURE("Cannot read the checkpoint", parseCheckpoint(bytes.substr(0, size), "x"));
    }
}

TEST(Checkpoints, ThatClaimFarMoreThanTheyStoreAreRefused) {
    // The expanded tensor's size of 70,000 becomes a billion.
    const std::string bytes = replaced(readCheckpoint("legacy"), {"J\x70\x11\x01\x00", 5}, {"J\x00\xCA\x9A\x3B", 5});
    EXPECT_FAILURE("far more than it stores", parseCheckpoint(bytes, "x"));
}

TEST(Checkpoints, WithADamagedByteAreRefusedOrReadTheSame) {
    const std::string bytes = readCheckpoint("ordered");
    const std::vector<float> expected = parseCheckpoint(bytes, "x").at("matrix").values;
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the test should repeat
    int refused = 0;
    for (int trial = 0; trial < 500; trial++) {
        std::string damaged = bytes;
        damaged[random() % bytes.size()] = static_cast<char>(random());
        if (failsWith("checkpoint", [&] { EXPECT_EQ(parseCheckpoint(damaged, "x").at("matrix").values, expected); }))
            refused++;
    }
    EXPECT_GT(refused, 100);
}

TEST(Models, AreCheckedAgainstTheirConfiguration) {
    const TemporaryFolder folder;
    const std::string checkpoint = Model::getFolder("demo") + "/checkpoint.ckpt";
    const std::string config = readFile(Model::getFolder("demo") + "/config.yaml", 10000);
    const auto load = [&](const std::string& text) { return Model(checkpoint, folder.write("config.yaml", text)); };
    EXPECT_EQ(load("\xEF\xBB\xBF# A comment\r\n" + config).getHash(), Model("demo").getHash());
    EXPECT_NE(load(replaced(config, "sigma_max: 2.33", "sigma_max: 2.3")).getHash(), Model("demo").getHash());
    EXPECT_FAILURE("it lacks", load(replaced(config, "num_layers: 4", "num_layers: 5")));
    EXPECT_FAILURE("it also has", load(replaced(config, "num_layers: 4", "num_layers: 3")));
    EXPECT_FAILURE("must have the shape", load(replaced(config, "dim_pair: 32", "dim_pair: 16")));
    EXPECT_FAILURE("num_layer on line", load(replaced(config, "num_layers", "num_layer")));
    EXPECT_FAILURE("no section score_model", load(""));
    EXPECT_FAILURE("neither a folder nor one of", Model("bioemu-v9"));
}

TEST(Embeddings, AreChecked) {
    const Tensor single{{2, 384}, std::vector<float>(768, 1)};
    Tensor pair{{2, 2, 128}, std::vector<float>(512, 2)};
    const TemporaryFolder folder;
    const Embedding embedding("ga", single, pair);
    embedding.save(folder / "cache");
    EXPECT_EQ(Embedding::loadFromFolder("GA", folder / "cache").getHash(), embedding.getHash());
    EXPECT_FAILURE("no embedding of this sequence", Embedding::loadFromFolder("GG", folder / "cache"));
    EXPECT_FAILURE("(3, 384), not (2, 384)", Embedding("GAA", single, pair));
    pair.values[100] = std::nanf("");
    EXPECT_FAILURE("NaN", Embedding("GA", single, pair));
}

TEST(Xml, RestoresAGeneratorThatSamplesTheSame) {
    Generator generator(getSeededModel("odd"), getSeededEmbedding(7), "CPU", {{"Precision", "single"}});
    generator.setSampler("heun");
    generator.setNumSteps(5);
    generator.setDropout(0.3);
    generator.setFilter("none");
    generator.setResidueLabels(std::vector<Residue>(7, {"", "<12>", "B", "&"}));
    std::stringstream xml;
    OpenMM::XmlSerializer::serialize(&generator, "Generator", xml);
    const auto restore = [](const std::string& text) {
        std::istringstream stream(text);
        return std::unique_ptr<Generator>(OpenMM::XmlSerializer::deserialize<Generator>(stream));
    };
    const auto copy = restore(xml.str());
    EXPECT_EQ(copy->sample(2, 1).getPositions().values, generator.sample(2, 1).getPositions().values);
    EXPECT_EQ(copy->getTopology().residues[6].id, "<12>");
    EXPECT_FAILURE("model that this Generator refers to has changed",
                   restore(replaced(xml.str(), generator.getModel().getHash(), "0")));
    EXPECT_FAILURE("format 2", restore(replaced(xml.str(), "version=\"1\"", "version=\"2\"")));
}

} // namespace

} // namespace BioEmuPlugin
