#include "packing/RotamerSearch.h"

namespace BioEmuPlugin {

namespace {

constexpr int MostSweeps = 12;
// In kT. Past this an energy only means "never", and its factor would be a slow denormal number.
constexpr float HighestEnergy = 20;

/** A node's probabilities as they would be without one message. */
void leaveOut(const Eigen::ArrayXd& product, const Eigen::ArrayXf& message, auto& rest) {
    rest = ((product * (1 / product.maxCoeff())).max(1e-15).cast<float>() / message).matrix();
}

/** The cost of each candidate: low if it, and others with about its chi1 and chi2, are probable. */
Eigen::VectorXf getCosts(const Rotamers& rotamers, const std::vector<int>& candidates,
                         const Eigen::VectorXf& probabilities) {
    constexpr float tolerance = 35 * Degree, ownShare = 0.4;
    if (candidates.size() == 1)
        return Eigen::VectorXf::Zero(1);
    const Eigen::ArrayXf first = rotamers.chis.row(0)(candidates),
                         second = rotamers.chis.row(rotamers.chis.rows() > 1 ? 1 : 0)(candidates);
    Eigen::ArrayXf ofFirst = Eigen::ArrayXf::Zero(first.size()), ofBoth = ofFirst;
    const auto isNear = [](float difference) {
        return std::abs(std::abs(difference) - 180 * Degree) > 180 * Degree - tolerance ? 1.0F : 0.0F;
    };
    for (int j = 0; j < first.size(); j++) {
        for (int i = 0; i < first.size(); i++) {
            const float share = isNear(first[i] - first[j]) * probabilities[j];
            ofFirst[i] += share;
            ofBoth[i] += share * isNear(second[i] - second[j]);
        }
    }
    return -ofFirst.log() - ofBoth.log() - ownShare * probabilities.array().log();
}

} // namespace

Beliefs::Beliefs(const PackingGraph& graph) : graph(graph) {
    constexpr float leastMessage = 1e-6, damping = 0.2, tolerance = 0.02;
    for (const PackingGraph::Node& node : graph.nodes)
        products.emplace_back(
            (node.energies.minCoeff() - node.energies.array()).max(-HighestEnergy).exp().cast<double>());
    links.reserve(graph.edges.size());
    for (const PackingGraph::Edge& edge : graph.edges)
        links.push_back({(edge.energies.minCoeff() - edge.energies.array()).max(-HighestEnergy).exp(),
                         Eigen::ArrayXf::Ones(edge.energies.rows()), Eigen::ArrayXf::Ones(edge.energies.cols())});
    // How far each node's messages have moved in all, and had when each link last passed them on.
    std::vector<float> moved(products.size(), 1);
    std::vector<std::array<float, 2>> passed(links.size());
    Eigen::Matrix<float, Eigen::Dynamic, 1, 0, PackingGraph::MostCandidates> rest, update;
    for (int sweep = 0; sweep < MostSweeps; sweep++) {
        for (size_t index = 0; index < links.size(); index++) {
            Link& link = links[index];
            const auto send = [&](int from, int to, const auto& factors, const Eigen::ArrayXf& back,
                                  Eigen::ArrayXf& message, float& seen) {
                if (moved[from] < seen + tolerance)
                    return;
                leaveOut(products[from], back, rest);
                update.noalias() = factors * rest;
                update = (update / update.maxCoeff()).cwiseMax(leastMessage);
                if (sweep > 0)
                    update += damping * (message.matrix() - update);
                products[to] *= (update.array() / message).cast<double>();
                const float change = (update.array() - message).abs().maxCoeff();
                moved[to] += change;
                seen = moved[from] - (sweep > 0 ? damping * change : 0);
                message = update;
            };
            const PackingGraph::Edge& edge = graph.edges[index];
            send(edge.second, edge.first, link.factors, link.toSecond, link.toFirst, passed[index][0]);
            send(edge.first, edge.second, link.factors.transpose(), link.toFirst, link.toSecond, passed[index][1]);
        }
    }
}

Eigen::VectorXf Beliefs::ofNode(size_t node) const {
    return (products[node] / products[node].sum()).max(1e-20).cast<float>();
}

Eigen::MatrixXf Beliefs::ofEdge(size_t edge) const {
    Eigen::VectorXf first, second;
    leaveOut(products[graph.edges[edge].first], links[edge].toFirst, first);
    leaveOut(products[graph.edges[edge].second], links[edge].toSecond, second);
    const Eigen::MatrixXf joint = first.asDiagonal() * links[edge].factors * second.asDiagonal();
    return joint / joint.sum();
}

std::vector<int> chooseCandidates(const PackingModel& model, std::span<const PackingResidue> residues,
                                  const PackingGraph& graph) {
    // In kT. The probabilities already allow for what is less than a collision.
    constexpr float collision = 0.5, weight = 1.5;
    const Beliefs beliefs(graph);
    std::vector<Eigen::VectorXf> costs;
    std::vector<int> chosen(residues.size());
    std::vector<std::vector<const PackingGraph::Edge*>> edges(residues.size());
    for (size_t i = 0; i < residues.size(); i++) {
        costs.push_back(getCosts(model.rotamers.at(residues[i].type), graph.nodes[i].rotamers, beliefs.ofNode(i)));
        costs[i].minCoeff(&chosen[i]);
    }
    for (const PackingGraph::Edge& edge : graph.edges) {
        edges[edge.first].push_back(&edge);
        edges[edge.second].push_back(&edge);
    }
    for (int sweep = 0, changes = 1; sweep < MostSweeps && changes > 0; sweep++) {
        changes = 0;
        for (int i = 0; i < std::ssize(chosen); i++) {
            Eigen::ArrayXf total = costs[i];
            for (const PackingGraph::Edge* edge : edges[i]) {
                if (edge->first == i)
                    total += weight * edge->energies.col(chosen[edge->second]).array().max(collision);
                else
                    total += weight * edge->energies.row(chosen[edge->first]).array().max(collision).transpose();
            }
            const int before = chosen[i];
            total.minCoeff(&chosen[i]);
            changes += chosen[i] == before ? 0 : 1;
        }
    }
    return chosen;
}

} // namespace BioEmuPlugin
