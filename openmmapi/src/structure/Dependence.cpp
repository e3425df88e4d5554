#include "structure/Dependence.h"
#include "runtime/Error.h"
#include "runtime/Random.h"
#include <algorithm>
#include <climits>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

namespace BioEmuPlugin {

namespace {

/** For each origin the rank of its ID by first appearance. Concatenation can list one ID several times. */
std::vector<int> rankOriginIds(const Dependence& dependence) {
    std::map<std::string_view, int> rankById;
    std::vector<int> ranks;
    ranks.reserve(dependence.ids.size());
    for (const std::string& id : dependence.ids)
        ranks.push_back(rankById.try_emplace(id, rankById.size()).first->second);
    return ranks;
}

bool hasKind(const Dependence& dependence, int frame, const std::string& kind) {
    return dependence.kinds[dependence.origins[frame]] == kind;
}

bool hasFramesOfKind(const Dependence& dependence, const std::string& kind) {
    return std::ranges::any_of(dependence.origins, [&](int origin) { return dependence.kinds[origin] == kind; });
}

/** Whether `frame` follows `frame - 1` in the same run of MD. */
bool continuesRun(const Dependence& dependence, int frame) {
    if (frame == 0 || !hasKind(dependence, frame, RunKind))
        return false;
    const int origin = dependence.origins[frame], previousOrigin = dependence.origins[frame - 1];
    if (origin == previousOrigin)
        return dependence.indices[frame] >= dependence.indices[frame - 1];
    return dependence.ids[origin] == dependence.ids[previousOrigin] &&
           dependence.indices[frame] > dependence.indices[frame - 1];
}

/** Whether concatenation has repeated an independent sample. Repeats in an index list count as separate draws. */
bool hasOverlappingSamples(const Dependence& dependence, const std::vector<int>& idRanks) {
    if (std::ranges::max(idRanks) + 1 == std::ssize(idRanks))
        return false;
    std::map<std::pair<int, int>, int> originBySample;
    for (const auto [origin, index] : std::views::zip(dependence.origins, dependence.indices)) {
        if (dependence.kinds[origin] != IndependentKind)
            continue;
        if (originBySample.try_emplace({idRanks[origin], index}, origin).first->second != origin)
            return true;
    }
    return false;
}

/** Whether some frames of one simulation are not in the same element of `runs`. */
bool hasSplitRun(const Dependence& dependence, const RunLayout& runs, const std::vector<int>& idRanks) {
    if (runs.runStarts.empty())
        return hasFramesOfKind(dependence, RunKind);
    std::set<int> seenRanks;
    return std::ranges::any_of(runs.runStarts, [&](int start) {
        return hasKind(dependence, start, RunKind) && !seenRanks.insert(idRanks[dependence.origins[start]]).second;
    });
}

} // namespace

void appendOrigin(Dependence& dependence, const std::string& kind, double timeStep, const std::vector<int>& indices) {
    dependence.origins.insert(dependence.origins.end(), indices.size(), static_cast<int>(dependence.ids.size()));
    dependence.indices.append_range(indices);
    dependence.ids.push_back(formatText("{:016x}", chooseSeed({})));
    dependence.kinds.push_back(kind);
    dependence.timeSteps.push_back(timeStep);
}

void checkDependence(const Dependence& dependence, int numFrames) {
    const auto numOrigins = std::ssize(dependence.ids);
    if (std::ssize(dependence.kinds) != numOrigins || std::ssize(dependence.timeSteps) != numOrigins)
        fail("There are {} kinds and {} time steps for {} origins.", dependence.kinds.size(),
             dependence.timeSteps.size(), numOrigins);
    if (std::ssize(dependence.origins) != numFrames || std::ssize(dependence.indices) != numFrames)
        fail("There are {} origins and {} indices for {} frames.", dependence.origins.size(), dependence.indices.size(),
             numFrames);
    for (const std::string& kind : dependence.kinds)
        if (kind != IndependentKind && kind != AncestorsKind && kind != RunKind)
            fail(R"(The origin kind "{}" is not independent, ancestors or run.)", kind);
    if (std::ranges::any_of(dependence.timeSteps, [](double step) { return step <= 0 || std::isinf(step); }))
        fail("Each run needs a time step that is positive and finite, or NaN.");
    for (const auto [origin, index] : std::views::zip(dependence.origins, dependence.indices)) {
        if (origin < 0 || origin >= numOrigins)
            fail("Origin index {} is outside [0, {}).", origin, numOrigins);
        if (index < 0)
            fail("An ancestor or step index must not be negative, but one is {}.", index);
    }
}

RunLayout findRuns(const Dependence& dependence) {
    if (!hasFramesOfKind(dependence, RunKind) || hasFramesOfKind(dependence, AncestorsKind))
        return {};
    const auto numFrames = static_cast<int>(dependence.origins.size());
    RunLayout runs;
    std::vector<int> runByOrigin(dependence.ids.size(), -1);
    for (int frame = 0; frame < numFrames; frame++) {
        if (!continuesRun(dependence, frame))
            runs.runStarts.push_back(frame);
        const int run = static_cast<int>(runs.runStarts.size()) - 1;
        const int previousRun = std::exchange(runByOrigin[dependence.origins[frame]], run);
        const bool isOutOfOrder = hasKind(dependence, frame, RunKind) && previousRun >= 0 && previousRun != run;
        if (isOutOfOrder)
            return {};
    }
    for (const auto [run, start] : std::views::enumerate(runs.runStarts)) {
        const int end = run + 1 < std::ssize(runs.runStarts) ? runs.runStarts[run + 1] : numFrames;
        const std::span indices = std::span(dependence.indices).subspan(start, end - start);
        int stride = 0;
        for (const int index : indices)
            stride = std::gcd(stride, index - indices[0]);
        stride = std::max(stride, 1);
        for (const int index : indices)
            runs.stepIndices.push_back((index - indices[0]) / stride);
        runs.timeSteps.push_back(stride * dependence.timeSteps[dependence.origins[start]]);
    }
    return runs;
}

std::vector<int> findAncestors(const Dependence& dependence, const RunLayout& runs) {
    if (dependence.origins.empty())
        return {};
    const std::vector<int> idRanks = rankOriginIds(dependence);
    if (!hasFramesOfKind(dependence, AncestorsKind) && !hasSplitRun(dependence, runs, idRanks) &&
        !hasOverlappingSamples(dependence, idRanks))
        return {};
    // Interleaving keeps a frame's label the same in every selection. A wraparound can only merge two labels.
    const int64_t numIds = std::ranges::max(idRanks) + 1;
    std::vector<int> ancestors;
    for (const auto [origin, index] : std::views::zip(dependence.origins, dependence.indices)) {
        const int ancestorInOrigin = dependence.kinds[origin] == RunKind ? 0 : index;
        ancestors.push_back(static_cast<int>((ancestorInOrigin * numIds + idRanks[origin]) % INT_MAX));
    }
    return ancestors;
}

} // namespace BioEmuPlugin
