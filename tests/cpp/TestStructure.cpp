#include "Support.h"
#include "io/Npy.h"
#include "runtime/Random.h"
#include "structure/Backbone.h"
#include "structure/ClosePairs.h"
#include "structure/Filter.h"
#include <Eigen/Geometry>

namespace BioEmuPlugin {

namespace {

TEST(Sequences, AreReadAsPeopleTypeThem) {
    for (const char* text : {"GYDPETGTWG", "gydpetgtwg", " GYDPE TGTWG\n", "GYDPE\r\nTGTWG*\r\n", ">a: b\rGYDPE\rTGTWG",
                             "\xEF\xBB\xBF>chignolin\n;note\nGYDPE\xC2\xA0TGTWG\n\n"})
        EXPECT_EQ(parseSequence(text), Chignolin) << text;
}

TEST(Sequences, AreRefusedWithTheCause) {
    for (const char* text : {"", " \n", ">only a header\n", "*"})
        EXPECT_FAILURE("empty", parseSequence(text));
    EXPECT_FAILURE("\"X\" at position 4", parseSequence("GY DXE"));
    EXPECT_FAILURE("\"*\" at position 3", parseSequence("GY*DE"));
    EXPECT_FAILURE("\"\xC3\xA9\" at position 2", parseSequence("G\xC3\xA9"));
    EXPECT_FAILURE("several chains", parseSequence("GYD:PET"));
    EXPECT_FAILURE("2 FASTA records", parseSequence(">a\nGYD\n>b\nPET"));
    EXPECT_FAILURE("2 FASTA records", parseSequence("GYD\n>b\nPET"));
    EXPECT_FAILURE("UTF-16", parseSequence("\xFF\xFEG"));
    EXPECT_EQ(parseSequence(std::string(MaxSequenceLength, 'A')).size(), MaxSequenceLength);
    EXPECT_FAILURE("limit of 2700", parseSequence(std::string(MaxSequenceLength + 1, 'A')));
    EXPECT_FAILURE("missing.fasta: No such file", readSequence("missing.fasta"));
}

TEST(Backbones, MatchUpstreamForEveryAminoAcid) {
    const Tensor table = readNpy(getData("backbone/frames.npy")), expected = readNpy(getData("backbone/atoms.npy"));
    const std::vector<Frame> frames = toFrames(getColumns(table, 0, 3), getColumns(table, 3, 9), 20);
    const std::string sequence = getSeededEmbedding(33).getSequence().substr(0, 20);
    ASSERT_EQ(std::ssize(Topology::createBackbone(sequence).atoms), expected.shape[1]);
    const Eigen::Map<const Eigen::Matrix3Xf> atoms(expected.values.data(), 3, expected.shape[1]);
    EXPECT_LT((buildBackbone(sequence, std::span(frames).first(20)).atoms - atoms).cwiseAbs().maxCoeff(), 1e-5);
}

TEST(Backbones, AreSuperposedWithoutMirroring) {
    const Eigen::Matrix3Xf reference{{0, 1, 0, 0}, {0, 0, 2, 0}, {0, 0, 0, 3}};
    Eigen::Matrix3Xf moved = (Eigen::AngleAxisf(2, Eigen::Vector3f(0.6, 0, 0.8)).matrix() * reference).array() + 5;
    superpose(moved, reference);
    EXPECT_LT((moved - reference).norm(), 1e-5);
    Eigen::Matrix3Xf mirrored = -reference;
    superpose(mirrored, reference);
    EXPECT_GT((mirrored - reference).norm(), 0.5);
}

/** Two glycines whose peptide bond lies along x, with a given length and omega. */
Backbone createPeptide(float bond, float omegaDegrees, float lean = 0.075F) {
    const float omega = omegaDegrees * std::numbers::pi_v<float> / 180;
    Backbone backbone{Eigen::Matrix3Xf::Zero(3, 8), {0, 4, 8}};
    backbone.atoms.col(1) << -lean, 0.13F, 0;
    backbone.atoms.col(4) << bond, 0, 0;
    backbone.atoms.col(5) << bond + lean, 0.13F * std::cos(omega), 0.13F * std::sin(omega);
    return backbone;
}

std::string judge(const Backbone& backbone, Filter filter) {
    return findDefect(backbone, filter).value_or(Defect{"valid", 0}).reason;
}

TEST(Filters, NameEachDefect) {
    const std::vector<std::tuple<Backbone, std::string, std::string>> cases = {
        {createPeptide(0.133, 180), "valid", "valid"},
        {createPeptide(0.133, 0), "valid", "valid"},
        {createPeptide(0.133, 145), "valid", "valid"},
        {createPeptide(0.133, 135), "valid", "twisted peptide bond"},
        {createPeptide(0.133, 0, 0.06), "valid", "short CA-CA step"},
        {createPeptide(0.08, 180), "valid", "short peptide bond"},
        {createPeptide(0.19, 180), "valid", "long peptide bond"},
        {createPeptide(0.21, 180), "long peptide bond", "long peptide bond"},
        {createPeptide(0.133, 180, 0.12), "long CA-CA step", "long CA-CA step"}};
    for (const auto& [backbone, byDefault, strictly] : cases) {
        EXPECT_EQ(judge(backbone, Filter::None), "valid");
        EXPECT_EQ(judge(backbone, Filter::BioEmu), byDefault);
        EXPECT_EQ(judge(backbone, Filter::Strict), strictly);
    }
    EXPECT_EQ(judge(createPeptide(std::nanf(""), 180), Filter::None), "not finite");
}

TEST(Filters, CountClashesFromThreeResiduesApart) {
    const auto collapsed = [](int length) {
        Backbone backbone{Eigen::Matrix3Xf::Zero(3, 4L * length), {}};
        for (int i = 0; i <= length; i++)
            backbone.starts.push_back(4 * i);
        return backbone;
    };
    EXPECT_EQ(judge(collapsed(3), Filter::BioEmu), "valid");
    EXPECT_EQ(judge(collapsed(4), Filter::BioEmu), "clash");
}

TEST(Ensembles, KeepWeightsAndSourcesThroughASelection) {
    const Topology topology{{{"GLY", "1", "", "A"}}, {{"CA", "C", 0}}};
    Ensemble ensemble(topology, Tensor{{3, 1, 3}, {0, 0, 0, 1, 1, 1, 2, 2, 2}});
    ensemble.setWeights({4, 1, 3});
    ensemble.setSourceIndices({5, 7, 9});
    const Ensemble selection = ensemble.select({2, 0, 1}).select({2, 0});
    EXPECT_EQ(selection.getPositions().values, (std::vector<float>{1, 1, 1, 2, 2, 2}));
    EXPECT_EQ(selection.getWeights(), (std::vector{0.25, 0.75}));
    EXPECT_EQ(selection.getSourceIndices(), (std::vector{7, 9}));
    EXPECT_FAILURE("no frame 3", ensemble.select({3}));
    EXPECT_FAILURE("Cannot read 2 frames", ensemble.getPositions(2, 2));
    EXPECT_FAILURE("not negative", ensemble.setWeights({1, -1, 1}));
    EXPECT_FAILURE("shape", Ensemble(topology, Tensor{{1, 2, 3}, std::vector<float>(6)}));
}

TEST(ClosePairs, AreThoseThatEveryPairWouldGive) {
    for (const int count : {1, 3, 6, 201}) {
        Eigen::Matrix3Xf walk = Eigen::Matrix3Xf::Zero(3, count);
        for (int i = 1; i < count; i++) {
            const Eigen::Vector3f direction(RandomStream{1, static_cast<uint32_t>(i)}.getNormals(0).data());
            walk.col(i) = walk.col(i - 1) + (i == 100 ? 0.9F : 0.38F) * direction.normalized();
        }
        std::set<std::pair<int, int>> expected, found;
        for (int i = 0; i < count; i++)
            for (int j = i + 3; j < count; j++)
                if ((walk.col(i) - walk.col(j)).norm() < 0.8F)
                    expected.emplace(i, j);
        EXPECT_EQ(findClosePair(walk, 0.8F, 3, [&](int i, int j) { return !found.emplace(i, j).second; }), -1);
        EXPECT_EQ(found, expected);
        EXPECT_EQ(findClosePair(walk, 0.8F, 3, [](int, int) { return true; }),
                  expected.empty() ? -1 : expected.begin()->first);
    }
}

} // namespace

} // namespace BioEmuPlugin
