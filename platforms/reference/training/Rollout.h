#pragma once

#include "Objectives.h"

namespace BioEmuPlugin {

/**
 * Denoises with a few steps of DPM-Solver-2, and then jumps to the expected clean positions. The way back runs each
 * step again, so memory holds the activations of only one.
 */
class Rollout {
public:
    /** The network of a step, of which the jump is the last. Each call for a step must give the same dropout. */
    using Networks = std::function<Network(int step)>;
    /** @param shift  moves every time but the first, by this share of a step */
    Rollout(Networks networks, Noising& processes, const TrainingSettings& settings, float shift);
    /** The clean positions, as a leaf for autograd. */
    at::Tensor run(const at::Tensor& positions, const at::Tensor& rotations);
    /** Add to the weights' gradients, given the gradient of what run() returned. */
    void propagateBack(const at::Tensor& gradient) const;

    /** Positions and then, except after the jump, rotations. */
    using State = std::vector<at::Tensor>;

private:
    bool isRecorded(int step) const;
    State takeStep(int step, const State& state) const;

    Networks networks;
    Noising& processes;
    const TrainingSettings& settings;
    std::vector<float> times;
    std::vector<State> starts;
};

} // namespace BioEmuPlugin
