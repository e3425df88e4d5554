#pragma once

#include "product/PackedMatrix.h"
#include "runtime/Error.h"
#include "runtime/KernelHost.h"
#include "runtime/Workers.h"
#include "vectors/VectorKernels.h"

namespace BioEmuPlugin {

/** The instructions, the arithmetic and the threads that some options mean on this machine. */
struct Processor {
    explicit Processor(const KernelOptions& options)
        : vectors(VectorKernels::choose(getProductHardware().vectorBits)), fast(options.fast),
          bfloat16(options.fast && getProductHardware().hasBfloat16), workers(options.threads) {}

    std::string describe() const {
        return formatText("{}, {} products", vectors.getName(), bfloat16 ? "bfloat16" : "float32");
    }

    const VectorKernels& vectors;
    /** Whether attention may round, and whether the inputs of products do. */
    bool fast, bfloat16;
    Workers workers;
};

} // namespace BioEmuPlugin
