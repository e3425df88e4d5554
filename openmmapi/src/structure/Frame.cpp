#include "structure/Frame.h"
#include "io/Tensors.h"
#include "runtime/Error.h"
#include "structure/FrameMath.h"
#include <algorithm>

namespace BioEmuPlugin {

std::vector<Frame> toFrames(const Tensor& positions, const Tensor& rotations, int length, bool mayDiverge) {
    const int64_t count = positions.shape.size() == 3 ? positions.shape[0] : 1;
    const auto check = mayDiverge ? checkShape : checkTensor;
    check(positions, {count, length, 3}, "The positions");
    check(rotations, {count, length, 3, 3}, "The rotations");
    std::vector<Frame> frames(count * length);
    for (size_t i = 0; i < frames.size(); i++) {
        std::copy_n(&positions.values[3 * i], 3, frames[i].position.begin());
        std::copy_n(&rotations.values[9 * i], 9, frames[i].rotation.begin());
        const RotationMatrix rotation = view(frames[i].rotation);
        // Loose enough for a matrix that was stored in 16 bits.
        if (!mayDiverge && !(rotation * rotation.transpose()).isIdentity(0.05F))
            fail("The matrix of residue {} in sample {} (from 0) is not a rotation.", i % length, i / length);
    }
    return frames;
}

std::pair<Tensor, Tensor> toTensors(std::span<const Frame> frames, int length) {
    const int64_t count = std::ssize(frames) / length;
    Tensor positions{{count, length, 3}, {}}, rotations{{count, length, 3, 3}, {}};
    for (const Frame& frame : frames) {
        positions.values.insert(positions.values.end(), frame.position.begin(), frame.position.end());
        rotations.values.insert(rotations.values.end(), frame.rotation.begin(), frame.rotation.end());
    }
    return {std::move(positions), std::move(rotations)};
}

void center(std::span<Frame> frames) {
    Eigen::Vector3d mean = Eigen::Vector3d::Zero();
    for (const Frame& frame : frames)
        mean += view(frame.position).cast<double>() / frames.size();
    for (Frame& frame : frames)
        view(frame.position) = (view(frame.position).cast<double>() - mean).cast<float>();
}

void centerEach(std::span<Frame> frames, size_t length) {
    for (size_t first = 0; first < frames.size(); first += length)
        center(frames.subspan(first, length));
}

} // namespace BioEmuPlugin
