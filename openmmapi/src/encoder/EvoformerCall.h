#pragma once

#include "bioemu/SequenceEncoder.h"
#include "encoder/ParameterFile.h"

namespace BioEmuPlugin {

/** What the core passes to the library that links LibTorch, and gets back. */
struct EvoformerCall {
    ParameterFile parameters;
    AlignmentFeatures features;
    std::string device;
    bool fast;
    int threads;
    std::function<void(double)> progress;
    Tensor single = {}, pair = {};
};

extern "C" void runEvoformer(EvoformerCall& call);
/** Set `description` to the instructions and the arithmetic that a call would use, or throw if the device is unusable.
 */
extern "C" void describeEvoformer(const std::string& device, bool fast, std::string& description);
extern "C" bool hasTorchGpu();

} // namespace BioEmuPlugin
