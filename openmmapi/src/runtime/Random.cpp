#include "runtime/Random.h"
#include <cmath>
#include <numbers>
#include <random>

namespace BioEmuPlugin {

Philox::Block Philox::generate(Block counter, uint64_t key) {
    auto low = static_cast<uint32_t>(key), high = static_cast<uint32_t>(key >> 32);
    for (int round = 0; round < Rounds; round++) {
        const uint64_t first = uint64_t{Multipliers[0]} * counter[0], second = uint64_t{Multipliers[1]} * counter[2];
        counter = {static_cast<uint32_t>(second >> 32) ^ counter[1] ^ low, static_cast<uint32_t>(second),
                   static_cast<uint32_t>(first >> 32) ^ counter[3] ^ high, static_cast<uint32_t>(first)};
        low += KeySteps[0];
        high += KeySteps[1];
    }
    return counter;
}

namespace {

double toUniform(uint32_t bits) {
    return (bits + 0.5) * 0x1p-32;
}

} // namespace

std::array<double, 4> RandomStream::getUniforms(uint32_t block) const {
    const Philox::Block bits = getBits(block);
    return {toUniform(bits[0]), toUniform(bits[1]), toUniform(bits[2]), toUniform(bits[3])};
}

std::array<float, 4> RandomStream::getNormals(uint32_t block) const {
    const Philox::Block bits = getBits(block);
    std::array<float, 4> normals{};
    for (int i = 0; i < 4; i += 2) { // Box and Muller
        const double radius = std::sqrt(-2 * std::log(toUniform(bits[i])));
        const double angle = 2 * std::numbers::pi * bits[i + 1] * 0x1p-32;
        normals[i] = static_cast<float>(radius * std::cos(angle));
        normals[i + 1] = static_cast<float>(radius * std::sin(angle));
    }
    return normals;
}

uint32_t getDropoutThreshold(float rate) {
    return static_cast<uint32_t>(std::lround(rate * 0x1p16F));
}

uint64_t chooseSeed(std::optional<uint64_t> seed) {
    if (seed)
        return *seed;
    // Below 2^53, so that it survives tools that read JSON numbers as doubles.
    std::random_device device;
    return std::uniform_int_distribution<uint64_t>(0, (uint64_t{1} << 53) - 1)(device);
}

} // namespace BioEmuPlugin
