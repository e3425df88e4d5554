#pragma once

#include "network/ModelConfig.h"
#include <span>
#include <vector>

namespace BioEmuPlugin {

/** The sines and cosines of a diffusion time that are added to each residue. */
std::vector<float> embedTime(float time, int width);

/** The row of the relative-position table for the query's index minus the key's. */
int getRelativeBucket(int offset, const NetworkConfig& config);

/** Copy a row of an embedding, with zero mean and unit variance. */
void normalizeRow(std::span<const float> row, float* output);

/** Each residue's row in the tables of the gates. */
std::vector<int> getResidueLabels(const std::string& sequence);

} // namespace BioEmuPlugin
