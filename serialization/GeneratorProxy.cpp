#include "bioemu/Generator.h"
#include "bioemu/Runtime.h"
#include "runtime/Error.h"
#include <filesystem>
#include <nlohmann/json.hpp>
#include <openmm/Force.h>
#include <openmm/serialization/SerializationNode.h>
#include <openmm/serialization/SerializationProxy.h>

using OpenMM::SerializationNode;

namespace BioEmuPlugin {

namespace {

constexpr int Version = 1;

std::string getStoreFolder(const std::string& hash) {
    return std::filesystem::path(getCacheDirectory()) / "embeddings" / hash;
}

/** The XML refers to the model and the embedding, so a file that has changed since must not pass for them. */
template <class Loaded> Loaded checkHash(Loaded loaded, const SerializationNode& node) {
    if (loaded.getHash() != node.getStringProperty("hash"))
        fail("The {} that this Generator refers to has changed since the Generator was saved.",
             node.getName() == "Model" ? "model" : "embedding");
    return loaded;
}

Model loadModel(const SerializationNode& node) {
    const std::string name = node.getStringProperty("name"), config = node.getStringProperty("config");
    return checkHash(config.empty() ? Model(name) : Model(name, config), node);
}

Embedding loadEmbedding(const SerializationNode& node, const Model& model) {
    const std::string sequence = node.getStringProperty("sequence");
    if (model.getName() == "demo")
        return checkHash(Embedding::loadDemo(sequence), node);
    if (node.hasProperty("single"))
        return checkHash(Embedding::load(sequence, node.getStringProperty("single"), node.getStringProperty("pair")),
                         node);
    return checkHash(Embedding::loadFromFolder(sequence, getStoreFolder(node.getStringProperty("hash"))), node);
}

void storeEmbedding(const Embedding& embedding, const Model& model, SerializationNode& node) {
    node.setStringProperty("sequence", embedding.getSequence()).setStringProperty("hash", embedding.getHash());
    if (model.getName() == "demo")
        return;
    if (embedding.getSingleFile().empty())
        embedding.save(getStoreFolder(embedding.getHash()));
    else
        node.setStringProperty("single", embedding.getSingleFile()).setStringProperty("pair", embedding.getPairFile());
}

OpenMM::Force* decodeForce(const SerializationNode& node) {
    // OpenMM would build whatever type is named, and take it for a Force.
    if (const std::string type = node.getStringProperty("type"); !type.ends_with("Force"))
        fail("A Generator's forces cannot include a {}.", type);
    return node.decodeObject<OpenMM::Force>();
}

class GeneratorProxy : public OpenMM::SerializationProxy {
public:
    GeneratorProxy() : SerializationProxy("BioEmuGenerator") { registerProxy(typeid(Generator), this); }

    void serialize(const void* object, SerializationNode& node) const override {
        const auto& generator = *static_cast<const Generator*>(object);
        node.setIntProperty("version", Version).setStringProperty("platform", generator.getRequestedPlatformName());
        const Model& model = generator.getModel();
        node.createChildNode("Model")
            .setStringProperty("name", model.getName())
            .setStringProperty("config", model.getConfigFile())
            .setStringProperty("hash", model.getHash());
        storeEmbedding(generator.getEmbedding(), model, node.createChildNode("Embedding"));
        SerializationNode& settings = node.createChildNode("Settings");
        const auto values = nlohmann::json::parse(generator.getSettings());
        for (const auto& [name, value] : values.items())
            settings.setStringProperty(name, value.is_string() ? value.get<std::string>() : value.dump());
        SerializationNode& properties = node.createChildNode("Properties");
        for (const auto& [name, value] : generator.getRequestedProperties())
            properties.setStringProperty(name, value);
        SerializationNode& forces = node.createChildNode("Forces");
        for (int i = 0; i < generator.getNumForces(); i++)
            forces.createChildNode("Force", &generator.getForce(i));
        SerializationNode& residues = node.createChildNode("Residues");
        for (const Residue& residue : generator.getTopology().residues)
            residues.createChildNode("Residue")
                .setStringProperty("id", residue.id)
                .setStringProperty("insertionCode", residue.insertionCode)
                .setStringProperty("chain", residue.chainId);
    }

    void* deserialize(const SerializationNode& node) const override {
        if (node.getIntProperty("version") != Version)
            fail("This Generator was saved in format {}, which needs a newer openmm-bioemu.",
                 node.getIntProperty("version"));
        const Model model = loadModel(node.getChildNode("Model"));
        auto generator = std::make_unique<Generator>(model, loadEmbedding(node.getChildNode("Embedding"), model),
                                                     node.getStringProperty("platform"),
                                                     node.getChildNode("Properties").getProperties());
        // Before the settings, since the forces decide the defaults of the sampler.
        for (const SerializationNode& force : node.getChildNode("Forces").getChildren())
            generator->addForce(decodeForce(force));
        nlohmann::json settings;
        for (const auto& [name, text] : node.getChildNode("Settings").getProperties())
            settings[name] = nlohmann::json::accept(text) ? nlohmann::json::parse(text) : nlohmann::json(text);
        generator->setSettings(settings.dump());
        std::vector<Residue> residues;
        for (const SerializationNode& residue : node.getChildNode("Residues").getChildren())
            residues.push_back({"", residue.getStringProperty("id"), residue.getStringProperty("insertionCode"),
                                residue.getStringProperty("chain")});
        generator->setResidueLabels(residues);
        return generator.release();
    }
};

const GeneratorProxy proxy;

} // namespace

} // namespace BioEmuPlugin
