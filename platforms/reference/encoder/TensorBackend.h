#pragma once

#include <ATen/core/Tensor.h>
#include <functional>

namespace BioEmuPlugin {

/**
 * The heavy operations of the encoder, as LibTorch has them on any device. The CPU overrides them with the score
 * network's tuned kernels. Tensors are float32, and have a stride of 1 along their last axis unless it says otherwise.
 */
class TensorBackend {
public:
    /** What is done to a linear layer's input first. A norm has no gain or bias, which belong in the weights. */
    enum class Input : uint8_t { Plain, Normalized, Rectified };
    /** From (B, n, inputs) to (B, n, outputs). It may spoil a Rectified input. */
    using Dense = std::function<at::Tensor(const at::Tensor&)>;
    using Range = std::function<void(int64_t first, int64_t count)>;

    /** @param device  as SequenceEncoder takes it */
    static std::unique_ptr<TensorBackend> create(const std::string& device, bool fast, int threads);
    TensorBackend(at::Device device, bool fast) : device(device), fast(fast) {}
    virtual ~TensorBackend() = default;
    at::Device getDevice() const { return device; }
    /** The instructions and the arithmetic. */
    virtual std::string describe() const;

    /** Cover some items of `rowsPerItem` rows each with chunks, which may run in parallel. Calls must not nest. */
    virtual void forEachChunk(int64_t numItems, int64_t rowsPerItem, const Range& visit);
    /** @param weights  (inputs, outputs), on the CPU, as the bias is */
    virtual Dense createDense(const at::Tensor& weights, const at::Tensor& bias, Input input) const;
    /** From (queries, keys, heads) to what attend() takes. */
    virtual at::Tensor arrangeBias(const at::Tensor& bias) const;
    /** Each of the first three is (B, n, heads x width). Logits are in base 2, and the bias may be undefined. */
    virtual at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values, int numHeads,
                              const at::Tensor& bias) const;
    /** (B, m, k) times (B, k, n). Either may be transposed. */
    virtual at::Tensor multiply(const at::Tensor& left, const at::Tensor& right) const;
    virtual void transposeInto(const at::Tensor& target, const at::Tensor& matrix) const;

private:
    at::Device device;
    bool fast;
};

std::unique_ptr<TensorBackend> createTunedBackend(bool fast, int threads);

} // namespace BioEmuPlugin
