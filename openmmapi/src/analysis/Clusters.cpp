#include "bioemu/Clusters.h"
#include "bioemu/EnsembleAnalyzer.h"
#include "bioemu/Runtime.h"
#include "io/Tensors.h"
#include "runtime/Error.h"
#include "runtime/Random.h"
#include "structure/Dependence.h"
#include <Eigen/Core>
#include <numeric>

namespace BioEmuPlugin {

namespace {

using Frames = std::vector<int>;
/** The distances of frames, or of all if there are none, from centres: a column for each frame. */
using Measure = std::function<Tensor(const Frames& frames, const Frames& centers)>;
using Table = Eigen::Map<const Eigen::MatrixXf>;

Table asTable(const Tensor& distances) {
    return {distances.values.data(), distances.shape[1], distances.shape[0]};
}

Frames listRange(int first, int count) {
    Frames frames(count);
    std::ranges::iota(frames, first);
    return frames;
}

struct Sample {
    Frames frames;
    std::vector<double> weights;
};

/**
 * Priority sampling (Duffield, Lund and Thorup, J. ACM 54, 32, 2007): distinct frames, whose new weights are unbiased.
 * A frame of weight zero is never drawn.
 */
Sample draw(const std::vector<double>& weights, size_t size) {
    std::vector<std::pair<double, int>> priorities;
    for (uint32_t i = 0; i < weights.size(); i++)
        if (weights[i] > 0)
            priorities.emplace_back(weights[i] * 0x1p32 / (Philox::generate({i}, 0)[0] + 1.0), i);
    std::ranges::sort(priorities, std::greater());
    const double threshold = priorities.size() > size ? priorities[size].first : 0;
    priorities.resize(std::min(size, priorities.size()));
    std::ranges::sort(priorities, {}, &std::pair<double, int>::second);
    Sample sample;
    for (const auto& [priority, frame] : priorities) {
        sample.frames.push_back(frame);
        sample.weights.push_back(std::max(threshold, weights[frame]));
    }
    return sample;
}

/** FasterPAM (Schubert and Rousseeuw, Inf. Syst. 101, 101804, 2021), with weights. */
Frames findMedoids(const Measure& measure, const Sample& sample, int count) {
    constexpr int mostRounds = 20;
    const Tensor values = measure(sample.frames, sample.frames);
    const Table distances = asTable(values);
    const auto size = static_cast<int>(sample.frames.size());
    Frames medoids(count);
    for (int i = 0; i < count; i++)
        medoids[i] = static_cast<int>((2 * i + 1L) * size / (2 * count));
    struct Neighbors {
        int nearest = -1, second = -1;
        float toNearest, toSecond;
        void consider(int medoid, float distance) {
            if (distance < toNearest)
                *this = {medoid, nearest, distance, toNearest};
            else if (distance < toSecond)
                *this = {nearest, medoid, toNearest, distance};
        }
    };
    // Every frame has a nearest medoid only if all distances are below this.
    const float far = 2 * distances.maxCoeff() + 1e-30F;
    if (!distances.allFinite() || !std::isfinite(far))
        fail("A distance between two frames is NaN or infinite, so they cannot be clustered.");
    std::vector<Neighbors> neighbors(size);
    Eigen::VectorXd losses(count); // What the loss of each medoid would cost
    double cost = 0;
    const auto update = [&](int changed) {
        losses.setZero();
        cost = 0;
        for (int i = 0; i < size; i++) {
            Neighbors& own = neighbors[i];
            if (changed < 0 || own.nearest == changed || own.second == changed) {
                own = {-1, -1, far, far};
                for (int medoid = 0; medoid < count; medoid++)
                    own.consider(medoid, distances(medoids[medoid], i));
            } else {
                own.consider(changed, distances(i, medoids[changed]));
            }
            losses[own.nearest] += sample.weights[i] * (double{own.toSecond} - own.toNearest);
            cost += sample.weights[i] * own.toNearest;
        }
    };
    update(-1);
    for (int step = 0, lastSwap = 0; step < lastSwap + size && step < mostRounds * size; step++) {
        InterruptScope::poll();
        const int candidate = step % size;
        Eigen::VectorXd changes = losses;
        double shared = 0;
        for (int i = 0; i < size; i++) {
            const Neighbors& own = neighbors[i];
            if (const float distance = distances(i, candidate); distance < own.toSecond) {
                shared += sample.weights[i] * std::min(0.0F, distance - own.toNearest);
                changes[own.nearest] += sample.weights[i] * (std::max<double>(distance, own.toNearest) - own.toSecond);
            }
        }
        // The second bound keeps one distant outlier from suppressing every swap.
        const double minGain = std::min(1e-7 * far, 1e-4 * cost + 1e-12 * far);
        if (int best = 0; changes.minCoeff(&best) + shared < -minGain && std::ranges::count(medoids, candidate) == 0) {
            medoids[best] = candidate;
            update(best);
            lastSwap = step;
        }
    }
    for (int& medoid : medoids)
        medoid = sample.frames[medoid];
    return medoids;
}

/** Give each frame to one of the centres from `first` on, if that is nearer than its own. */
void assign(const Measure& measure, int first, Clusters& clusters) {
    const Frames centers(clusters.centers.begin() + first, clusters.centers.end());
    const auto numFrames = static_cast<int>(clusters.labels.size());
    const int blockSize = (1 << 23) / static_cast<int>(centers.size());
    for (int start = 0; start < numFrames; start += blockSize) {
        const Tensor values = measure(
            numFrames <= blockSize ? Frames() : listRange(start, std::min(blockSize, numFrames - start)), centers);
        const Table distances = asTable(values);
        for (int i = 0, nearest = 0; i < distances.cols(); i++) {
            if (const float distance = distances.col(i).minCoeff(&nearest); distance < clusters.distances[start + i]) {
                clusters.labels[start + i] = first + nearest;
                clusters.distances[start + i] = distance;
            }
        }
    }
    // Even among equal frames, a centre belongs to its own group.
    for (int label = first; label < std::ssize(clusters.centers); label++) {
        clusters.labels[clusters.centers[label]] = label;
        clusters.distances[clusters.centers[label]] = 0;
    }
}

/** Gonzalez, Theor. Comput. Sci. 38, 293 (1985) */
void addFarthest(const Measure& measure, const std::vector<double>& weights, int count, Clusters& clusters) {
    for (int label = 1; label < count; label++) {
        const auto rank = [&](int frame) {
            return weights[frame] == 0 || clusters.centers[clusters.labels[frame]] == frame ? -1
                                                                                            : clusters.distances[frame];
        };
        clusters.centers.push_back(std::ranges::max(listRange(0, static_cast<int>(weights.size())), {}, rank));
        assign(measure, label, clusters);
    }
}

Clusters cluster(const Measure& measure, const std::vector<double>& weights, int count, const std::string& method) {
    if (method != "medoids" && method != "k-centers")
        fail("There is no method \"{}\"; the choices are medoids and k-centers.", method);
    if (count < 1 || count > MaxClusters)
        fail("The number of frames to select must be from 1 to {}, not {}.", MaxClusters, count);
    if (const auto usable = std::ssize(weights) - std::ranges::count(weights, 0.0); count > usable)
        fail("Cannot select {} frames of {}{}.", count, usable,
             usable < std::ssize(weights) ? " that have weight" : "");
    const bool isMedoids = method == "medoids";
    Clusters clusters{
        isMedoids ? findMedoids(measure, draw(weights, std::clamp(20 * count, 3000, 2 * MaxClusters)), count)
                  : findMedoids(measure, draw(weights, 500), 1),
        std::vector<double>(count), Frames(weights.size()), std::vector<double>(weights.size(), INFINITY)};
    assign(measure, 0, clusters);
    if (!isMedoids)
        addFarthest(measure, weights, count, clusters);
    for (size_t i = 0; i < weights.size(); i++)
        clusters.weights[clusters.labels[i]] += weights[i];

    Frames order = listRange(0, count), ranks(count);
    std::ranges::stable_sort(order, std::greater(), [&](int label) { return clusters.weights[label]; });
    Clusters sorted{{}, {}, std::move(clusters.labels), std::move(clusters.distances)};
    for (const int label : order) {
        ranks[label] = static_cast<int>(sorted.centers.size());
        sorted.centers.push_back(clusters.centers[label]);
        sorted.weights.push_back(clusters.weights[label]);
    }
    for (int& label : sorted.labels)
        label = ranks[label];
    return sorted;
}

} // namespace

Clusters findClusters(const Ensemble& ensemble, int count, const std::string& method, const std::string& region,
                      const std::string& atoms) {
    if (ensemble.getNumFrames() == 0)
        fail("The ensemble has no frames.");
    EnsembleAnalyzer analyzer({ensemble});
    analyzer.setRegion(region);
    analyzer.setAtoms(atoms);
    const Measure measure = [&](const Frames& frames, const Frames& centers) {
        analyzer.setReferences({ensemble.select(centers)});
        return analyzer.compute(frames.empty() ? ensemble : ensemble.select(frames), "rmsd");
    };
    return cluster(measure, ensemble.getWeights(), count, method);
}

Clusters findFeatureClusters(const Ensemble& ensemble, const Tensor& features, int count, const std::string& method) {
    checkTensor(features,
                {ensemble.getNumFrames(), features.shape.size() == 2 ? std::max<int64_t>(1, features.shape[1]) : 1},
                "The features");
    const Table all = asTable(features);
    const Measure measure = [&](const Frames& some, const Frames& centers) {
        const Frames frames = some.empty() ? listRange(0, ensemble.getNumFrames()) : some;
        // With the centres along the columns, the sum over features runs down whole vectors.
        const Eigen::ArrayXXf targets = all(Eigen::placeholders::all, centers).transpose();
        Tensor result{{std::ssize(frames), std::ssize(centers)}, std::vector<float>(frames.size() * centers.size())};
        for (size_t i = 0; i < frames.size(); i++) {
            InterruptScope::poll();
            Eigen::Map<Eigen::ArrayXf> distances(&result.values[i * centers.size()], targets.rows());
            for (int feature = 0; feature < targets.cols(); feature++)
                distances += (targets.col(feature) - all(feature, frames[i])).square();
            distances = distances.sqrt();
            if (!distances.allFinite())
                fail("The features of frame {} (from 0) are too large to compare.", frames[i]);
        }
        return result;
    };
    return cluster(measure, ensemble.getWeights(), count, method);
}

Ensemble selectClusterCenters(const Ensemble& ensemble, const Clusters& clusters) {
    Ensemble centers = ensemble.select(clusters.centers);
    centers.setWeights(clusters.weights);
    // A centre's time and bias energy do not describe its cluster.
    Dependence dependence = centers.getDependence();
    for (size_t center = 0; center < clusters.centers.size(); center++)
        if (dependence.kinds[dependence.origins[center]] == RunKind)
            dependence.indices[center] = 0;
    std::ranges::replace(dependence.kinds, RunKind, AncestorsKind);
    centers.setDependence(dependence);
    centers.setSteering({centers.getSteering().ancestors, {}});
    return centers;
}

} // namespace BioEmuPlugin
