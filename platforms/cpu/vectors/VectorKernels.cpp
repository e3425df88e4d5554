// Highway compiles this file once for each instruction set. The kernels keep arrays of vectors, which rules out
// scalable ones, and gain nothing from the extensions of AVX-512.
#define HWY_DISABLED_TARGETS                                                                                           \
    (HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_SSE4 | HWY_SSSE3 | HWY_ALL_SVE | HWY_NEON_BF16 |   \
     HWY_RVV | HWY_SCALAR)

#include "vectors/VectorKernels.h"
#include "network/ModelConfig.h"
#include <algorithm>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vectors/VectorKernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace BioEmuPlugin::HWY_NAMESPACE {
namespace {

using namespace hwy::HWY_NAMESPACE;

// In this order: each builds on those before it.
// clang-format off
#include "vectors/Vectors-inl.h"
#include "vectors/RowOperations-inl.h"
#include "vectors/KeyPasses-inl.h"
#include "vectors/PointAttention-inl.h"
#include "vectors/PlainAttention-inl.h"
#include "vectors/Superposition-inl.h"
#include "vectors/Metrics-inl.h"
// clang-format on

const VectorKernels* getKernels() {
    static const Kernels kernels;
    return &kernels;
}

} // namespace
} // namespace BioEmuPlugin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace BioEmuPlugin {

const VectorKernels& VectorKernels::choose([[maybe_unused]] int maxBits) {
#if HWY_ARCH_X86
    if (maxBits >= 512 && (hwy::SupportedTargets() & HWY_AVX3) != 0)
        return *N_AVX3::getKernels();
#if HWY_TARGETS & HWY_AVX2
    if (maxBits >= 256 && (hwy::SupportedTargets() & HWY_AVX2) != 0)
        return *N_AVX2::getKernels();
#endif
#endif
    return *HWY_STATIC_DISPATCH(getKernels)();
}

} // namespace BioEmuPlugin
#endif
