// Jumper et al., Nature 596, 583 (2021), supplementary algorithms 6 to 15 and 19. Nothing is padded, so nothing is
// masked.

#include "encoder/EvoformerBlock.h"
#include "TorchTensors.h"
#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>
#include <numbers>

namespace BioEmuPlugin {

namespace {

using Dense = TensorBackend::Dense;
using enum TensorBackend::Input;

struct Affine {
    at::Tensor weights, bias;
};

/** The parameters of one module of a block. */
class Module {
public:
    Module(const Stack& stack, ParameterFile& parameters, TensorBackend& backend, const std::string& name)
        : backend(backend), parameters(parameters), scope(std::string(stack.name) + "/" + name),
          numBlocks(stack.numBlocks) {}

    at::Tensor read(const std::string& name, const Shape& shape) const {
        return toTorch(parameters.readNext(scope + name, shape, numBlocks));
    }
    Affine readLinear(const std::string& name, int64_t inputs, int64_t outputs) const {
        return {read("/" + name + "//weights", {inputs, outputs}), read("/" + name + "//bias", {outputs})};
    }
    Affine readNorm(const std::string& name, int64_t width) const {
        return {read("/" + name + "//scale", {width}), read("/" + name + "//offset", {width})};
    }
    /** A matrix with no bias, whose axes after the first are its outputs. */
    Affine readMatrix(const std::string& name, const Shape& shape, double scale = 1) const {
        const at::Tensor weights = read(name, shape).flatten(1);
        return {scale == 1 ? weights : weights.mul_(scale), at::zeros({weights.size(1)})};
    }
    /** Layers side by side, after a layer norm. */
    Dense join(const Affine& norm, const std::vector<Affine>& layers) const {
        std::vector<at::Tensor> weights, biases;
        for (const Affine& layer : layers) {
            biases.push_back(layer.bias.addmv(layer.weights.t(), norm.bias));
            weights.push_back(layer.weights.mul_(norm.weights.unsqueeze(1)));
        }
        return backend.createDense(weights.size() == 1 ? weights[0] : at::cat(weights, 1), at::cat(biases), Normalized);
    }

    TensorBackend& backend;

private:
    ParameterFile& parameters;
    std::string scope;
    int numBlocks;
};

/** Call visit(chunk, first) on chunks of the first axis of a tensor (items, n, width). */
void forEachSlice(TensorBackend& backend, const at::Tensor& x,
                  const std::function<void(const at::Tensor&, int64_t)>& visit) {
    backend.forEachChunk(x.size(0), x.size(1),
                         [&](int64_t first, int64_t count) { visit(x.narrow(0, first, count), first); });
}

/** A contiguous tensor (a, b, width) as (a b, 1, width), for work in which its cells do not meet. */
at::Tensor asCells(const at::Tensor& x) {
    return x.view({-1, 1, x.size(2)});
}

struct Attention {
    /** @param keyHeads  the shape of the heads in the keys' and the values' matrices */
    Attention(const Module& module, const Affine& norm, int64_t width, int64_t numHeads, Shape keyHeads) {
        const int64_t headWidth = width / numHeads;
        keyHeads.insert(keyHeads.begin(), width);
        const double scale = std::numbers::log2e / std::sqrt(headWidth);
        project = module.join(norm, {module.readMatrix("/attention//query_w", {width, numHeads, headWidth}, scale),
                                     module.readMatrix("/attention//key_w", keyHeads),
                                     module.readMatrix("/attention//value_w", keyHeads),
                                     {module.read("/attention//gating_w", {width, numHeads, headWidth}).flatten(1),
                                      module.read("/attention//gating_b", {numHeads, headWidth}).flatten()}});
        output =
            module.backend.createDense(module.read("/attention//output_w", {numHeads, headWidth, width}).flatten(0, 1),
                                       module.read("/attention//output_b", {width}), Plain);
    }
    /** To queries, keys, values and gates. */
    Dense project, output;
};

/** Gated attention along the second axis, biased by `pair` if that is defined. */
void attend(const Module& module, const at::Tensor& x, int numHeads, const at::Tensor& pair = {},
            const char* pairNorm = nullptr) {
    TensorBackend& backend = module.backend;
    const int64_t width = x.size(2);
    const Affine norm = module.readNorm("query_norm", width);
    at::Tensor bias;
    if (pair.defined()) {
        const Dense toBias =
            module.join(pairNorm == nullptr ? norm : module.readNorm(pairNorm, PairWidth),
                        {module.readMatrix("//feat_2d_weights", {PairWidth, numHeads}, std::numbers::log2e)});
        bias = pair.new_empty({pair.size(0), pair.size(1), numHeads});
        forEachSlice(backend, pair, [&](const at::Tensor& chunk, int64_t first) {
            bias.narrow(0, first, chunk.size(0)).copy_(toBias(chunk));
        });
        bias = backend.arrangeBias(bias);
    }
    const Attention attention(module, norm, width, numHeads, {numHeads, width / numHeads});
    forEachSlice(backend, x, [&](const at::Tensor& chunk, int64_t /*first*/) {
        const std::vector<at::Tensor> parts = attention.project(chunk).chunk(4, 2);
        chunk.add_(
            attention.output(backend.attend(parts[0], parts[1], parts[2], numHeads, bias).mul_(parts[3].sigmoid_())));
    });
}

/** The same with one query, the mean, and with keys and values that the heads share. */
void attendGlobally(const Module& module, const at::Tensor& x, int numHeads) {
    const int64_t width = x.size(2), headWidth = width / numHeads;
    const Attention attention(module, module.readNorm("query_norm", width), width, numHeads, {headWidth});
    forEachSlice(module.backend, x, [&](const at::Tensor& chunk, int64_t /*first*/) {
        const std::vector<at::Tensor> parts =
            attention.project(chunk).split_with_sizes({width, headWidth, headWidth, width}, 2);
        const at::Tensor query = parts[0].mean(1).unflatten(1, {numHeads, headWidth}) * std::numbers::ln2;
        const at::Tensor weights = module.backend.multiply(query, parts[1].transpose(1, 2)).softmax(2);
        chunk.add_(attention.output(
            parts[3].sigmoid_().mul_(module.backend.multiply(weights, parts[2]).view({-1, 1, width}))));
    });
}

void applyTransition(const Module& module, const at::Tensor& x) {
    const int64_t width = x.size(2);
    const Dense expand =
        module.join(module.readNorm("input_layer_norm", width), {module.readLinear("transition1", width, 4 * width)});
    const Affine second = module.readLinear("transition2", 4 * width, width);
    const Dense contract = module.backend.createDense(second.weights, second.bias, Rectified);
    forEachSlice(module.backend, asCells(x),
                 [&](const at::Tensor& chunk, int64_t /*first*/) { chunk.add_(contract(expand(chunk))); });
}

void addOuterProductMean(const Module& module, const at::Tensor& msa, const at::Tensor& pair) {
    constexpr int64_t channels = 32;
    TensorBackend& backend = module.backend;
    const int64_t rows = msa.size(0), length = msa.size(1), width = msa.size(2);
    const double scale = 1 / (0.001 + static_cast<double>(rows));
    const at::Tensor bias = module.read("//output_b", {PairWidth}) * scale;
    if (rows == 0) {
        pair.add_(bias.to(pair.device()));
        return;
    }
    const Dense project = module.join(module.readNorm("layer_norm_input", width),
                                      {module.readLinear("left_projection", width, channels),
                                       module.readLinear("right_projection", width, channels)});
    const at::Tensor weights = module.read("//output_w", {channels, channels, PairWidth}).transpose(0, 1).flatten(0, 1);
    const Dense output = backend.createDense(weights * scale, bias, Plain);

    // In this order each residue's outer products come out as the rows that the output layer takes.
    const at::Tensor left = msa.new_empty({length, rows, channels}), right = msa.new_empty({length, channels, rows});
    forEachSlice(backend, msa.transpose(0, 1), [&](const at::Tensor& chunk, int64_t first) {
        const std::vector<at::Tensor> parts = project(chunk).chunk(2, 2);
        left.narrow(0, first, chunk.size(0)).copy_(parts[0]);
        for (int64_t i = 0; i < chunk.size(0); i++)
            backend.transposeInto(right[first + i], parts[1][i]);
    });
    forEachSlice(backend, pair, [&](const at::Tensor& chunk, int64_t first) {
        const int64_t count = chunk.size(0);
        const at::Tensor outer =
            backend.multiply(right.flatten(0, 1).expand({count, -1, -1}), left.narrow(0, first, count));
        chunk.add_(output(outer.view({count, length, channels * channels})));
    });
}

void multiplyTriangles(const Module& module, const at::Tensor& pair, bool outgoing, const at::Tensor& edges) {
    TensorBackend& backend = module.backend;
    const auto linear = [&](const char* name) { return module.readLinear(name, PairWidth, PairWidth); };
    const Affine norm = module.readNorm("layer_norm_input", PairWidth);
    const Dense project = module.join(
        norm, {linear("left_projection"), linear("right_projection"), linear("left_gate"), linear("right_gate")});
    const Dense gate = module.join(norm, {linear("gating_linear")});
    const Dense output = module.join(module.readNorm("center_layer_norm", PairWidth), {linear("output_projection")});

    forEachSlice(backend, asCells(pair), [&](const at::Tensor& chunk, int64_t first) {
        const std::vector<at::Tensor> parts = project(chunk).chunk(2, 2);
        backend.transposeInto(edges.flatten(1).narrow(1, first, chunk.size(0)),
                              parts[1].sigmoid_().mul_(parts[0]).squeeze(1));
    });
    const at::Tensor products = edges.narrow(0, 0, PairWidth);
    forEachSlice(backend, products, [&](const at::Tensor& left, int64_t first) {
        const at::Tensor right = edges.narrow(0, PairWidth + first, left.size(0));
        left.copy_(outgoing ? backend.multiply(left, right.transpose(1, 2))
                            : backend.multiply(right.transpose(1, 2), left));
    });
    forEachSlice(backend, asCells(pair), [&](const at::Tensor& chunk, int64_t first) {
        const at::Tensor sums = chunk.new_empty(chunk.sizes());
        backend.transposeInto(sums.squeeze(1), products.flatten(1).narrow(1, first, chunk.size(0)));
        chunk.addcmul_(output(sums), gate(chunk).sigmoid_());
    });
}

} // namespace

void runEvoformerBlock(const Stack& stack, ParameterFile& parameters, TensorBackend& backend, const at::Tensor& msa,
                       const at::Tensor& pair, const at::Tensor& edges) {
    constexpr int msaHeads = 8, pairHeads = 4;
    const auto module = [&](const char* name) { return Module(stack, parameters, backend, name); };
    if (msa.size(0) > 0) {
        attend(module("msa_row_attention_with_pair_bias"), msa, msaHeads, pair, "feat_2d_norm");
        if (stack.hasGlobalColumns)
            attendGlobally(module("msa_column_global_attention"), msa.transpose(0, 1), msaHeads);
        else
            attend(module("msa_column_attention"), msa.transpose(0, 1), msaHeads);
        applyTransition(module("msa_transition"), msa);
    }
    addOuterProductMean(module("outer_product_mean"), msa, pair);
    multiplyTriangles(module("triangle_multiplication_outgoing"), pair, true, edges);
    multiplyTriangles(module("triangle_multiplication_incoming"), pair, false, edges);
    attend(module("triangle_attention_starting_node"), pair, pairHeads, pair);
    attend(module("triangle_attention_ending_node"), pair.transpose(0, 1), pairHeads, pair.transpose(0, 1));
    applyTransition(module("pair_transition"), pair);
}

} // namespace BioEmuPlugin
