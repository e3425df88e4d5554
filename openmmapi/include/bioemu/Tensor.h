#pragma once

#include <cstdint>
#include <vector>

namespace BioEmuPlugin {

/** A dense array whose last index runs fastest. */
struct Tensor {
    std::vector<int64_t> shape;
    std::vector<float> values;
};

} // namespace BioEmuPlugin
