#pragma once

#include "network/FusedNetwork.h"
#include "product/PageBuffer.h"
#include <cstdint>

namespace BioEmuPlugin {

/** What oneDNN finds on this CPU, within the limit that ONEDNN_MAX_CPU_ISA sets. */
struct ProductHardware {
    int vectorBits;
    bool hasBfloat16;
};
ProductHardware getProductHardware();

/** oneDNN and LibTorch would start OpenMP threads inside ours. The limit belongs to the calling thread. */
class OneThread {
public:
    OneThread();
    ~OneThread();
    OneThread(const OneThread&) = delete;
    OneThread& operator=(const OneThread&) = delete;

private:
    int before;
};

/** A view of float32 with a stride of 1 along either axis. */
struct MatrixView {
    const float* data;
    int64_t rows, columns, rowStride, columnStride;
};

/** The product of two matrices that are each used once, on the calling thread. */
void multiplyPlain(const MatrixView& left, const MatrixView& right, const Rows& output);

/** A linear layer in oneDNN's own layout. Any number of threads may use it at once, each for a product of its own. */
class PackedMatrix {
public:
    PackedMatrix() = default;
    /** @param numPanels  splits the outputs into equal parts, which are computed one at a time */
    PackedMatrix(const Linear& linear, bool bfloat16, int numPanels = 1);
    /** @param matrix  has a row for each input, and `bias` a value for each of its columns */
    PackedMatrix(const MatrixView& matrix, const float* bias, bool bfloat16, int numPanels = 1);
    /** The number of outputs of a panel. */
    int getWidth() const { return width; }
    /** Multiply on the calling thread. The input has the matrix's precision, and the output is float32. */
    void multiply(const Rows& input, int count, const Rows& output, int panel = 0) const;

private:
    int width = 0, inputs = 0;
    size_t panelBytes = 0;
    PageBuffer weights;
    std::vector<float> bias;
};

} // namespace BioEmuPlugin
