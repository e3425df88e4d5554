#include "steering/Populations.h"
#include <numeric>

using Eigen::ArrayXd;

namespace BioEmuPlugin {

namespace {

// A population is resampled when its effective share falls below this.
constexpr double LeastEffectiveShare = 0.5;

/**
 * The share that goes by the model alone (Hesterberg, Technometrics 37, 185, 1995). A prediction is a mean, so it can
 * lie where no structure does, and a hard wall hides those that are about to cross it.
 */
double getDefensiveShare(const Prediction& prediction) {
    return prediction.isLast ? 0 : 0.15 * std::clamp((prediction.time - 0.05) / 0.25, 0.0, 1.0);
}

ArrayXd normalize(const ArrayXd& logWeights) {
    return (logWeights - sumInLogs(logWeights)).exp();
}

/** Systematic resampling, in a random order, so that the first few attempts are a fair draw of the population. */
std::vector<int> drawParents(const ArrayXd& shares, const RandomKeys& keys, int first) {
    const auto size = static_cast<int>(shares.size());
    const auto draw = [&](int slot) { return keys.getStream(Purpose::Resampling, 0, first + slot, 0).getUniforms(0); };
    std::vector<double> sums(size);
    std::partial_sum(shares.begin(), shares.end(), sums.begin());
    const double offset = draw(0)[1];
    std::vector<int> parents(size);
    for (int slot = 0; slot < size; slot++) {
        parents[slot] =
            static_cast<int>(std::ranges::lower_bound(sums, (slot + offset) / size * sums.back()) - sums.begin());
        std::swap(parents[slot], parents[static_cast<int>(draw(slot)[0] * (slot + 1))]);
    }
    return parents;
}

} // namespace

double sumInLogs(const Eigen::Ref<const ArrayXd>& values) {
    const double largest = values.maxCoeff();
    return std::isinf(largest) ? largest : largest + std::log((values - largest).exp().sum());
}

Populations::Populations(Bias& bias, int numAttempts, int size)
    : bias(bias), size(size), logWeights(ArrayXd::Zero(numAttempts)),
      ancestors(Eigen::ArrayXi::LinSpaced(size, 0, size - 1).replicate(numAttempts / size, 1)) {}

std::vector<int> Populations::select(const Prediction& prediction) {
    const std::vector<Bias::Outlook> outlooks = bias.lookAhead(prediction);
    const double defensive = getDefensiveShare(prediction);
    std::vector<int> parents(outlooks.size());
    std::ranges::iota(parents, 0);
    bool hasChanged = false;
    for (int first = 0; first < std::ssize(outlooks); first += size) {
        auto own = logWeights.segment(first, size);
        const std::span members = std::span(outlooks).subspan(first, size);
        const double least = std::ranges::min(members, {}, &Bias::Outlook::energy).energy;
        if (std::isinf(least))
            continue;
        const ArrayXd excess = ArrayXd::NullaryExpr(
            size, [&](Eigen::Index i) { return std::min(members[i].energy - least, members[i].mostExcess); });
        const ArrayXd shares = (1 - defensive) * normalize(own - excess) + defensive * normalize(own);
        // The last one evens out the weights, so that a program that ignores them is not far off.
        if (!prediction.isLast && 1 / shares.square().sum() >= LeastEffectiveShare * size)
            continue;
        const std::vector<int> chosen = drawParents(shares, prediction.keys, first);
        own = (own(chosen) - (size * shares(chosen)).log()).eval();
        ancestors.segment(first, size) = ancestors.segment(first, size)(chosen).eval();
        for (int slot = 0; slot < size; slot++)
            parents[first + slot] = first + chosen[slot];
        hasChanged = true;
    }
    return hasChanged ? parents : std::vector<int>();
}

Tensor Populations::getLineage() const {
    Tensor lineage{{logWeights.size(), 2}, {}};
    for (int i = 0; i < logWeights.size(); i++)
        lineage.values.insert(lineage.values.end(),
                              {static_cast<float>(logWeights[i]), static_cast<float>(ancestors[i])});
    return lineage;
}

} // namespace BioEmuPlugin
