#include "io/Tensors.h"
#include "runtime/Error.h"
#include <Eigen/Core>
#include <cstring>

namespace BioEmuPlugin {

namespace {

constexpr int64_t MaxElements = int64_t{1} << 30;
constexpr size_t MaxDimensions = 8;

template <class Element>
void gather(const char* source, const Shape& shape, const Shape& strides, size_t axis, float*& destination) {
    const int64_t step = strides[axis] * static_cast<int64_t>(sizeof(Element));
    for (int64_t i = 0; i < shape[axis]; i++) {
        if (axis + 1 < shape.size()) {
            gather<Element>(source + i * step, shape, strides, axis + 1, destination);
        } else {
            Element element;
            std::memcpy(static_cast<void*>(&element), source + i * step, sizeof(Element));
            *destination++ = static_cast<float>(element);
        }
    }
}

} // namespace

size_t getElementSize(FloatType type) {
    constexpr std::array<size_t, 4> sizes = {2, 2, 4, 8};
    return sizes.at(static_cast<size_t>(type));
}

int64_t countElements(const Shape& shape) {
    int64_t count = 1;
    for (const int64_t size : shape) {
        if (size < 0 || size > MaxElements || count * size > MaxElements || shape.size() > MaxDimensions)
            fail("an array has the shape ({}), past the limit of {} elements", join(shape), MaxElements);
        count *= size;
    }
    return count;
}

Tensor gatherTensor(std::string_view storage, FloatType type, const Shape& shape, const Shape& strides,
                    int64_t offset) {
    const int64_t count = countElements(shape);
    if (count == 0)
        return {shape, {}};
    const auto available = static_cast<int64_t>(storage.size() / getElementSize(type));
    bool inside = strides.size() == shape.size() && offset >= 0 && offset < available;
    int64_t last = offset;
    for (size_t axis = 0; inside && axis < shape.size(); axis++) {
        inside = strides[axis] >= 0 && strides[axis] <= MaxElements;
        last += inside ? (shape[axis] - 1) * strides[axis] : 0;
    }
    if (!inside || last >= available)
        fail("an array reaches past the end of its data, so the file is cut short or damaged");
    Tensor tensor{shape, std::vector<float>(count)};
    constexpr std::array gatherers = {gather<Eigen::half>, gather<Eigen::bfloat16>, gather<float>, gather<double>};
    float* destination = tensor.values.data();
    gatherers.at(static_cast<size_t>(type))(storage.data() + offset * getElementSize(type),
                                            shape.empty() ? Shape{1} : shape, shape.empty() ? Shape{0} : strides, 0,
                                            destination);
    return tensor;
}

void checkShape(const Tensor& tensor, const Shape& expected, const std::string& what) {
    if (tensor.shape != expected)
        fail("{} must have the shape ({}), not ({}).", what, join(expected), join(tensor.shape));
    size_t count = 1;
    for (const int64_t size : expected)
        count *= size;
    if (tensor.values.size() != count)
        fail("{} must have {} values for the shape ({}), not {}.", what, count, join(expected), tensor.values.size());
}

void checkTensor(const Tensor& tensor, const Shape& expected, const std::string& what) {
    checkShape(tensor, expected, what);
    if (!Eigen::Map<const Eigen::ArrayXf>(tensor.values.data(), std::ssize(tensor.values)).allFinite())
        fail("{} must not contain NaN or infinity.", what);
}

} // namespace BioEmuPlugin
