#pragma once

#include "bioemu/Tensor.h"
#include <map>
#include <string>
#include <string_view>

namespace BioEmuPlugin {

using StateDict = std::map<std::string, Tensor>;

constexpr size_t MaxCheckpointBytes = 4'000'000'000;

/** Read what torch.save() wrote for a state dict, in the zip format or the one before it. `path` is for messages. */
StateDict parseCheckpoint(std::string_view bytes, const std::string& path);

/** Write what torch.save() would, atomically. */
void writeStateDict(const std::string& path, const StateDict& tensors);

/** The same for a network's weights, with all else that the released checkpoints have. */
void writeCheckpoint(const std::string& path, StateDict weights);

} // namespace BioEmuPlugin
