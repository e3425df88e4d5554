#pragma once

#include "io/Checkpoint.h"
#include "network/ModelConfig.h"

namespace BioEmuPlugin {

struct ModelData {
    ModelConfig config;
    /** Exactly the tensors of forEachWeight(), with their shapes checked. */
    StateDict tensors;
    std::string hash;
};

} // namespace BioEmuPlugin
