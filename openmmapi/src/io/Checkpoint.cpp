#include "io/Checkpoint.h"
#include "io/Pickle.h"
#include "io/Tensors.h"
#include "io/ZipArchive.h"
#include <algorithm>
#include <functional>
#include <openmm/OpenMMException.h>

namespace BioEmuPlugin {

namespace {

using Kind = PickleValue::Kind;

/** Where a tensor's values are. */
struct View {
    std::string name, storage;
    FloatType type;
    int64_t offset;
    Shape shape, strides;
};

const PickleValue& getItem(const PickleValue& value, size_t index, Kind kind) {
    if (index >= value.items.size() || value.items[index]->kind != kind)
        fail("the description of a tensor is damaged");
    return *value.items[index];
}

Shape getIntegers(const PickleValue& sequence) {
    Shape integers;
    for (size_t i = 0; i < sequence.items.size(); i++)
        integers.push_back(getItem(sequence, i, Kind::Integer).integer);
    return integers;
}

View describeTensor(const std::string& name, const PickleValue& value) {
    const bool isWrapped = value.text.starts_with("torch._utils._rebuild_parameter") ||
                           value.text == "torch._utils._rebuild_device_tensor_from_cpu_tensor";
    const PickleValue& call = isWrapped ? getItem(value, 0, Kind::Call) : value;
    if (call.kind != Kind::Call || call.text != "torch._utils._rebuild_tensor_v2")
        fail("its entry \"{}\" is not a tensor, so it is not a plain state dict", name);
    const PickleValue& storage = getItem(call, 0, Kind::PersistentId);
    static const std::map<std::string, FloatType> types = {{"torch.HalfStorage", FloatType::Half},
                                                           {"torch.BFloat16Storage", FloatType::BFloat16},
                                                           {"torch.FloatStorage", FloatType::Single},
                                                           {"torch.DoubleStorage", FloatType::Double}};
    const std::string& type = getItem(storage, 1, Kind::Global).text;
    if (!types.contains(type))
        fail("its entry \"{}\" is a {}, not floating-point weights", name, type);
    return {name,
            getItem(storage, 2, Kind::Text).text,
            types.at(type),
            getItem(call, 1, Kind::Integer).integer,
            getIntegers(getItem(call, 2, Kind::Sequence)),
            getIntegers(getItem(call, 3, Kind::Sequence))};
}

std::vector<View> describeTensors(ByteReader& reader, size_t fileSize) {
    const Pickle pickle(reader);
    const PickleValue& root = pickle.getRoot();
    if (root.kind != Kind::Dictionary && (root.kind != Kind::Call || root.text != "collections.OrderedDict"))
        fail("it holds {}, not a state dict", root.kind == Kind::Call ? "a " + root.text : "some other object");
    std::vector<View> views;
    int64_t total = 0;
    for (const auto& [key, value] : root.entries) {
        views.push_back(describeTensor(key->text, *value));
        total = countElements({total + countElements(views.back().shape)});
    }
    // Views may repeat their storage, and so a small file could otherwise ask for gigabytes.
    if (static_cast<size_t>(total) > 10'000'000 + 4 * fileSize)
        fail("its tensors have {} values, far more than it stores", total);
    return views;
}

Tensor gather(const View& view, std::string_view storage) {
    return gatherTensor(storage, view.type, view.shape, view.strides, view.offset);
}

StateDict parseZipFormat(std::string_view bytes) {
    const ZipArchive archive(bytes);
    const std::vector<std::string> names = archive.getNames();
    const auto index = std::ranges::find_if(names, [](const std::string& name) { return name.ends_with("/data.pkl"); });
    if (index == names.end())
        fail("it is a zip archive that torch.save did not write");
    const std::string folder = index->substr(0, index->rfind('/') + 1);
    if (std::ranges::count(names, folder + "byteorder") > 0 && archive.read(folder + "byteorder", 100) != "little")
        fail("it was written on a big-endian machine");
    const std::string description = archive.read(*index, 100'000'000);
    ByteReader reader(description);
    std::vector<View> views = describeTensors(reader, bytes.size());
    std::ranges::stable_sort(views, {}, &View::storage); // So that a shared storage is read once
    StateDict tensors;
    std::string storage;
    for (size_t i = 0; i < views.size(); i++) {
        if (i == 0 || views[i].storage != views[i - 1].storage)
            storage = archive.read(folder + "data/" + views[i].storage, MaxCheckpointBytes);
        tensors[views[i].name] = gather(views[i], storage);
    }
    return tensors;
}

/** Pickles of a magic number, a version, the machine, the tensors and the storages' keys; then each storage. */
StateDict parseSequentialFormat(std::string_view bytes) {
    ByteReader reader(bytes);
    for (int i = 0; i < 3; i++)
        const Pickle skipped(reader);
    const std::vector<View> views = describeTensors(reader, bytes.size());
    std::map<std::string, size_t> elementSizes;
    for (const View& view : views)
        elementSizes[view.storage] = getElementSize(view.type);
    std::map<std::string, std::string_view> storages;
    const Pickle keys(reader);
    for (const PickleValue* key : keys.getRoot().items)
        storages[key->text] = reader.take(countElements({reader.take<int64_t>()}) * elementSizes[key->text]);
    StateDict tensors;
    for (const View& view : views)
        tensors[view.name] = gather(view, storages[view.storage]);
    return tensors;
}

} // namespace

StateDict parseCheckpoint(std::string_view bytes, const std::string& path) {
    constexpr std::string_view sequentialMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
    try {
        if (bytes.starts_with("PK"))
            return parseZipFormat(bytes);
        if (bytes.substr(0, 32).contains(sequentialMagic))
            return parseSequentialFormat(bytes);
        if (bytes.starts_with("version https://git-lfs"))
            fail("it is a Git LFS pointer, so run `git lfs pull` to get the weights");
        fail("it is not a file that torch.save wrote");
    } catch (const OpenMM::OpenMMException& error) {
        fail("Cannot read the checkpoint {}: {}.", path, error.what());
    }
}

} // namespace BioEmuPlugin
