#pragma once

#include "diffusion/Processes.h"
#include "network/ScoreKernel.h"
#include "training/TrainingProteinData.h"

namespace BioEmuPlugin {

/** Structures at random times of the diffusion, and the network's outputs that would undo that noise. */
struct NoisyBatch {
    std::vector<float> times;
    /** (B, L, 3), (B, L, 3, 3), (B, L, 6), and (B, L) with 0 for a masked residue. */
    Tensor positions, rotations, targets, mask;
};

class Noising {
public:
    Noising(const DiffusionConfig& config, double timeExponent);
    NoisyBatch draw(const TrainingProteinData& protein, const RandomKeys& keys, int count);
    const PositionProcess& getPositions() const { return positions; }
    RotationProcess& getRotations() { return rotations; }

private:
    PositionProcess positions;
    RotationProcess rotations;
    double timeExponent;
};

} // namespace BioEmuPlugin
