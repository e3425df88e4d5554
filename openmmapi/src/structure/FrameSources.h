#pragma once

#include "bioemu/Ensemble.h"

namespace BioEmuPlugin {

/** The largest absolute coordinate that an analysis accepts, in nm. Float32 sums of squares stay finite below it. */
constexpr float MaxCoordinate = 1e6;

/** Whether all coordinates are finite and within MaxCoordinate. */
bool hasBoundedCoordinates(std::span<const float> coordinates);

/** @param positions  (frames, atoms, 3), finite */
std::shared_ptr<const FrameSource> createMemorySource(const Topology& topology, Tensor positions);

/** A list of frames of other sources. Lists do not nest, so repeated slicing does not deepen the call stack. */
class FrameList : public FrameSource {
public:
    void append(const std::shared_ptr<const FrameSource>& source, int frame);
    int getNumFrames() const override { return static_cast<int>(entries.size()); }
    void read(int first, int count, std::span<float> positions) const override;

private:
    struct Entry {
        int sourceIndex, frame;
    };
    std::vector<std::shared_ptr<const FrameSource>> sources;
    std::vector<Entry> entries;
};

} // namespace BioEmuPlugin
