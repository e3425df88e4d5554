#include "Support.h"
#include "packing/RotamerSearch.h"
#include "seeding/Molecule.h"
#include "seeding/SeedChecks.h"
#include <Eigen/Geometry>

namespace BioEmuPlugin {

namespace {

const Ensemble& getSamples() {
    static const Ensemble samples = Generator(Model("demo"), Embedding::loadDemo(TrpCage)).sample(8, 1);
    return samples;
}

TEST(Packing, PairEnergiesPassThroughTheirKnots) {
    const Eigen::MatrixXf values = Eigen::MatrixXf::Random(PairEnergy::NumKnots, NumAtomKinds * NumAtomKinds);
    AtomLanes atom{{}, AtomKind::Amine, 0, Point::Zero(), 1};
    std::ranges::copy(PairEnergy::Knots, atom.coordinates[1].begin() + 1);
    atom.coordinates[1].back() = 0.9;
    Eigen::MatrixXf table = Eigen::MatrixXf::Zero(AtomLanes::Count, 2);
    // More sites than are taken at once
    PairEnergy(values).add(atom, std::vector<Site>(200, {Point::Zero(), AtomKind::Phenol, 1}), table);
    const Eigen::VectorXf expected = values.col(PairEnergy::getIndex(AtomKind::Amine, AtomKind::Phenol));
    EXPECT_LT((table.col(1).head(PairEnergy::NumKnots) / 200 - expected).cwiseAbs().maxCoeff(), 1e-4);
    EXPECT_NEAR(table(PairEnergy::NumKnots, 1) / 200, 0, 1e-4);
    EXPECT_NEAR(table(AtomLanes::Count - 1, 1) / 200, 0, 1e-4);
    EXPECT_TRUE(table.col(0).isZero());
}

TEST(Packing, BeliefsAreExactOnATree) {
    PackingGraph graph{std::vector<PackingGraph::Node>(4), {}};
    for (PackingGraph::Node& node : graph.nodes)
        node.energies = 2 * Eigen::VectorXf::Random(3);
    for (const auto& [first, second] : IndexPairs{{2, 3}, {0, 1}, {2, 1}})
        graph.edges.push_back({first, second, 2 * Eigen::MatrixXf::Random(3, 3)});
    Eigen::MatrixXf expected = Eigen::MatrixXf::Zero(3, 4);
    for (int index = 0; index < 81; index++) {
        const std::array<int, 4> states = {index % 3, index / 3 % 3, index / 9 % 3, index / 27};
        float energy = 0;
        for (int i = 0; i < 4; i++)
            energy += graph.nodes[i].energies[states.at(i)];
        for (const PackingGraph::Edge& edge : graph.edges)
            energy += edge.energies(states.at(edge.first), states.at(edge.second));
        for (int i = 0; i < 4; i++)
            expected(states.at(i), i) += std::exp(-energy);
    }
    const Beliefs beliefs(graph);
    // Messages stop when they move by less than 0.02.
    for (int i = 0; i < 4; i++)
        EXPECT_LT((beliefs.ofNode(i) - expected.col(i) / expected.col(i).sum()).cwiseAbs().maxCoeff(), 0.02);
}

TEST(Packing, IsTheSameOnAnyNumberOfThreads) {
    const Ensemble packed = addSideChains(getSamples(), {}, 1);
    EXPECT_EQ(packed.getTopology().atoms.size(), 154);
    EXPECT_EQ(addSideChains(getSamples(), {}, 3).getPositions().values, packed.getPositions().values);
    EXPECT_FAILURE("residue index 20", addSideChains(getSamples(), {{20, 1}}));
    EXPECT_EQ(findClusters(packed, 3).labels, findClusters(getSamples(), 3).labels);
}

TEST(Seeding, FindsAClash) {
    const Molecule molecule({{{"LIG", "1", "", "A"}}, {{"C1", "C"}, {"C2", "C"}, {"O3", "O"}, {"ZN", "Zn"}}}, {{0, 1}});
    Eigen::Matrix3Xf positions = Eigen::Matrix3Xf::Zero(3, 4);
    positions.row(0) << 0, 0.15, 0.4, 0.6;
    EXPECT_EQ(findStructureDefect(molecule, {}, positions).reason, "");
    positions(0, 2) = 0.36;
    EXPECT_EQ(findStructureDefect(molecule, {}, positions).reason, "C2 of LIG 1 and O3 of LIG 1 clash at 0.21 nm");
}

TEST(Seeding, SolventFillsATriclinicBoxWithoutOverlaps) {
    // A lattice stands in for the liquid.
    Tensor water{{27, 3, 3}, {}};
    for (int i = 0; i < 81; i++)
        for (const int step : {i / 3 % 3, i / 9 % 3, i / 27})
            water.values.push_back(0.31F * step + 0.03F * (i % 3));
    const Tensor box{{3, 3}, {2.4, 0, 0, 0.7, 2.3, 0, -1.1, 1.0, 2.0}}, solute{{2, 3}, {0, 0, 0, 1, 1, 1}};
    const Tensor placed = solvate(solute, box, water, 0.93, 310, 5, 1);
    ASSERT_EQ(placed.shape[0], 935);
    Eigen::Matrix3Xf heavy(3, 317);
    heavy << asPoints(placed)(Eigen::placeholders::all, Eigen::seq(0, 929, 3)), asPoints(placed).rightCols(5),
        asPoints(solute);
    EXPECT_GT(findImageDistance(toTensor(heavy), box, 1), 0.215);
    for (int i = 1; i < heavy.cols(); i++)
        EXPECT_GT((heavy.leftCols(i).colwise() - heavy.col(i)).colwise().norm().minCoeff(), 0.215);
    EXPECT_FAILURE("room for only", solvate(solute, box, water, 0.93, 600, 5, 1));
}

} // namespace

} // namespace BioEmuPlugin
