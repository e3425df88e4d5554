#pragma once

#include "encoder/ParameterFile.h"
#include "encoder/TensorBackend.h"

namespace BioEmuPlugin {

constexpr int PairWidth = 128;

struct Stack {
    const char* name;
    int numBlocks, width;
    bool hasGlobalColumns;
};
constexpr Stack ExtraStack = {"extra_msa_stack", 4, 64, true}, MainStack = {"evoformer_iteration", 48, 256, false};

/**
 * Read a stack's next block, and update `msa` (rows, L, width) and `pair` (L, L, 128) in place.
 *
 * @param edges  room for (256, L, L), which is too large to allocate for each block
 */
void runEvoformerBlock(const Stack& stack, ParameterFile& parameters, TensorBackend& backend, const at::Tensor& msa,
                       const at::Tensor& pair, const at::Tensor& edges);

} // namespace BioEmuPlugin
