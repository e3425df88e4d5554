#pragma once

#include "network/ScoreKernel.h"

namespace BioEmuPlugin {

/** The platform "Faulty" claims to be the fastest GPU. It computes on the CPU in float32, and then applies these. */
struct Faults {
    /** Changes the output of one sample. `input` describes the whole batch. */
    std::function<void(const NetworkInput& input, int sample, bool isFast, std::span<Score> output)> corruptScores;
    /** Changes the last result of each task. */
    std::function<void(float&)> corruptMetric;
    /** If it is not empty, creating a kernel throws it. */
    std::string initializationError;
    std::string driverVersion = "1";
    int deviceCount = 1;

    // What the score kernel has been asked to do.
    int evaluationCount = 0;
    std::vector<int> preparedLengths;
};

inline Faults faults;

} // namespace BioEmuPlugin
