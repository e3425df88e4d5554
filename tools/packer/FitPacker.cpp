// Fits the side-chain packer's table to crystal structures.
//
// Usage: fit-packer CRYSTALS OUTPUT.json [--validate]. With --validate every eighth chain is left out and scored.
//
// The energy is a conditional random field over rotamers. Adam raises the likelihood of the crystals' rotamers, whose
// gradient is the difference between what was seen and what the packer's own beliefs expect.

#include "RotamerClusters.h"
#include "bioemu/Runtime.h"
#include "packing/RotamerSearch.h"
#include "runtime/Error.h"
#include "runtime/Random.h"
#include "runtime/Workers.h"
#include "structure/AminoAcids.h"
#include <iostream>
#include <numeric>

using namespace BioEmuPlugin;
using Eigen::MatrixXf, Eigen::VectorXf;

namespace {

constexpr int NumEpochs = 12, ChainsPerStep = 4;
constexpr float LearningRate = 0.012;
// The weights of the priors, as in a Gaussian's 1 / variance.
constexpr float NetworkPrior = 25, PairPrior = 2;
constexpr int NumKnots = PairEnergy::NumKnots;

/** Where the fit starts, and what it keeps where the crystals say nothing: a wall at the distance of contact. */
MatrixXf createWalls() {
    using enum AtomKind;
    const auto isPolar = [](AtomKind kind) { return kind < Alpha || (kind >= CarboxylO && kind < Thiol); };
    MatrixXf values(NumKnots, NumAtomKinds * NumAtomKinds);
    for (int index = 0; index < values.cols(); index++) {
        const auto first = static_cast<AtomKind>(index / NumAtomKinds), second = AtomKind(index % NumAtomKinds);
        const float contact = (isPolar(first) && isPolar(second)   ? 0.265F
                               : isPolar(first) || isPolar(second) ? 0.31F
                                                                   : 0.335F) -
                              (first == BackboneH || second == BackboneH ? 0.08F : 0);
        for (int place = 0; place < NumKnots; place++)
            values(place, index) = 60 * std::max(0.0F, contact - (place == 0 ? 0 : PairEnergy::Knots.at(place - 1)));
    }
    return values;
}

MatrixXf drawNormals(Eigen::Index rows, Eigen::Index columns, uint32_t layer, float scale) {
    MatrixXf values(rows, columns);
    for (int i = 0; i < values.size(); i++)
        values(i) = scale * RandomStream{.layer = layer}.getNormals(i)[0];
    return values;
}

/** The fitted numbers, in one vector. With `store` they go from it into the model instead. */
VectorXf exchange(PackingModel& model, const VectorXf* store = nullptr) {
    std::vector<float> all;
    const auto visit = [&](auto& matrix) {
        if (store != nullptr)
            matrix.reshaped() = store->segment(std::ssize(all), matrix.size());
        all.insert(all.end(), matrix.data(), matrix.data() + matrix.size());
    };
    visit(model.pairValues);
    visit(model.inputWeights);
    for (Rotamers& rotamers : model.rotamers) {
        visit(rotamers.weights);
        visit(rotamers.hiddenBias);
    }
    return Eigen::Map<VectorXf>(all.data(), std::ssize(all));
}

/** Add the gradient by the hinges' factors, given that by each entry of a table of energies. */
void differentiatePairs(const PackingGraph::Node& node, std::span<const Site> sites, const MatrixXf& table,
                        MatrixXf& hinges) {
    using Lanes = Eigen::Array<float, AtomLanes::Count, 1>;
    MatrixXf padded = MatrixXf::Zero(node.lanes.back().first + AtomLanes::Count, table.cols());
    padded.topRows(table.rows()) = table;
    for (const AtomLanes& atom : node.lanes) {
        for (const Site& site : sites) {
            const Lanes weights = padded.col(site.column).segment<AtomLanes::Count>(atom.first);
            const float reach = atom.radius + PairEnergy::Cutoff;
            if ((site.position - atom.center).squaredNorm() > reach * reach || weights.abs().maxCoeff() < 1e-4)
                continue;
            Lanes squares = Lanes::Zero();
            for (int axis = 0; axis < 3; axis++)
                squares += (Lanes(atom.coordinates.at(axis).data()) - site.position[axis]).square();
            const float nearest = squares.minCoeff();
            for (int k = NumKnots - 1; k >= 0 && nearest < PairEnergy::Knots.at(k) * PairEnergy::Knots.at(k); k--)
                hinges(k, PairEnergy::getIndex(atom.kind, site.kind)) +=
                    (weights * (PairEnergy::Knots.at(k) * PairEnergy::Knots.at(k) - squares).max(0)).sum();
        }
    }
}

/** The gradient of a chain's negative log-likelihood, in the order of exchange(). */
VectorXf differentiate(const PackingModel& model, const PairEnergy& energy, std::span<const PackingResidue> residues,
                       PackingModel gradient) {
    const PackingGraph graph = buildPackingGraph(model, energy, residues);
    const Beliefs beliefs(graph);
    MatrixXf hinges = gradient.pairValues;
    std::vector<Eigen::Index> seen;
    for (size_t i = 0; i < residues.size(); i++) {
        const PackingGraph::Node& node = graph.nodes[i];
        seen.push_back(std::ranges::find(node.rotamers, residues[i].required) - node.rotamers.begin());
        if (node.lanes.empty())
            continue;
        VectorXf surprise = -beliefs.ofNode(i);
        surprise[seen[i]] += 1;
        differentiatePairs(node, node.surroundings, surprise, hinges);
        Rotamers& own = gradient.rotamers.at(residues[i].type);
        own.weights(node.rotamers, Eigen::placeholders::all) += surprise * node.hidden.transpose();
        const VectorXf byHidden =
            (model.rotamers.at(residues[i].type).weights(node.rotamers, Eigen::placeholders::all).transpose() *
             surprise)
                .cwiseProduct(node.hidden.cwiseSign())
                .head(PackingModel::NumHidden);
        own.hiddenBias += byHidden;
        gradient.inputWeights += byHidden * node.features.transpose();
    }
    for (size_t index = 0; index < graph.edges.size(); index++) {
        const PackingGraph::Edge& edge = graph.edges[index];
        if (residues[edge.first].partner == edge.second)
            continue;
        MatrixXf surprise = -beliefs.ofEdge(index);
        surprise(seen[edge.first], seen[edge.second]) += 1;
        differentiatePairs(graph.nodes[edge.first], graph.nodes[edge.second].sites, surprise, hinges);
    }
    for (int index = 0; index < hinges.cols(); index++)
        gradient.pairValues.col(index) =
            hinges.col(index) + hinges.col(index % NumAtomKinds * NumAtomKinds + index / NumAtomKinds);
    gradient.pairValues = PairEnergy::getConversion().transpose() * gradient.pairValues;
    return exchange(gradient);
}

/** The residues, each with the rotamer that the crystal has. One whose atoms are missing counts as alanine. */
std::vector<PackingResidue> label(const PackingModel& model, const Crystal& crystal) {
    std::vector<PackingResidue> residues = crystal.residues;
    for (size_t i = 0; i < residues.size(); i++) {
        const Rotamers& rotamers = model.rotamers.at(residues[i].type);
        if (rotamers.getCount() > 1 && crystal.sideChains[i].size() == 0)
            residues[i].type = findAminoAcid('A');
        else if (rotamers.getCount() > 1)
            residues[i].required =
                findNearestRotamer(rotamers.chis, measureChis(residues[i].type, crystal.sideChains[i]));
    }
    return residues;
}

void validate(const PackingModel& model, std::span<const Crystal> crystals) {
    Eigen::Array2d right = Eigen::Array2d::Zero(), all = right;
    const PairEnergy energy(model.pairValues);
    for (const Crystal& crystal : crystals) {
        const PackingGraph graph = buildPackingGraph(model, energy, crystal.residues);
        const std::vector<int> chosen = chooseCandidates(model, crystal.residues, graph);
        for (size_t i = 0; i < chosen.size(); i++) {
            if (crystal.sideChains[i].size() == 0)
                continue;
            const int type = crystal.residues[i].type;
            const VectorXf chis = measureChis(type, crystal.sideChains[i]);
            bool isRight = true;
            for (int chi = 0; chi < std::min<int>(2, chis.size()); chi++) {
                const float built = model.rotamers.at(type).chis(chi, graph.nodes[i].rotamers[chosen[i]]);
                isRight = isRight && getAngleDistance(built, chis[chi]) < 40 * Degree;
                right[chi] += isRight ? 1 : 0;
                all[chi]++;
            }
        }
    }
    std::cout << formatText("chi1 {:.2f}%, chi1+2 {:.2f}%\n", 100 * right[0] / all[0], 100 * right[1] / all[1]);
}

PackingModel fit(std::span<const Crystal> crystals, std::span<const Crystal> validation) {
    Workers workers(getAvailableCores());
    PackingModel model{{}, drawNormals(PackingModel::NumHidden, PackingModel::NumFeatures, 20, 0.15), createWalls()};
    workers.parallelFor(model.rotamers.size(), [&](int type, int /*worker*/) {
        Rotamers& rotamers = model.rotamers.at(type) = findRotamers(type, crystals);
        rotamers.weights.setZero(rotamers.getCount(), PackingModel::NumHidden + 1);
        rotamers.hiddenBias = drawNormals(PackingModel::NumHidden, 1, type, 0.1);
    });
    std::vector<std::vector<PackingResidue>> chains;
    for (const Crystal& crystal : crystals)
        for (const PackingResidue& residue : chains.emplace_back(label(model, crystal)))
            if (residue.required >= 0)
                model.rotamers.at(residue.type).weights(residue.required, PackingModel::NumHidden)++;
    for (Rotamers& rotamers : model.rotamers) {
        auto own = rotamers.weights.col(PackingModel::NumHidden).array();
        own = -((own + 1) / (own.mean() + 1)).log().eval();
    }

    VectorXf values = exchange(model), center = values, prior = VectorXf::Constant(values.size(), NetworkPrior);
    center.segment(model.pairValues.size(), model.inputWeights.size()).setZero();
    prior.head(model.pairValues.size()).setConstant(PairPrior);
    Eigen::ArrayXf mean = Eigen::ArrayXf::Zero(values.size()), square = mean;
    PackingModel zeros = model;
    const VectorXf nothing = mean;
    exchange(zeros, &nothing);
    const int stepsPerEpoch = static_cast<int>(chains.size()) / ChainsPerStep;
    for (int epoch = 0, step = 1; epoch < NumEpochs; epoch++) {
        std::vector<uint32_t> order(chains.size());
        std::ranges::iota(order, 0);
        std::ranges::sort(order, {}, [&](uint32_t index) { return Philox::generate({index}, epoch); });
        for (int batch = 0; batch < stepsPerEpoch; batch++, step++) {
            const PairEnergy energy(model.pairValues);
            MatrixXf gradients(values.size(), ChainsPerStep);
            workers.parallelFor(ChainsPerStep, [&](int i, int /*worker*/) {
                gradients.col(i) = differentiate(model, energy, chains[order[batch * ChainsPerStep + i]], zeros);
            });
            const Eigen::ArrayXf gradient =
                gradients.rowwise().sum() + prior.cwiseProduct(values - center) / stepsPerEpoch;
            mean += (gradient - mean) / std::min(step, 10);
            square += (gradient.square() - square) / std::min(step, 300);
            const float rate = LearningRate * (1 - static_cast<float>(step) / (NumEpochs * stepsPerEpoch));
            values.array() -= rate * mean / (square.sqrt() + 1e-3F);
            exchange(model, &values);
        }
        std::cout << "Epoch " << epoch + 1 << '\n' << std::flush;
        if (!validation.empty())
            validate(model, validation);
    }
    return model;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc < 3)
        fail("Usage: fit-packer CRYSTALS OUTPUT.json [--validate]");
    std::vector<Crystal> fitting, validation;
    for (Crystal& crystal : readFittingChains(argv[1]))
        (argc > 3 && (fitting.size() + validation.size()) % 8 == 0 ? validation : fitting)
            .push_back(std::move(crystal));
    std::cout << "Fitting to " << fitting.size() << " chains\n";
    fit(fitting, validation).save(argv[2]);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
