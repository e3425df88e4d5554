#pragma once

#include "io/Tensors.h"
#include <filesystem>
#include <functional>

namespace BioEmuPlugin {

struct NpyHeader {
    FloatType type;
    Shape shape;
    bool firstIsFastest;
};

/** @param take  returns the next so many bytes */
NpyHeader readNpyHeader(const std::function<std::string(size_t)>& take);

/** Read an array of floating-point numbers in NumPy's format. */
Tensor readNpy(const std::filesystem::path& path);

void writeNpy(const std::filesystem::path& path, const Tensor& tensor);

} // namespace BioEmuPlugin
