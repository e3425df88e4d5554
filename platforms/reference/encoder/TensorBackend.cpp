#include "encoder/TensorBackend.h"
#include "TorchTensors.h"
#include "bioemu/Runtime.h"
#include "network/ModelConfig.h"
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <numbers>

namespace BioEmuPlugin {

std::unique_ptr<TensorBackend> TensorBackend::create(const std::string& device, bool fast,
                                                     [[maybe_unused]] int threads) {
    if (device == "reference")
        return std::make_unique<TensorBackend>(at::kCPU, fast);
    if (const at::Device chosen = chooseDevice(device); !chosen.is_cpu())
        return std::make_unique<TensorBackend>(chosen, fast);
#ifdef BIOEMU_HAS_CPU
    return createTunedBackend(fast, threads);
#else
    return std::make_unique<TensorBackend>(at::kCPU, false);
#endif
}

std::string TensorBackend::describe() const {
    return fast ? "LibTorch, bfloat16 products" : "LibTorch, float32 products";
}

void TensorBackend::forEachChunk(int64_t numItems, int64_t rowsPerItem, const Range& visit) {
    constexpr int64_t rowsPerChunk = 32768; // Enough to fill a GPU, with temporaries of a few hundred MB
    const int64_t step = std::max<int64_t>(1, rowsPerChunk / rowsPerItem);
    for (int64_t first = 0; first < numItems; first += step) {
        InterruptScope::poll();
        visit(first, std::min(step, numItems - first));
    }
}

TensorBackend::Dense TensorBackend::createDense(const at::Tensor& weights, const at::Tensor& bias, Input input) const {
    const at::ScalarType type = fast ? at::kBFloat16 : at::kFloat;
    return [=, matrix = weights.t().to(device, type), offset = bias.to(device)](const at::Tensor& x) {
        const at::Tensor operand = input == Input::Normalized
                                       ? at::layer_norm(x, {x.size(-1)}, {}, {}, NetworkConfig::NormEpsilon)
                                   : input == Input::Rectified ? x.relu()
                                                               : x;
        return at::linear(operand.to(type), matrix).to(at::kFloat).add_(offset);
    };
}

at::Tensor TensorBackend::arrangeBias(const at::Tensor& bias) const {
    return bias.permute({2, 0, 1}).mul(std::numbers::ln2).contiguous().unsqueeze(0);
}

at::Tensor TensorBackend::attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                                 int numHeads, const at::Tensor& bias) const {
    const auto byHead = [&](const at::Tensor& x) { return x.unflatten(-1, {numHeads, -1}).transpose(1, 2); };
    return at::scaled_dot_product_attention(byHead(queries), byHead(keys), byHead(values),
                                            bias.defined() ? std::optional(bias) : std::nullopt, 0, false,
                                            std::numbers::ln2)
        .transpose(1, 2)
        .flatten(2);
}

at::Tensor TensorBackend::multiply(const at::Tensor& left, const at::Tensor& right) const {
    // A matrix that was expanded to the batch would otherwise be copied for each item.
    return left.stride(0) == 0 ? left[0].matmul(right).contiguous() : left.bmm(right);
}

void TensorBackend::transposeInto(const at::Tensor& target, const at::Tensor& matrix) const {
    target.copy_(matrix.t());
}

} // namespace BioEmuPlugin
