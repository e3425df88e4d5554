#include "Processor.h"
#include "encoder/TensorBackend.h"
#include "runtime/Arithmetic.h"
#include <ATen/Parallel.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>
#include <c10/core/InferenceMode.h>

namespace BioEmuPlugin {

namespace {

// A chunk goes through a whole module while it is in the second-level cache.
constexpr int ChunkRows = 192;

/** A matrix, or an item of a batch of them. */
Rows getRows(const at::Tensor& tensor, int64_t item = 0) {
    return {tensor.data_ptr<float>() + item * tensor.stride(0), static_cast<size_t>(tensor.stride(-2))};
}

MatrixView getView(const at::Tensor& tensor, int64_t item = 0) {
    return {getRows(tensor, item)[0], tensor.size(-2), tensor.size(-1), tensor.stride(-2), tensor.stride(-1)};
}

/** Its rows are padded, since attention reads columns, and a stride of 2^n would put them all in one set of the cache.
 */
at::Tensor createPadded(int64_t items, int64_t rows, int64_t columns) {
    return at::empty({items, rows, columns + WidthMultiple}, at::kFloat).narrow(2, 0, columns);
}

/** LibTorch sets a thread's OpenMP limit when the thread first uses it, so that has to come before ours. */
struct SerialTorch {
    int initialized = at::get_num_threads();
    OneThread limit = {};
    c10::InferenceMode inference;
};

class TunedBackend : public TensorBackend {
public:
    TunedBackend(bool fast, int threads) : TensorBackend(at::kCPU, fast), processor({fast, threads}) {}

    std::string describe() const override { return processor.describe(); }

    void forEachChunk(int64_t numItems, int64_t rowsPerItem, const Range& visit) override {
        // The chunks do not depend on the threads, and so neither does the rounding.
        const int64_t step = std::max<int64_t>(1, ChunkRows / rowsPerItem);
        processor.workers.parallelFor(static_cast<int>((numItems + step - 1) / step), [&](int chunk, int /*worker*/) {
            const SerialTorch serial;
            visit(chunk * step, std::min(step, numItems - chunk * step));
        });
    }

    Dense createDense(const at::Tensor& weights, const at::Tensor& bias, Input input) const override {
        const auto matrix =
            std::make_shared<PackedMatrix>(getView(weights), bias.const_data_ptr<float>(), processor.bfloat16);
        return [this, matrix, input](const at::Tensor& x) {
            const auto length = static_cast<int>(x.size(1)), width = static_cast<int>(x.size(2));
            const int rows = static_cast<int>(x.size(0)) * length,
                      blockRows = divideUp(rows, divideUp(rows, ChunkRows));
            at::Tensor result = createPadded(x.size(0), length, matrix->getWidth());
            const RowBuffer operand(blockRows, width, processor.bfloat16);
            const auto getRow = [source = getRows(x), itemStride = x.stride(0), length](int index) {
                return source[index % length] + index / length * itemStride;
            };
            for (int first = 0; first < rows; first += blockRows) {
                const int count = std::min(blockRows, rows - first);
                for (int i = 0; i < count; i++) {
                    float* const row = getRow(first + i);
                    // A column's rows lie too far apart for the CPU to foresee.
                    const float* const later = getRow(std::min(first + i + 4, rows - 1));
                    for (int c = 0; input == Input::Normalized && c < width; c += WidthMultiple)
                        __builtin_prefetch(later + c);
                    if (input == Input::Rectified)
                        processor.vectors.activate(row, width, Activation::Relu);
                    if (input == Input::Normalized)
                        processor.vectors.normalize(row, width, width, operand.from(i));
                    else
                        processor.vectors.store(row, width, operand.from(i));
                }
                matrix->multiply(operand, count, getRows(result).from(first));
            }
            return result;
        };
    }

    at::Tensor arrangeBias(const at::Tensor& bias) const override {
        const int length = static_cast<int>(bias.size(0)), lanes = processor.vectors.getLanes();
        return at::constant_pad_nd(bias, {0, 0, 0, 0, 0, roundUp(length, lanes) - length})
            .unflatten(0, {-1, lanes})
            .permute({3, 0, 2, 1})
            .contiguous();
    }

    at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values, int numHeads,
                      const at::Tensor& bias) const override {
        const int length = static_cast<int>(queries.size(1)), headWidth = static_cast<int>(queries.size(2)) / numHeads;
        at::Tensor results = createPadded(queries.size(0), length, queries.size(2));
        const PageBuffer scratch(sizeof(float) * processor.vectors.getLanes() * (length + headWidth + WidthMultiple));
        for (int64_t item = 0; item < queries.size(0); item++)
            processor.vectors.attendPlainly({getRows(queries, item), getRows(keys, item), getRows(values, item),
                                             getRows(results, item), length, numHeads, headWidth,
                                             bias.defined() ? bias.const_data_ptr<float>() : nullptr, processor.fast,
                                             scratch.get<float>()});
        return results;
    }

    at::Tensor multiply(const at::Tensor& left, const at::Tensor& right) const override {
        at::Tensor result = at::empty({left.size(0), left.size(1), right.size(2)}, at::kFloat);
        for (int64_t item = 0; item < left.size(0); item++)
            multiplyPlain(getView(left, item), getView(right, item), getRows(result, item));
        return result;
    }

    void transposeInto(const at::Tensor& target, const at::Tensor& matrix) const override {
        processor.vectors.transposeRows(getRows(matrix), matrix.size(0), matrix.size(1), getRows(target));
    }

private:
    // Idle OpenMP threads spin, so the calling thread starts none between the chunks either.
    SerialTorch serial;
    Processor processor;
};

} // namespace

std::unique_ptr<TensorBackend> createTunedBackend(bool fast, int threads) {
    return std::make_unique<TunedBackend>(fast, threads);
}

} // namespace BioEmuPlugin
