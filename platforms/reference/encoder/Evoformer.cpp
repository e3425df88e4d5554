// Jumper et al., Nature 596, 583 (2021), supplementary algorithms 2 to 4, 18 and 32.

#include "TorchTensors.h"
#include "encoder/EvoformerBlock.h"
#include "encoder/EvoformerCall.h"
#include "runtime/Error.h"
#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <c10/core/InferenceMode.h>

namespace BioEmuPlugin {

namespace {

class Evoformer {
public:
    explicit Evoformer(EvoformerCall& call)
        : call(call), backend(TensorBackend::create(call.device, call.fast, call.threads)),
          target(toTorch(call.features.target).to(backend->getDevice())), length(target.size(0)) {}

    void run() {
        const at::Tensor pair = embedPairs();
        runStack(ExtraStack, embedRows("extra_msa_activations", std::move(call.features.extra), ExtraStack.width),
                 pair);
        const at::Tensor msa = embedRows("preprocess_msa", std::move(call.features.clustered), MainStack.width);
        msa.add_(apply("preprocess_1d", target, MainStack.width));
        msa[0].add_(read("prev_msa_first_row_norm//offset", {MainStack.width}));
        runStack(MainStack, msa, pair);
        call.single = fromTorch(apply("single_activations", msa[0], Embedding::SingleWidth));
        call.pair = fromTorch(pair);
    }

private:
    at::Tensor read(const std::string& name, const Shape& shape) const {
        return toTorch(call.parameters.readNext(name, shape)).to(backend->getDevice());
    }

    at::Tensor apply(const std::string& name, const at::Tensor& x, int64_t outputs) const {
        return x.matmul(read(name + "//weights", {x.size(-1), outputs})).add_(read(name + "//bias", {outputs}));
    }

    at::Tensor embedRows(const std::string& name, Tensor features, int64_t width) const {
        return apply(name, toTorch(std::move(features)).to(backend->getDevice()), width);
    }

    /** Nothing is recycled, but the layers that would take it still add their biases. */
    at::Tensor embedPairs() const {
        constexpr int reach = 32;
        const at::Tensor positions = at::arange(length, target.options().dtype(at::kLong));
        const at::Tensor offsets = (positions.unsqueeze(1) - positions + reach).clamp(0, 2 * reach).flatten();
        const at::Tensor byOffset = read("pair_activiations//weights", {2 * reach + 1, PairWidth});
        for (const char* name : {"pair_activiations//bias", "prev_pos_linear//bias", "prev_pair_norm//offset"})
            byOffset.add_(read(name, {PairWidth}));
        return byOffset.index_select(0, offsets)
            .view({length, length, PairWidth})
            .add_(apply("left_single", target, PairWidth).unsqueeze(1))
            .add_(apply("right_single", target, PairWidth));
    }

    void runStack(const Stack& stack, const at::Tensor& msa, const at::Tensor& pair) {
        const at::Tensor edges = pair.new_empty({2 * PairWidth, length, length});
        for (int block = 0; block < stack.numBlocks; block++) {
            runEvoformerBlock(stack, call.parameters, *backend, msa, pair, edges);
            if (call.progress)
                call.progress(++blocksDone / (ExtraStack.numBlocks + MainStack.numBlocks));
        }
    }

    EvoformerCall& call;
    std::unique_ptr<TensorBackend> backend;
    at::Tensor target;
    int64_t length;
    double blocksDone = 0;
};

} // namespace

void describeEvoformer(const std::string& device, bool fast, std::string& description) {
    description = TensorBackend::create(device, fast, 1)->describe();
}

bool hasTorchGpu() {
    return at::hasCUDA();
}

void runEvoformer(EvoformerCall& call) {
    try {
        const c10::InferenceMode inference;
        Evoformer(call).run();
    } catch (const c10::Error& error) {
        fail("The encoder failed: {}", error.what_without_backtrace());
    }
}

} // namespace BioEmuPlugin
