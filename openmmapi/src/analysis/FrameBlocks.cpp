#include "analysis/FrameBlocks.h"
#include "bioemu/Runtime.h"
#include "runtime/Error.h"
#include "structure/FrameSources.h"
#include <algorithm>

namespace BioEmuPlugin {

void forEachUncheckedBlock(const Ensemble& ensemble, const std::function<void(const FrameBlock&)>& visit,
                           int maxFrameCount) {
    constexpr int atomsPerBlock = 2'000'000, wholeVectors = 64;
    const int numAtoms = static_cast<int>(ensemble.getTopology().atoms.size());
    const int size = std::clamp(atomsPerBlock / std::max(1, numAtoms) / wholeVectors * wholeVectors, 16, maxFrameCount);
    for (int first = 0; first < ensemble.getNumFrames(); first += size) {
        InterruptScope::poll();
        FrameBlock block{ensemble.viewPositions(first), first, std::min(size, ensemble.getNumFrames() - first),
                         numAtoms};
        Tensor copy;
        if (block.data == nullptr) {
            copy = ensemble.getPositions(first, block.count);
            block.data = copy.values.data();
        }
        visit(block);
    }
}

void forEachBlock(const Ensemble& ensemble, const std::function<void(const FrameBlock&)>& visit, int mostFrames) {
    const bool isKnownBounded = ensemble.viewPositions(0) != nullptr;
    const auto checkAndVisit = [&](const FrameBlock& block) {
        for (int i = 0; i < block.count && !isKnownBounded; i++)
            if (!hasBoundedCoordinates({block.getFrame(i).data(), size_t{3} * block.numAtoms}))
                fail("Frame {} (from 0) has coordinates that are NaN, infinite or beyond {:.0f} nm. "
                     "findValidFrames() lists the frames to keep.",
                     block.first + i, MaxCoordinate);
        visit(block);
    };
    forEachUncheckedBlock(ensemble, checkAndVisit, mostFrames);
}

std::vector<int> getRunBounds(const Ensemble& ensemble) {
    std::vector<int> bounds = ensemble.getRunStarts();
    if (!bounds.empty())
        bounds.push_back(ensemble.getNumFrames());
    return bounds;
}

std::vector<int> splitRuns(const std::vector<int>& runBounds, int size) {
    std::vector<int> bounds;
    for (size_t run = 0; run + 1 < runBounds.size(); run++) {
        const int64_t length = runBounds[run + 1] - runBounds[run],
                      parts = std::max<int64_t>(1, length / std::max(1, size));
        for (int64_t part = 0; part < parts; part++)
            bounds.push_back(runBounds[run] + static_cast<int>(part * length / parts));
    }
    bounds.push_back(runBounds.back());
    return bounds;
}

} // namespace BioEmuPlugin
