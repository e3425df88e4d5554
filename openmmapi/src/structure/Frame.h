#pragma once

#include "bioemu/Tensor.h"
#include <array>
#include <span>
#include <utility>

namespace BioEmuPlugin {

/** A residue's place: a point p in its own axes lies at rotation * p + position. */
struct Frame {
    /** The CA atom, in nm. */
    std::array<float, 3> position;
    /** By rows. */
    std::array<float, 9> rotation;
};

/** Frames from arrays of shape (B, length, 3) and (B, length, 3, 3), which are checked unless `mayDiverge`. */
std::vector<Frame> toFrames(const Tensor& positions, const Tensor& rotations, int length, bool mayDiverge = false);

std::pair<Tensor, Tensor> toTensors(std::span<const Frame> frames, int length);

/** Move a sample so that its mean position is the origin. */
void center(std::span<Frame> frames);
void centerEach(std::span<Frame> frames, size_t length);

} // namespace BioEmuPlugin
