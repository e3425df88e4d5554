#pragma once

#include "runtime/Random.h"
#include <algorithm>
#include <numeric>
#include <vector>

namespace BioEmuPlugin {

/** Row 0, and then the other rows in a random order. Stored seeds depend on it. */
inline std::vector<int> shuffleRows(int count, uint64_t seed, Purpose purpose) {
    std::vector<Philox::Block> keys(count);
    for (int row = 1; row < count; row++)
        keys[row] = RandomStream{seed, static_cast<uint32_t>(row), 0, purpose}.getBits(0);
    std::vector<int> order(count);
    std::ranges::iota(order, 0);
    std::ranges::sort(order, {}, [&](int row) { return keys[row]; });
    return order;
}

} // namespace BioEmuPlugin
