#pragma once

#include <cstddef>

namespace BioEmuPlugin {

/** A view of a matrix of float32 or bfloat16, by rows. */
struct Rows {
    void* data = nullptr;
    /** In elements. */
    size_t stride = 0;
    bool isBfloat16 = false;

    size_t getElementSize() const { return isBfloat16 ? 2 : 4; }
    Rows from(size_t row, size_t column = 0) const {
        return {static_cast<std::byte*>(data) + (row * stride + column) * getElementSize(), stride, isBfloat16};
    }
    float* operator[](size_t row) const { return static_cast<float*>(from(row).data); }
};

} // namespace BioEmuPlugin
