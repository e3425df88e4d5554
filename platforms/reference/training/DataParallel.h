#pragma once

#include "bioemu/Trainer.h"
#include <ATen/core/Tensor.h>

namespace BioEmuPlugin {

/** Replaces a tensor by its sum over the processes. */
using SumOverProcesses = std::function<void(const at::Tensor&)>;

/** This waits for the other processes, if there are any. */
SumOverProcesses connectProcesses(const TrainingSettings& settings);

} // namespace BioEmuPlugin
