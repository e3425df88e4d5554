#pragma once

#include <string>

namespace BioEmuPlugin {

/** The defaults are the bioemu package's, for settings that a file leaves out. */
struct NetworkConfig {
    static constexpr int QueryPoints = 4, ValuePoints = 8;
    static constexpr float NormEpsilon = 1e-5F;
    int width = 512, pairWidth = 256, hiddenWidth = 1024, numLayers = 8, numHeads = 32;
    int numBuckets = 64, maxRelativeDistance = 128;
    /** Whether each layer rescales and shifts its inputs by residue type, as version 1.2 does. */
    bool hasResidueGates = false;
    double dropout = 0.1;

    int getHeadWidth() const { return width / numHeads; }
};

struct DiffusionConfig {
    double cosineOffset = 0.008;
    double minSigma = 0.02, maxSigma = 1.65;
    /** The table of the rotation score's scale. */
    int numSigmas = 1000, numAngles = 2000, maxOrder = 2000;
    double firstTableTime = 1e-4, angleExponent = 3, tolerance = 1e-7;
};

struct ModelConfig {
    NetworkConfig network;
    DiffusionConfig diffusion;
    /** Every setting's value, free of the file's layout and comments. */
    std::string canonicalText;
};

/** Read a config.yaml of the bioemu package. */
ModelConfig readModelConfig(const std::string& path);

} // namespace BioEmuPlugin
