#pragma once

#include "bioemu/Ensemble.h"

namespace BioEmuPlugin {

/** An ensemble's frames in groups, the heaviest first. */
struct Clusters {
    /** The frame that stands for each group, and the group's share of the weight. */
    std::vector<int> centers;
    std::vector<double> weights;
    /** Each frame's group, which is that of the nearest centre, and its distance from that centre. */
    std::vector<int> labels;
    std::vector<double> distances;
};

/** The most groups that can be asked for. */
constexpr int MaxClusters = 4000;

/**
 * Group frames by RMSD, in memory that grows by only a few numbers for each frame.
 *
 * @param method  "medoids" keeps the weighted sum of the distances low, so centres are typical frames. They are found
 *                among a few thousand frames, drawn by weight. "k-centers" keeps the largest distance low, so centres
 *                tend to be outliers.
 * @param region, atoms  as EnsembleAnalyzer takes them
 */
Clusters findClusters(const Ensemble& ensemble, int count, const std::string& method = "medoids",
                      const std::string& region = "all", const std::string& atoms = "ca");

/** The same by Euclidean distance between features, of shape (frames, features). */
Clusters findFeatureClusters(const Ensemble& ensemble, const Tensor& features, int count,
                             const std::string& method = "medoids");

/** The centres, each with the weight of its cluster. Centres from one run of MD or one ancestor share an ancestor. */
Ensemble selectClusterCenters(const Ensemble& ensemble, const Clusters& clusters);

} // namespace BioEmuPlugin
