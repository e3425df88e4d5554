#pragma once

#include <memory>
#include <string>
#include <vector>

namespace BioEmuPlugin {

struct ModelData;

/** A score network and its diffusion processes. A Model never changes, and copies share their weights. */
class Model {
public:
    /**
     * Load a model.
     *
     * @param name  "demo", one of getReleasedNames(), or a folder with checkpoint.ckpt and config.yaml. A released
     *              model has to be in the cache, where `openmm-bioemu fetch` puts it.
     */
    explicit Model(const std::string& name);
    /** Load a model from a state dict that torch.save() wrote and its YAML configuration. No code in them is run. */
    Model(const std::string& checkpointFile, const std::string& configFile);
    /** The names of the released models. */
    static std::vector<std::string> getReleasedNames();
    /** The folder in which a model of the given name is looked for. */
    static std::string getFolder(const std::string& name);
    /** "demo", a released name, or else the absolute path of the folder or the checkpoint that was given. */
    const std::string& getName() const;
    /** The absolute path of the configuration if it was given separately, else "". */
    const std::string& getConfigFile() const;
    /** A SHA-256 digest of the checkpoint and of the settings in the configuration. */
    const std::string& getHash() const;
    /** The weights and the configuration, for kernels. */
    const ModelData& getData() const;

private:
    std::string name, configFile;
    std::shared_ptr<const ModelData> data;
};

} // namespace BioEmuPlugin
