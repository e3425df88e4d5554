#pragma once

#include "diffusion/Processes.h"
#include "network/ScoreKernel.h"
#include <functional>

namespace BioEmuPlugin {

struct SamplerSettings {
    std::string name;
    int numSteps = 0;
    double noise = 0, startTime = 0, endTime = 0, dropout = 0;
};

using ScoreFunction = std::function<std::vector<Score>(const NetworkInput&)>;

/** The clean structures that the scores of some attempts point to. */
struct Prediction {
    std::span<const Frame> frames;
    /** The noise that is left in the positions, on the clean structure's scale, and in the rotations. */
    float time, positionNoise, rotationNoise;
    RandomKeys keys;
    /** Whether no other follows. Fresh noise always does. */
    bool isLast;
};

/** Gives for each attempt the one that it goes on from, or nothing if all stay as they are. */
using Selector = std::function<std::vector<int>(const Prediction&)>;

class Trajectory;

struct Sampler {
    std::string_view name;
    struct Defaults {
        int numSteps;
        double noise;
    };
    Defaults plain, steered;
    int callsPerStep, spareCalls;
    void (*run)(Trajectory&);
    int countCalls(int numSteps) const { return callsPerStep * numSteps - spareCalls; }
};

const Sampler& findSampler(const std::string& name);

/** The coefficients of a step of DPM-Solver-2, which takes scores at the start and then at the middle. */
struct DpmStep {
    /** position = decay * position + pull * score, and a turn by `turn` times the rotation's score. */
    struct Move {
        float decay, pull, turn;
    };
    DpmStep(const PositionProcess& positions, const RotationProcess& rotations, float start, float end);
    float middle;
    Move toMiddle{}, toEnd{};
    /** The second rotation score goes on by this much of its change from the first. */
    float extrapolation;
};

/** Standard normal positions and uniform rotations for `count` attempts. */
std::vector<Frame> drawPrior(RandomKeys keys, int count, int length);

/** Carry frames from the start time to the end time. */
void runSampler(const SamplerSettings& settings, const DiffusionConfig& diffusion, const ScoreFunction& score,
                RandomKeys keys, int length, std::vector<Frame>& frames, const Selector& selector = {});

} // namespace BioEmuPlugin
