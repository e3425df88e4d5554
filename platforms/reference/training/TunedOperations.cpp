#include "TunedOperations.h"
#include "runtime/Error.h"
#include <ATen/ops/empty.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/custom_function.h>
#ifdef BIOEMU_HAS_CPU
#include <oneapi/dnnl/dnnl.h>
#endif

namespace BioEmuPlugin {

namespace {

using torch::autograd::AutogradContext, torch::autograd::variable_list;

/** Keeps only the points, where the plain way would keep every distance of every point for the backward pass. */
struct RecomputedDistances : torch::autograd::Function<RecomputedDistances> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& queries, const at::Tensor& keys) {
        context->save_for_backward({queries, keys});
        return NetworkOperations::sumDistancesPlainly(queries, keys);
    }

    static variable_list backward(AutogradContext* context, const variable_list& outputs) {
        const at::AutoGradMode mode(true);
        variable_list points = context->get_saved_variables();
        for (at::Tensor& side : points)
            side = side.detach().requires_grad_();
        return torch::autograd::grad({NetworkOperations::sumDistancesPlainly(points[0], points[1])}, points, outputs);
    }
};

#ifdef BIOEMU_HAS_CPU
/** Each matrix is stored by rows or by columns. */
at::Tensor multiplyMatrices(const at::Tensor& first, const at::Tensor& second) {
    const auto getOrder = [](const at::Tensor& matrix) { return matrix.is_contiguous() ? 'N' : 'T'; };
    const auto getStride = [](const at::Tensor& matrix) { return matrix.size(matrix.is_contiguous() ? 1 : 0); };
    at::Tensor result = at::empty({first.size(0), second.size(1)});
    if (dnnl_sgemm(getOrder(first), getOrder(second), first.size(0), second.size(1), first.size(1), 1,
                   first.const_data_ptr<float>(), getStride(first), second.const_data_ptr<float>(), getStride(second),
                   0, result.data_ptr<float>(), second.size(1)) != dnnl_success)
        fail("oneDNN could not multiply two matrices.");
    return result;
}

/** LibTorch's own product goes to MKL, which is half as fast on AMD's processors. */
struct TunedProduct : torch::autograd::Function<TunedProduct> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& rows, const at::Tensor& weight) {
        context->save_for_backward({rows, weight});
        return multiplyMatrices(rows, weight.t());
    }

    static variable_list backward(AutogradContext* context, const variable_list& outputs) {
        const variable_list saved = context->get_saved_variables();
        const at::Tensor gradient = outputs[0].contiguous();
        return {context->needs_input_grad(0) ? multiplyMatrices(gradient, saved[1]) : at::Tensor(),
                context->needs_input_grad(1) ? multiplyMatrices(gradient.t(), saved[0]) : at::Tensor()};
    }
};
#endif

} // namespace

NetworkOperations getTunedOperations([[maybe_unused]] at::Device device) {
    NetworkOperations operations;
    operations.sumDistances = [](const at::Tensor& queries, const at::Tensor& keys) {
        return RecomputedDistances::apply(queries, keys);
    };
#ifdef BIOEMU_HAS_CPU
    if (device.is_cpu())
        operations.multiply = [](const at::Tensor& x, const at::Tensor& weight) {
            return TunedProduct::apply(x.flatten(0, -2).contiguous(), weight)
                .unflatten(0, x.sizes().slice(0, x.dim() - 1));
        };
#endif
    return operations;
}

} // namespace BioEmuPlugin
