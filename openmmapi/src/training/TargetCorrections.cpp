#include "training/TargetCorrections.h"
#include "io/Files.h"
#include "io/Tensors.h"
#include "runtime/Error.h"
#include "runtime/Thermal.h"
#include <algorithm>
#include <cmath>

namespace BioEmuPlugin {

namespace {

// The averaged weights respond to a correction several updates later, so a higher gain overshoots.
constexpr double MaxGain = 0.3;
// Fewer samples than this reduce the gain in proportion, which bounds the noise of a correction.
constexpr double FullGainSampleCount = 64;
// Bounds the windup when the target is unreachable.
constexpr double MaxCorrection = 0.5;

constexpr const char* TensorName = "target_corrections";
constexpr int64_t ColumnCount = 3;

} // namespace

TargetCorrections::Key TargetCorrections::computeKey(const TrainingProteinData& protein) {
    // The reference distances are excluded, since their rounding may differ between builds.
    std::string description = formatText("{:.6g} {:.6g}", protein.foldedShare, protein.threshold);
    for (const PairTask::Pair& contact : protein.contacts)
        description += formatText(" {}-{}", contact.first, contact.second);
    const std::string hash = computeHash({protein.embedding.getHash(), description});
    const auto parseWord = [&](size_t start) {
        return static_cast<float>(std::stoi(hash.substr(start, 6), nullptr, 16));
    };
    return {parseWord(0), parseWord(6)};
}

double TargetCorrections::getCorrectedTarget(const TrainingProteinData& protein) const {
    const auto entry = corrections.find(computeKey(protein));
    return protein.foldedShare + (entry == corrections.end() ? 0 : entry->second);
}

void TargetCorrections::update(const TrainingProteinData& protein, const Stability& sampled) {
    const int sampleCount = sampled.numFolded + sampled.numUnfolded;
    if (sampleCount == 0)
        return;
    // The error is in the mean foldedness, whose estimate is unbiased and finite even if one state was never sampled.
    const double foldedness = 1 / (1 + std::exp(sampled.paperValue / getThermalEnergy(sampled.temperature)));
    const double gain = MaxGain * std::min(1.0, sampleCount / FullGainSampleCount);
    float& correction = corrections[computeKey(protein)];
    const double integrated = correction + gain * (protein.foldedShare - foldedness);
    correction = static_cast<float>(std::clamp(integrated, -MaxCorrection, MaxCorrection));
}

void TargetCorrections::writeTo(StateDict& state) const {
    if (corrections.empty())
        return;
    Tensor rows{{std::ssize(corrections), ColumnCount}, {}};
    for (const auto& [key, correction] : corrections)
        rows.values.insert(rows.values.end(), {key[0], key[1], correction});
    state[TensorName] = std::move(rows);
}

void TargetCorrections::readFrom(const StateDict& state, const std::string& path) {
    corrections.clear();
    if (!state.contains(TensorName))
        return;
    const Tensor& rows = state.at(TensorName);
    checkTensor(rows, {std::ssize(rows.values) / ColumnCount, ColumnCount}, formatText("{} in {}", TensorName, path));
    for (size_t start = 0; start < rows.values.size(); start += ColumnCount)
        corrections[{rows.values[start], rows.values[start + 1]}] = rows.values[start + 2];
}

} // namespace BioEmuPlugin
