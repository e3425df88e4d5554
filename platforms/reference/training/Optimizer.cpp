#include "Optimizer.h"
#include "TorchTensors.h"
#include "io/Tensors.h"
#include "runtime/Error.h"
#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/full.h>
#include <ATen/ops/zeros.h>
#include <fnmatch.h>

namespace BioEmuPlugin {

namespace {

constexpr float StateFormat = 1;
constexpr double AdamMomentum = 0.9, AdamVariance = 0.99, AdamEpsilon = 1e-8, MuonMomentum = 0.95;
// An embedding's values have the size 1, and the weights a tenth of that or less.
constexpr double EmbeddingRate = 4;
constexpr std::array<const char*, 4> StoredKinds = {"value/", "average/", "momentum/", "variance/"};

/** Bring the singular values near to 1, by Newton and Schulz's iteration with the coefficients of Muon (Jordan, 2024).
 */
at::Tensor orthogonalize(const at::Tensor& matrix) {
    if (matrix.size(0) > matrix.size(1))
        return orthogonalize(matrix.t()).t();
    at::Tensor x = matrix / (matrix.norm() + 1e-12);
    for (int round = 0; round < 5; round++) {
        const at::Tensor gram = x.mm(x.t());
        x = at::addmm(x, at::addmm(gram, gram, gram, -4.7750, 2.0315), x, 3.4445);
    }
    return x;
}

bool matches(const std::string& name, const std::string& pattern) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

} // namespace

Optimizer::Optimizer(const StateDict& start, const TrainingSettings& settings, at::Device device) : settings(settings) {
    int64_t total = 0;
    for (const auto& [name, tensor] : start)
        total += std::ssize(tensor.values);
    for (at::Tensor& values : flat)
        values = at::zeros({total}, at::TensorOptions(device));
    int64_t first = 0;
    for (const auto& [name, tensor] : start) {
        Parameter& parameter = parameters[name];
        for (int kind = 0; kind < NumKinds; kind++)
            parameter.at(kind) = flat.at(kind).narrow(0, first, std::ssize(tensor.values)).view(tensor.shape).detach();
        first += std::ssize(tensor.values);
        parameter[Average].copy_(parameter[Value].copy_(toTorch(tensor)));
        if (std::ranges::none_of(settings.frozen, std::bind_front(matches, name)))
            parameter[Value].requires_grad_().mutable_grad() = parameter[Gradient];
    }
    for (const std::string& pattern : settings.frozen)
        if (std::ranges::none_of(start, [&](const auto& entry) { return matches(entry.first, pattern); }))
            fail("No parameter matches \"{}\". They have names such as {}.", pattern, start.rbegin()->first);
    if (std::ranges::none_of(parameters, [](const auto& entry) { return entry.second[Value].requires_grad(); }))
        fail("Every parameter is frozen, so there is nothing to train.");
}

const at::Tensor& Optimizer::get(const std::string& name, Kind kind) const {
    if (!parameters.contains(name))
        fail("There is no parameter \"{}\".", name);
    return parameters.at(name).at(kind);
}

void Optimizer::update(const std::string& name, const Parameter& parameter, double learningRate) const {
    const auto& [value, average, momentum, variance, gradient] = parameter;
    const bool isMatrix = value.dim() == 2 && !name.starts_with("embedding.");
    const double decay = isMatrix ? settings.weightDecay : 0;
    if (settings.optimizer == "muon" && isMatrix &&
        (matches(name, "*.attn.*") || matches(name, "*.ffn.*") || matches(name, "*.1.weight"))) {
        momentum.lerp_(gradient, 1 - MuonMomentum);
        // At the size of AdamW's steps, so that both share a rate (Liu et al., arXiv:2502.16982).
        const double scale = 0.2 * std::sqrt(std::max(value.size(0), value.size(1)));
        value.mul_(1 - learningRate * decay)
            .sub_(orthogonalize(gradient.lerp(momentum, MuonMomentum)), learningRate * scale);
        return;
    }
    at::_fused_adamw_({value}, {gradient}, {momentum}, {variance}, {}, {at::full({}, numSteps, value.options())},
                      learningRate * (name.starts_with("embedding.") ? EmbeddingRate : 1), AdamMomentum, AdamVariance,
                      decay, AdamEpsilon, false, false);
}

double Optimizer::step(double learningRate) {
    const at::NoGradGuard guard;
    const auto norm = flat[Gradient].norm().item<double>();
    if (!std::isfinite(norm)) {
        flat[Gradient].zero_();
        fail("The loss or its gradient is not finite at step {}, so try a lower learning rate.", numSteps + 1);
    }
    if (norm > settings.clipNorm)
        flat[Gradient].mul_(settings.clipNorm / norm);
    numSteps++;
    for (const auto& [name, parameter] : parameters)
        if (parameter[Value].requires_grad())
            update(name, parameter, learningRate);
    // A shorter memory at first, so that the starting weights are soon forgotten.
    flat[Average].lerp_(flat[Value], 1 - std::min(settings.emaDecay, numSteps / (numSteps + 9.0)));
    flat[Gradient].zero_();
    return norm;
}

StateDict Optimizer::getState() const {
    // In two parts, since a float32 counts only to 16 million.
    const auto [thousands, units] = std::div(numSteps, 1000);
    StateDict state = {{"format", {{}, {StateFormat}}},
                       {"steps", {{2}, {static_cast<float>(thousands), static_cast<float>(units)}}}};
    for (const auto& [name, parameter] : parameters)
        for (size_t kind = 0; kind < StoredKinds.size(); kind++)
            state[StoredKinds.at(kind) + name] = fromTorch(parameter.at(kind).detach());
    return state;
}

void Optimizer::setState(const StateDict& state, const std::string& path) {
    const auto find = [&](const std::string& name, const Shape& shape) -> const Tensor& {
        if (!state.contains(name))
            fail("{} is not the state of this training run: it lacks {}.", path, name);
        checkTensor(state.at(name), shape, formatText("{} in {}", name, path));
        return state.at(name);
    };
    if (const float format = find("format", {}).values[0]; format != StateFormat)
        fail("{} is in format {}, which needs a newer openmm-bioemu.", path, format);
    const at::NoGradGuard guard;
    for (const auto& [name, parameter] : parameters)
        for (size_t kind = 0; kind < StoredKinds.size(); kind++)
            parameter.at(kind).copy_(toTorch(find(StoredKinds.at(kind) + name, parameter[Value].sizes().vec())));
    const std::vector<float>& steps = find("steps", {2}).values;
    numSteps = 1000 * static_cast<int>(steps[0]) + static_cast<int>(steps[1]);
}

} // namespace BioEmuPlugin
