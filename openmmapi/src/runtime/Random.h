#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace BioEmuPlugin {

/** Philox4x32-10: Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", SC 2011. */
namespace Philox {
using Block = std::array<uint32_t, 4>;
constexpr int Rounds = 10;
constexpr std::array<uint32_t, 2> Multipliers = {0xD2511F53, 0xCD9E8D57};
constexpr std::array<uint32_t, 2> KeySteps = {0x9E3779B9, 0xBB67AE85};
Block generate(Block counter, uint64_t key);
} // namespace Philox

/** What a draw is for. Stored seeds depend on these values. */
enum class Purpose : uint8_t {
    Prior,
    SamplerNoise,
    AttentionDropout,
    HiddenDropout,
    FeedForwardDropout,
    AlignmentOrder,
    AlignmentMask,
    AlignmentDepth,
    Bootstrap,
    Smoothing,
    Repacking,
    Solvent,
    Initialization,
    TrainingChoice,
    TrainingNoise,
    TrainingDropout,
    Resampling
};

/** The random numbers of one residue, for one purpose, in one network call of one attempt. */
struct RandomStream {
    uint64_t seed = 0;
    uint32_t attempt = 0, call = 0;
    Purpose purpose = Purpose::Prior;
    uint32_t layer = 0, residue = 0;

    /** Stored seeds depend on this layout. */
    Philox::Block getCounter(uint32_t block) const {
        return {residue << 16 | block, static_cast<uint32_t>(purpose) << 16 | layer, call, attempt};
    }
    Philox::Block getBits(uint32_t block) const { return Philox::generate(getCounter(block), seed); }
    /** In (0, 1). */
    std::array<double, 4> getUniforms(uint32_t block) const;
    std::array<float, 4> getNormals(uint32_t block) const;
};

/** Dropout spends 16 bits on each element, low half of a word first, and keeps it if they reach the threshold. */
constexpr int DropoutElementsPerBlock = 8;
uint32_t getDropoutThreshold(float rate);

/** The given seed, or else a fresh one. */
uint64_t chooseSeed(std::optional<uint64_t> seed);

} // namespace BioEmuPlugin
