#pragma once

#include "bioemu/Ensemble.h"
#include <functional>

namespace BioEmuPlugin {

/** What one MD run did. Frames count from the run's start. */
struct RunHistory {
    /** The reference nearest to the first frame, and the metric's value there. */
    int nearestAtStart = 0;
    double valueAtStart = 0;
    /** The references within whose threshold the run starts. */
    std::vector<int> startsIn;
    /** For each reference, the first hit that is not discarded, or -1. */
    std::vector<int> firstHits;
};

/**
 * How well an ensemble reaches some references. A hit is a frame whose value is at a threshold or better, and a
 * reference is covered when hits carry at least 0.1% of the ensemble's weight.
 */
class Coverage {
public:
    /**
     * @param values            (frames, references)
     * @param referenceWeights  each reference's share in the averages, on any scale
     * @param discard           for each of the ensemble's runs, the number of frames at its start that do not count
     */
    Coverage(Tensor values, bool higherIsBetter, const Ensemble& ensemble, std::vector<double> referenceWeights,
             std::vector<int> discard = {});
    /** The rule, for the weight of the hits and of all frames. */
    static bool isCovered(double hitWeight, double totalWeight);

    const Tensor& getValues() const;
    /** The number of frames that count: those with weight that are not discarded. */
    int getNumFrames() const;
    /** The covered fraction of the references. */
    double at(double threshold) const;
    /** For each reference, the strictest threshold at which it is covered. */
    const std::vector<double>& getCriticalThresholds() const;
    /** For each reference, the number of hits, and their share of the weight. */
    std::vector<int> countHits(double threshold) const;
    std::vector<double> getHitFractions(double threshold) const;
    /**
     * The ends of a 95% interval for the coverage of the distribution that the frames were drawn from. The lower end
     * counts the references that are shown to be covered, and the upper end omits those that are shown not to be. So
     * it is (0, 1) if the frames support no conclusion.
     *
     * @param blockSize  blocks of this many MD frames count as independent; by default the correlation is measured
     */
    std::vector<double> getInterval(double threshold, int blockSize = 0) const;
    /** at(), but counting for each reference only the runs that did not start within it. */
    double getDiscovered(double threshold) const;
    std::vector<RunHistory> getRunHistories(double threshold) const;
    /** The share of the weight in frames that hit at least `least` references. With 1, it is the precision. */
    double getPrecision(double threshold, int least = 1) const;
    /** The mean over the references of the mean value of the best k frames, or of as much weight. */
    double getRecall(int k = 1) const;
    /** For each reference, the index of the best frame. */
    std::vector<int> getClosestFrames() const;
    /** The estimators of the bioemu-benchmarks package: the chance of a hit, and the best value, in some draws. */
    double getChanceOfHit(double threshold, int draws = 1000) const;
    double getExpectedBest(int draws = 1000) const;

private:
    /** The value, with the sign that makes lower better. */
    float getDistance(size_t frame, size_t reference) const;
    bool isHit(size_t frame, size_t reference, double threshold) const;
    /** The best frames that count, in order, until they have some weight. */
    std::vector<int> rankFrames(int reference, double weight) const;
    double average(const std::function<double(int)>& valueOfReference) const;
    Tensor values;
    int numReferences;
    float sign;
    std::vector<double> weights, referenceWeights, criticalThresholds;
    double totalWeight = 0;
    /** The first frame of each run, and then the number of frames. It is empty if the frames have no order. */
    std::vector<int> runBounds;
    std::vector<int> ancestors, counted;
};

} // namespace BioEmuPlugin
