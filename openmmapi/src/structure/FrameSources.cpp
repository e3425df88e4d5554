#include "structure/FrameSources.h"
#include "io/Tensors.h"
#include <algorithm>
#include <cmath>

namespace BioEmuPlugin {

namespace {

class MemorySource : public FrameSource {
public:
    explicit MemorySource(Tensor positions)
        : positions(std::move(positions)), isBounded(hasBoundedCoordinates(this->positions.values)) {}
    int getNumFrames() const override { return static_cast<int>(positions.shape[0]); }
    void read(int first, int /*count*/, std::span<float> output) const override {
        std::copy_n(positions.values.begin() + first * positions.shape[1] * 3, output.size(), output.begin());
    }
    const float* view() const override { return isBounded ? positions.values.data() : nullptr; }

private:
    Tensor positions;
    bool isBounded;
};

} // namespace

bool hasBoundedCoordinates(std::span<const float> coordinates) {
    // No early exit, so that the loop vectorizes. NaN fails the comparison.
    int isBounded = 1;
    for (const float coordinate : coordinates)
        isBounded &= static_cast<int>(std::abs(coordinate) <= MaxCoordinate);
    return isBounded != 0;
}

std::shared_ptr<const FrameSource> createMemorySource(const Topology& topology, Tensor positions) {
    checkTensor(positions, {positions.shape.size() == 3 ? positions.shape[0] : 1, std::ssize(topology.atoms), 3},
                "The positions");
    return std::make_shared<MemorySource>(std::move(positions));
}

void FrameList::append(const std::shared_ptr<const FrameSource>& source, int frame) {
    const auto* const list = dynamic_cast<const FrameList*>(source.get());
    const auto& storage = list != nullptr ? list->sources[list->entries[frame].sourceIndex] : source;
    if (sources.empty() || sources.back() != storage)
        sources.push_back(storage);
    entries.push_back({static_cast<int>(sources.size()) - 1, list != nullptr ? list->entries[frame].frame : frame});
}

void FrameList::read(int first, int count, std::span<float> positions) const {
    const std::span requested = std::span(entries).subspan(first, count);
    for (int start = 0, end = 0; start < count; start = end) {
        // Consecutive frames are read in one call, which avoids a seek per frame in a file.
        const auto [sourceIndex, frame] = requested[start];
        while (end < count && requested[end].sourceIndex == sourceIndex && requested[end].frame == frame + end - start)
            end++;
        const size_t frameSize = positions.size() / count;
        sources[sourceIndex]->read(frame, end - start, positions.subspan(start * frameSize, (end - start) * frameSize));
    }
}

} // namespace BioEmuPlugin
