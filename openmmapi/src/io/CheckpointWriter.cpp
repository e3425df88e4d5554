#include "io/Checkpoint.h"
#include "io/Files.h"
#include "runtime/Error.h"
#include <numeric>
#include <zip.h>

using namespace std::string_literals;

namespace BioEmuPlugin {

namespace {

// Pickles of protocol 2, as torch.save() writes them.

std::string pickle(int64_t value) {
    const auto number = static_cast<int32_t>(value);
    return "J" + std::string(reinterpret_cast<const char*>(&number), sizeof(number));
}

std::string pickle(const std::string& text) {
    return "X" + pickle(std::ssize(text)).substr(1) + text;
}

std::string pickle(const std::vector<int64_t>& values) {
    std::string items;
    for (const int64_t value : values)
        items += pickle(value);
    return "(" + items + "t";
}

std::string pickle(const Tensor& tensor, const std::string& key) {
    std::vector<int64_t> strides(tensor.shape.size());
    std::exclusive_scan(tensor.shape.rbegin(), tensor.shape.rend(), strides.rbegin(), int64_t{1}, std::multiplies());
    const std::string storage = "(" + pickle("storage"s) + "ctorch\nFloatStorage\n" + pickle(key) + pickle("cpu"s) +
                                pickle(std::ssize(tensor.values)) + "tQ";
    return "ctorch._utils\n_rebuild_tensor_v2\n(" + storage + pickle(0) + pickle(tensor.shape) + pickle(strides) +
           "\x89" + "ccollections\nOrderedDict\n)RtR";
}

} // namespace

void writeStateDict(const std::string& path, const StateDict& tensors) {
    const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> buffer(
        zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    zip_source_keep(buffer.get());
    zip_t* const archive = zip_open_from_source(buffer.get(), ZIP_TRUNCATE, nullptr);
    const auto add = [&](const std::string& name, std::string_view bytes) {
        const zip_int64_t index = zip_file_add(archive, ("checkpoint/" + name).c_str(),
                                               zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
        zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
        zip_file_set_dostime(archive, index, 0, 0x21, 0); // So that the same weights have the same hash
    };
    std::string dictionary = "\x80\x02}";
    int count = 0;
    for (const auto& [name, tensor] : tensors) {
        const std::string key = std::to_string(count++);
        dictionary += pickle(name) + pickle(tensor, key) + "s";
        add("data/" + key, asBytes(tensor.values));
    }
    add("data.pkl", dictionary += ".");
    add("version", "3\n");
    zip_stat_t written;
    if (zip_close(archive) != 0 || zip_source_stat(buffer.get(), &written) != 0 || zip_source_open(buffer.get()) != 0)
        fail("There is too little memory to write {}.", path);
    std::string bytes(written.size, 0);
    zip_source_read(buffer.get(), bytes.data(), bytes.size());
    writeFileAtomically(path, {bytes});
}

void writeCheckpoint(const std::string& path, StateDict weights) {
    weights["model_nn.step_emb.dummy"] = {{0}, {}}; // The bioemu package insists on it.
    writeStateDict(path, weights);
}

} // namespace BioEmuPlugin
