#pragma once

#include "bioemu/Ensemble.h"
#include <Eigen/Core>
#include <functional>

namespace BioEmuPlugin {

/** Consecutive frames in memory. */
struct FrameBlock {
    const float* data;
    int first, count, numAtoms;

    /** @param index  counts from the block's start */
    Eigen::Map<const Eigen::Matrix3Xf> getFrame(size_t index) const {
        return {data + 3 * index * numAtoms, 3, numAtoms};
    }
};

/** Visit every frame, a bounded amount of memory at a time. Coordinates beyond MaxCoordinate or NaN are an error. */
void forEachBlock(const Ensemble& ensemble, const std::function<void(const FrameBlock&)>& visit,
                  int mostFrames = 16384);

/** The same, but coordinates may have any value. */
void forEachUncheckedBlock(const Ensemble& ensemble, const std::function<void(const FrameBlock&)>& visit,
                           int maxFrameCount = 16384);

/** Where blocks of about `size` frames start, and then the number of frames. No block spans two runs. */
std::vector<int> splitRuns(const std::vector<int>& runBounds, int size);

/** The first frame of each run, and then the number of frames; or nothing if the frames have no order. */
std::vector<int> getRunBounds(const Ensemble& ensemble);

} // namespace BioEmuPlugin
