#include "io/Npy.h"
#include "io/ByteReader.h"
#include "io/Files.h"
#include "io/Tensors.h"
#include <algorithm>
#include <map>
#include <openmm/OpenMMException.h>
#include <sstream>

namespace BioEmuPlugin {

namespace {

constexpr std::string_view Magic = "\x93NUMPY";
constexpr size_t MaxBytes = 8'000'000'000;

/** The text of a value in the header, which is a Python dictionary. */
std::string getField(std::string_view header, const std::string& key, std::string_view opening, char closing) {
    const std::string label = formatText("'{}': {}", key, opening);
    const size_t position = header.find(label);
    if (position == std::string_view::npos)
        fail("its header has no plain {}", key);
    header.remove_prefix(position + label.size());
    return std::string(header.substr(0, header.find(closing)));
}

Tensor parse(std::string_view bytes) {
    ByteReader reader(bytes);
    const auto [type, shape, firstIsFastest] =
        readNpyHeader([&](size_t count) { return std::string(reader.take(count)); });
    Shape strides(shape.size());
    int64_t stride = 1;
    for (size_t i = 0; i < shape.size() && std::ranges::count(shape, 0) == 0; i++) {
        const size_t axis = firstIsFastest ? i : shape.size() - 1 - i;
        strides[axis] = stride;
        stride *= shape[axis];
    }
    return gatherTensor(reader.getRest(), type, shape, strides, 0);
}

} // namespace

NpyHeader readNpyHeader(const std::function<std::string(size_t)>& take) {
    if (take(Magic.size()) != Magic)
        fail("it is not a .npy file");
    const bool isVersion1 = take(2)[0] == 1;
    const std::string header =
        take(isVersion1 ? ByteReader(take(2)).take<uint16_t>() : ByteReader(take(4)).take<uint32_t>());
    static const std::map<std::string, FloatType> types = {
        {"<f2", FloatType::Half}, {"<f4", FloatType::Single}, {"<f8", FloatType::Double}};
    const std::string type = getField(header, "descr", "'", '\'');
    if (!types.contains(type))
        fail("it holds the type {}, not little-endian floating-point numbers", type);
    Shape shape;
    std::istringstream sizes(getField(header, "shape", "(", ')'));
    for (int64_t size = 0; sizes >> size; sizes.ignore())
        shape.push_back(size);
    countElements(shape);
    return {types.at(type), shape, getField(header, "fortran_order", "", ',') == "True"};
}

Tensor readNpy(const std::filesystem::path& path) {
    const std::string bytes = readFile(path, MaxBytes);
    try {
        return parse(bytes);
    } catch (const OpenMM::OpenMMException& error) {
        fail("Cannot read an array from {}: {}.", path.string(), error.what());
    }
}

void writeNpy(const std::filesystem::path& path, const Tensor& tensor) {
    const std::string fields = formatText("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}{}), }}",
                                          join(tensor.shape), tensor.shape.size() == 1 ? "," : "");
    // Version 1.0 and a header of 118 bytes, so that the values start at byte 128.
    const std::string_view lengths("\x01\x00\x76\x00", 4);
    writeFileAtomically(path, {Magic, lengths, formatText("{:<117}\n", fields), asBytes(tensor.values)});
}

} // namespace BioEmuPlugin
