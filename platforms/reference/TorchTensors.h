#pragma once

#include "bioemu/Tensor.h"
#include "runtime/Error.h"
#include <ATen/Context.h>
#include <ATen/ops/from_blob.h>

namespace BioEmuPlugin {

/** The result takes over the values. */
inline at::Tensor toTorch(Tensor tensor) {
    const auto kept = std::make_shared<Tensor>(std::move(tensor));
    return at::from_blob(kept->values.data(), kept->shape, [kept](void*) {}, at::kFloat);
}

inline Tensor fromTorch(const at::Tensor& tensor) {
    Tensor result{tensor.sizes().vec(), std::vector<float>(tensor.numel())};
    at::from_blob(result.values.data(), result.shape, at::kFloat).copy_(tensor);
    return result;
}

/** "cpu", "cuda" or "cuda:N"; "" is a GPU if LibTorch has one. */
inline at::Device chooseDevice(const std::string& name) {
    if (name.empty() || name == "cpu")
        return name.empty() && at::hasCUDA() ? at::kCUDA : at::kCPU;
    if (!name.starts_with("cuda"))
        fail("There is no device \"{}\"; the choices are cpu, cuda and cuda:N.", name);
    if (!at::hasCUDA())
        fail("The device {} cannot be used, since this LibTorch finds no CUDA device.", name);
    return {name};
}

} // namespace BioEmuPlugin
