#include "bioemu/Coverage.h"
#include "analysis/FrameBlocks.h"
#include "analysis/MeanEstimator.h"
#include "io/Tensors.h"
#include "runtime/Error.h"
#include <algorithm>
#include <numeric>

namespace BioEmuPlugin {

namespace {

// Less a margin for the rounding of sums of weights, which is far below one frame in a billion.
constexpr double CoveringShare = 0.001 * (1 - 1e-10);

void checkThreshold(double threshold) {
    if (!(threshold >= 0))
        fail("A threshold must be 0 or more, not {}.", threshold);
}

struct Hypothesis {
    double pValue, weight;
};

/**
 * A 97.5% lower bound on the weighted share of `hypotheses` that are false. By Simes's inequality, the true ones with a
 * p-value up to p weigh less than p / 0.025 times all true ones, simultaneously for every p. See Goeman and Solari,
 * Stat. Sci. 26, 584 (2011).
 */
double boundFalseShare(std::vector<Hypothesis> hypotheses) {
    std::ranges::sort(hypotheses, {}, &Hypothesis::pValue);
    const auto [lightest, heaviest] = std::ranges::minmax(hypotheses, {}, &Hypothesis::weight);
    double totalWeight = 0;
    for (const Hypothesis& hypothesis : hypotheses)
        totalWeight += hypothesis.weight;
    // Each bound leaves less weight to the true hypotheses, which tightens the next one. Every iterate is valid.
    double falseWeight = 0;
    for (int iteration = 0; iteration < 100; iteration++) {
        const double maxTrueWeight = std::max(0.0, totalWeight - falseWeight);
        double rejectedWeight = 0;
        for (const auto [pValue, weight] : hypotheses) {
            if (pValue >= TailProbability)
                break;
            rejectedWeight += weight;
            const double maxErrorWeight = maxTrueWeight * pValue / TailProbability;
            const double maxErrorCount = std::floor(maxErrorWeight / lightest.weight);
            falseWeight =
                std::max(falseWeight, rejectedWeight - std::min(maxErrorWeight, maxErrorCount * heaviest.weight));
        }
    }
    return std::min(1.0, falseWeight / totalWeight);
}

} // namespace

Coverage::Coverage(Tensor values, bool higherIsBetter, const Ensemble& ensemble, std::vector<double> referenceWeights,
                   std::vector<int> discard)
    : values(std::move(values)), numReferences(static_cast<int>(referenceWeights.size())),
      sign(higherIsBetter ? -1 : 1), weights(ensemble.getWeights()), referenceWeights(std::move(referenceWeights)),
      runBounds(getRunBounds(ensemble)), ancestors(ensemble.getSteering().ancestors) {
    checkTensor(this->values, {ensemble.getNumFrames(), numReferences}, "The values");
    if (!discard.empty() && discard.size() + 1 != runBounds.size())
        fail("Frames can be discarded only from the start of each run of MD, and the ensemble has {}.",
             ensemble.getRunStarts().size());
    for (size_t run = 0; run < discard.size(); run++)
        std::fill_n(&weights[runBounds[run]], std::clamp(discard[run], 0, runBounds[run + 1] - runBounds[run]), 0);
    for (int frame = 0; frame < std::ssize(weights); frame++)
        if (weights[frame] > 0)
            counted.push_back(frame);
    if (counted.empty())
        fail("No frames are left after those that are discarded.");
    // Equal weights become exactly 1, so that their sums are counts.
    const double largest = std::ranges::max(weights);
    for (double& weight : weights)
        totalWeight += weight /= largest;
    for (int reference = 0; reference < numReferences; reference++)
        criticalThresholds.push_back(sign *
                                     getDistance(rankFrames(reference, CoveringShare * totalWeight).back(), reference));
}

bool Coverage::isCovered(double hitWeight, double totalWeight) {
    return hitWeight > 0 && hitWeight >= CoveringShare * totalWeight;
}

float Coverage::getDistance(size_t frame, size_t reference) const {
    return sign * values.values[frame * numReferences + reference];
}

bool Coverage::isHit(size_t frame, size_t reference, double threshold) const {
    return getDistance(frame, reference) <= sign * static_cast<float>(threshold);
}

std::vector<int> Coverage::rankFrames(int reference, double weight) const {
    std::vector<int> order = counted;
    const auto key = [&](int frame) { return std::pair(getDistance(frame, reference), frame); };
    ptrdiff_t taken = 0;
    for (ptrdiff_t sorted = 0; taken < std::ssize(order) && weight > 0; taken++) {
        if (taken == sorted) {
            sorted = std::min(std::ssize(order), 2 * sorted + 1 + static_cast<ptrdiff_t>(weight));
            std::ranges::partial_sort(order.begin() + taken, order.begin() + sorted, order.end(), {}, key);
        }
        weight -= weights[order[taken]];
    }
    order.resize(taken);
    return order;
}

double Coverage::average(const std::function<double(int)>& valueOfReference) const {
    double sum = 0, total = 0;
    for (int reference = 0; reference < numReferences; reference++) {
        sum += referenceWeights[reference] * valueOfReference(reference);
        total += referenceWeights[reference];
    }
    return sum / total;
}

const Tensor& Coverage::getValues() const {
    return values;
}

int Coverage::getNumFrames() const {
    return static_cast<int>(counted.size());
}

double Coverage::at(double threshold) const {
    checkThreshold(threshold);
    return average([&](int reference) {
        return sign * criticalThresholds[reference] <= sign * static_cast<float>(threshold) ? 1 : 0;
    });
}

const std::vector<double>& Coverage::getCriticalThresholds() const {
    return criticalThresholds;
}

std::vector<int> Coverage::countHits(double threshold) const {
    checkThreshold(threshold);
    std::vector<int> hits(numReferences);
    for (const int frame : counted)
        for (int reference = 0; reference < numReferences; reference++)
            hits[reference] += isHit(frame, reference, threshold) ? 1 : 0;
    return hits;
}

std::vector<double> Coverage::getHitFractions(double threshold) const {
    checkThreshold(threshold);
    std::vector<double> fractions(numReferences);
    for (const int frame : counted)
        for (int reference = 0; reference < numReferences; reference++)
            fractions[reference] += isHit(frame, reference, threshold) ? weights[frame] : 0;
    for (double& fraction : fractions)
        fraction /= totalWeight;
    return fractions;
}

std::vector<double> Coverage::getInterval(double threshold, int blockSize) const {
    checkThreshold(threshold);
    const MeanEstimator estimator(weights, runBounds, ancestors, blockSize);
    std::vector<Hypothesis> uncovered, covered;
    for (int reference = 0; reference < numReferences; reference++) {
        if (referenceWeights[reference] == 0)
            continue;
        const MeanEstimate estimate =
            estimator.estimateMean([&](int frame) { return isHit(frame, reference, threshold) ? 1 : 0; });
        const Proportion hits = estimator.toProportion(estimate);
        uncovered.push_back({hits.computePValue(CoveringShare), referenceWeights[reference]});
        covered.push_back({hits.getComplement().computePValue(1 - CoveringShare), referenceWeights[reference]});
    }
    if (covered.empty())
        fail("Every reference has a weight of 0.");
    // The estimate is between the bounds, except for the rounding of sums of weights.
    const double estimate = at(threshold);
    return {std::min(estimate, boundFalseShare(uncovered)), std::max(estimate, 1 - boundFalseShare(covered))};
}

std::vector<RunHistory> Coverage::getRunHistories(double threshold) const {
    checkThreshold(threshold);
    std::vector<RunHistory> histories;
    for (size_t run = 0; run + 1 < runBounds.size(); run++) {
        const int start = runBounds[run];
        RunHistory& history = histories.emplace_back(RunHistory{0, 0, {}, std::vector(numReferences, -1)});
        for (int reference = 0; reference < numReferences; reference++) {
            if (getDistance(start, reference) < getDistance(start, history.nearestAtStart))
                history.nearestAtStart = reference;
            if (isHit(start, reference, threshold))
                history.startsIn.push_back(reference);
        }
        history.valueAtStart = sign * getDistance(start, history.nearestAtStart);
        for (int frame = runBounds[run + 1] - 1; frame >= start; frame--)
            for (int reference = 0; reference < numReferences && weights[frame] > 0; reference++)
                if (isHit(frame, reference, threshold))
                    history.firstHits[reference] = frame - start;
    }
    return histories;
}

double Coverage::getDiscovered(double threshold) const {
    if (runBounds.empty())
        return at(threshold);
    checkThreshold(threshold);
    std::vector<double> hits(numReferences);
    for (const int frame : counted) {
        const int start = *(std::ranges::upper_bound(runBounds, frame) - 1);
        for (int reference = 0; reference < numReferences; reference++)
            hits[reference] +=
                isHit(frame, reference, threshold) && !isHit(start, reference, threshold) ? weights[frame] : 0;
    }
    return average([&](int reference) { return isCovered(hits[reference], totalWeight) ? 1 : 0; });
}

double Coverage::getPrecision(double threshold, int least) const {
    checkThreshold(threshold);
    double sum = 0;
    for (const int frame : counted) {
        int hits = 0;
        for (int reference = 0; reference < numReferences; reference++)
            hits += isHit(frame, reference, threshold) ? 1 : 0;
        sum += hits >= least ? weights[frame] : 0;
    }
    return sum / totalWeight;
}

double Coverage::getRecall(int k) const {
    if (k < 1 || k > getNumFrames())
        fail("The number of best frames must be from 1 to {}, not {}.", getNumFrames(), k);
    const double wanted = totalWeight / getNumFrames() * k;
    return average([&](int reference) {
        double sum = 0, left = wanted;
        for (const int frame : rankFrames(reference, wanted)) {
            sum += std::min(left, weights[frame]) * sign * getDistance(frame, reference);
            left -= weights[frame];
        }
        return sum / wanted;
    });
}

std::vector<int> Coverage::getClosestFrames() const {
    std::vector<int> closest(numReferences, counted[0]);
    for (const int frame : counted)
        for (int reference = 0; reference < numReferences; reference++)
            if (getDistance(frame, reference) < getDistance(closest[reference], reference))
                closest[reference] = frame;
    return closest;
}

double Coverage::getChanceOfHit(double threshold, int draws) const {
    const std::vector<double> fractions = getHitFractions(threshold);
    return average([&](int reference) { return 1 - std::pow(1 - fractions[reference], draws); });
}

double Coverage::getExpectedBest(int draws) const {
    return average([&](int reference) {
        double sum = 0, worse = 1;
        for (const int frame : rankFrames(reference, 2 * totalWeight)) {
            const double rest = std::max(0.0, worse - weights[frame] / totalWeight);
            sum += (std::pow(worse, draws) - std::pow(rest, draws)) * sign * getDistance(frame, reference);
            worse = rest;
        }
        return sum;
    });
}

} // namespace BioEmuPlugin
