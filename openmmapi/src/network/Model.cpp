#include "bioemu/Model.h"
#include "bioemu/Runtime.h"
#include "io/Files.h"
#include "io/Tensors.h"
#include "network/ModelData.h"
#include "network/Weights.h"
#include "runtime/Error.h"
#include "runtime/Resources.h"
#include <algorithm>

namespace fs = std::filesystem;

namespace BioEmuPlugin {

namespace {

bool isReleased(const std::string& name) {
    return std::ranges::count(Model::getReleasedNames(), name) > 0;
}

std::shared_ptr<const ModelData> load(const std::string& checkpointFile, const std::string& configFile) {
    auto data = std::make_shared<ModelData>();
    const std::string bytes = readFile(checkpointFile, MaxCheckpointBytes);
    StateDict found = parseCheckpoint(bytes, checkpointFile);
    data->config = readModelConfig(configFile);
    data->hash = computeHash({bytes, data->config.canonicalText});
    Weights<bool> unused{};
    forEachWeight(data->config.network, unused, [&](bool, const std::string& name, const Shape& shape) {
        if (!found.contains(name))
            fail("{} is not the BioEmu network that {} describes: it lacks {}.", checkpointFile, configFile, name);
        checkTensor(found[name], shape, formatText("To suit {}, {} in {}", configFile, name, checkpointFile));
        data->tensors.insert(found.extract(name));
    });
    for (const auto& [name, tensor] : found)
        if (!tensor.values.empty())
            fail("{} is not the BioEmu network that {} describes: it also has {}.", checkpointFile, configFile, name);
    return data;
}

} // namespace

Model::Model(const std::string& name) : name(name) {
    const fs::path folder = getFolder(name);
    if (isReleased(name) && !exists(folder / "checkpoint.ckpt"))
        fail("The model {0} is not in the cache, so run `openmm-bioemu fetch {0}`.", name);
    if (!is_directory(folder))
        fail("The model \"{}\" is neither a folder nor one of demo, {}.", name, join(getReleasedNames()));
    if (name != "demo" && !isReleased(name))
        this->name = folder;
    data = load(folder / "checkpoint.ckpt", folder / "config.yaml");
}

Model::Model(const std::string& checkpointFile, const std::string& configFile)
    : data(load(checkpointFile, configFile)) {
    name = fs::absolute(checkpointFile);
    this->configFile = fs::absolute(configFile);
}

std::vector<std::string> Model::getReleasedNames() {
    return {"bioemu-v1.0", "bioemu-v1.1", "bioemu-v1.2"};
}

std::string Model::getFolder(const std::string& name) {
    if (name == "demo")
        return getLibraryDirectory().parent_path() / "share/openmm-bioemu/demo";
    if (isReleased(name))
        return fs::path(getCacheDirectory()) / "checkpoints" / name;
    return name.empty() ? name : fs::absolute(name).string();
}

const std::string& Model::getName() const {
    return name;
}

const std::string& Model::getConfigFile() const {
    return configFile;
}

const std::string& Model::getHash() const {
    return data->hash;
}

const ModelData& Model::getData() const {
    return *data;
}

} // namespace BioEmuPlugin
