#pragma once

#include "bioemu/Tensor.h"
#include <string>
#include <string_view>

namespace BioEmuPlugin {

using Shape = std::vector<int64_t>;

enum class FloatType : uint8_t { Half, BFloat16, Single, Double };
size_t getElementSize(FloatType type);

/** The number of elements of a shape. It is an error if a size is negative, or if there are more than 2^30. */
int64_t countElements(const Shape& shape);

/** Copy a strided view of raw storage. The offset and the strides count elements, and are checked. */
Tensor gatherTensor(std::string_view storage, FloatType type, const Shape& shape, const Shape& strides, int64_t offset);

/** Fail unless a tensor has the expected shape. `what` starts the message. */
void checkShape(const Tensor& tensor, const Shape& expected, const std::string& what);

/** Fail unless it also has only finite values. */
void checkTensor(const Tensor& tensor, const Shape& expected, const std::string& what);

} // namespace BioEmuPlugin
