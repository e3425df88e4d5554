#pragma once

#include "bioemu/Trainer.h"

namespace BioEmuPlugin {

/** In the library that links LibTorch. The settings have been checked. */
extern "C" Trainer* createTrainer(const Model& start, const TrainingSettings& settings,
                                  const std::vector<Embedding>& learned);

} // namespace BioEmuPlugin
