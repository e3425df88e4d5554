#pragma once

#include "packing/PackingGraph.h"

namespace BioEmuPlugin {

/** Each candidate's probability, by loopy belief propagation (Yanover and Weiss, NIPS 2002). */
class Beliefs {
public:
    explicit Beliefs(const PackingGraph& graph);
    Eigen::VectorXf ofNode(size_t node) const;
    Eigen::MatrixXf ofEdge(size_t edge) const;

private:
    struct Link {
        Eigen::MatrixXf factors;
        Eigen::ArrayXf toFirst, toSecond;
    };
    const PackingGraph& graph;
    /** A product of many messages would underflow a float. */
    std::vector<Eigen::ArrayXd> products;
    std::vector<Link> links;
};

/** One candidate for each node: those most likely to be right in chi1 and chi2, as far as they do not collide. */
std::vector<int> chooseCandidates(const PackingModel& model, std::span<const PackingResidue> residues,
                                  const PackingGraph& graph);

} // namespace BioEmuPlugin
