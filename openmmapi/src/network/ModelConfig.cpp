#include "network/ModelConfig.h"
#include "io/Files.h"
#include "runtime/Error.h"
#include <openmm/OpenMMException.h>
#include <set>
#include <yaml-cpp/yaml.h>

namespace BioEmuPlugin {

namespace {

/** The arguments of one of the bioemu package's classes. */
class Section {
public:
    Section(const YAML::Node& node, std::string name, const std::string& className, std::string& canonicalText)
        : node(node), name(std::move(name)), canonicalText(canonicalText) {
        if (!node || !node.IsMap())
            fail("it has no section {}", this->name);
        if (const auto target = node["_target_"].as<std::string>(className); !target.ends_with(className))
            fail("its {} is a {}, and only {} is supported", this->name, target, className);
    }

    template <class Value> void read(const std::string& key, Value& value, Value least, Value most) {
        known.insert(key);
        if (node[key] && !(YAML::convert<Value>::decode(node[key], value) && value >= least && value <= most))
            fail("{} on line {} must be from {} to {}", key, node[key].Mark().line + 1, least, most);
        canonicalText += formatText("{}.{}={}\n", name, key, value);
    }

    /** A setting that is passed over, or given twice, would change the model without anyone knowing. */
    void checkKeys(std::initializer_list<const char*> harmless) {
        known.insert(harmless.begin(), harmless.end());
        for (const auto& entry : node)
            if (known.erase(entry.first.as<std::string>()) == 0)
                fail("{} on line {} is repeated, or is not a setting of {}", entry.first.as<std::string>(),
                     entry.first.Mark().line + 1, name);
    }

private:
    const YAML::Node node;
    std::string name;
    std::string& canonicalText;
    std::set<std::string> known = {"_target_"};
};

void readNetwork(const YAML::Node& root, ModelConfig& config) {
    NetworkConfig& network = config.network;
    Section section(root["score_model"], "score_model", "DiGConditionalScoreModel", config.canonicalText);
    section.read("dim_model", network.width, 2, 8192);
    section.read("dim_pair", network.pairWidth, 1, 8192);
    section.read("dim_hidden", network.hiddenWidth, 1, 32768);
    section.read("num_layers", network.numLayers, 1, 256);
    section.read("num_heads", network.numHeads, 1, 512);
    section.read("num_buckets", network.numBuckets, 4, 8192);
    section.read("max_distance_relative", network.maxRelativeDistance, network.numBuckets / 4 + 1, 1000000);
    section.read("extra_residue_embeds", network.hasResidueGates, false, true);
    section.read("dropout", network.dropout, 0.0, 0.99);
    section.checkKeys({"dim_single_rep"});
    if (network.width % network.numHeads != 0 || network.width % 2 != 0)
        fail("dim_model must be even and a multiple of num_heads");
}

void readDiffusion(const YAML::Node& processes, ModelConfig& config) {
    if (!processes || !processes.IsMap())
        fail("it has no section sdes");
    DiffusionConfig& diffusion = config.diffusion;
    Section positions(processes["pos"], "pos", "CosineVPSDE", config.canonicalText);
    positions.read("s", diffusion.cosineOffset, 0.0, 1.0);
    positions.checkKeys({});
    Section rotations(processes["node_orientations"], "node_orientations", "DiGSO3SDE", config.canonicalText);
    rotations.read("sigma_min", diffusion.minSigma, 1e-4, 10.0);
    rotations.read("sigma_max", diffusion.maxSigma, diffusion.minSigma, 100.0);
    rotations.read("num_sigma", diffusion.numSigmas, 2, 100000);
    rotations.read("num_omega", diffusion.numAngles, 2, 100000);
    rotations.read("l_max", diffusion.maxOrder, 1, 100000);
    rotations.read("eps_t", diffusion.firstTableTime, 0.0, 0.5);
    rotations.read("omega_exponent", diffusion.angleExponent, 1.0, 10.0);
    rotations.read("tol", diffusion.tolerance, 1e-15, 1e-2);
    rotations.checkKeys({"cache_dir", "overwrite_cache"});
}

} // namespace

ModelConfig readModelConfig(const std::string& path) {
    const std::string text = readFile(path, 1'000'000);
    try {
        const YAML::Node root = YAML::Load(text);
        if (!root.IsMap())
            fail("it has no section score_model");
        ModelConfig config;
        readNetwork(root, config);
        readDiffusion(root["sdes"], config);
        return config;
    } catch (const YAML::Exception& error) {
        fail("Cannot read the configuration {}: {} on line {}.", path, error.msg, error.mark.line + 1);
    } catch (const OpenMM::OpenMMException& error) {
        fail("Cannot read the configuration {}: {}.", path, error.what());
    }
}

} // namespace BioEmuPlugin
