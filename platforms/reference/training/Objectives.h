#pragma once

#include "ScoreNetwork.h"
#include "training/Noising.h"

namespace BioEmuPlugin {

/** The network for one protein: its outputs from positions, rotations, times and a mask. */
using Network =
    std::function<at::Tensor(const at::Tensor&, const at::Tensor&, const std::vector<float>&, const at::Tensor&)>;

/** The mean squared errors of the translation and of the rotation outputs, over the residues that are not masked. */
at::Tensor computeDenoisingLosses(const Network& network, const NoisyBatch& batch, at::Device device);

/** For each sample. */
at::Tensor computeFoldedness(const TrainingProteinData& protein, const at::Tensor& positions);

/** An unbiased estimate of the square of the mean's error: the mean product of the errors of two different samples. */
at::Tensor estimateSquaredError(const at::Tensor& values, double target);

} // namespace BioEmuPlugin
