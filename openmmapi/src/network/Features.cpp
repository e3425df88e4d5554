#include "network/Features.h"
#include "structure/AminoAcids.h"
#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace BioEmuPlugin {

// Both functions round to float32 where the bioemu package does: the angles reach 1,000 radians, and a bucket's edge
// can fall on a whole offset.

std::vector<float> embedTime(float time, int width) {
    const int half = width / 2;
    const float scaled = time * 1000 * 1000 / 1000;
    const auto decay = static_cast<float>(-std::log(10000.0) / std::max(1, half - 1));
    std::vector<float> values(width);
    for (int i = 0; i < half; i++) {
        const float angle = scaled * std::exp(static_cast<float>(i) * decay);
        values[i] = std::sin(angle);
        values[half + i] = std::cos(angle);
    }
    return values;
}

// Raffel et al., JMLR 21, 140 (2020): a bucket for each near offset, then buckets of growing width.
int getRelativeBucket(int offset, const NetworkConfig& config) {
    const int perSide = config.numBuckets / 2, exact = perSide / 2, distance = std::abs(offset);
    const int side = offset < 0 ? perSide : 0;
    if (distance < exact)
        return side + distance;
    const auto range = static_cast<float>(std::log(static_cast<double>(config.maxRelativeDistance) / exact));
    const float share = std::log(static_cast<float>(distance) / static_cast<float>(exact)) / range;
    return side + std::min(perSide - 1, exact + static_cast<int>(share * static_cast<float>(perSide - exact)));
}

void normalizeRow(std::span<const float> row, float* output) {
    const auto values = Eigen::ArrayXf::Map(row.data(), std::ssize(row));
    auto result = Eigen::ArrayXf::Map(output, values.size());
    result = values - values.mean();
    result *= 1 / std::sqrt(result.square().mean() + NetworkConfig::NormEpsilon);
}

std::vector<int> getResidueLabels(const std::string& sequence) {
    std::vector<int> labels;
    for (const char code : sequence)
        labels.push_back(findAminoAcid(code) + 1);
    return labels;
}

} // namespace BioEmuPlugin
