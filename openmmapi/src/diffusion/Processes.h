#pragma once

#include "network/ModelConfig.h"
#include <vector>

namespace BioEmuPlugin {

/**
 * The variance-preserving diffusion of positions, x(t) = alpha x(0) + sigma z, with the cosine schedule of Nichol and
 * Dhariwal (ICML 2021).
 */
class PositionProcess {
public:
    explicit PositionProcess(const DiffusionConfig& config);
    float getAlpha(float time) const;
    float getSigma(float time) const;
    /** The rate in dx = -beta x dt / 2 + sqrt(beta) dW. */
    float getBeta(float time) const;
    /** log(alpha / sigma), and its inverse. */
    float getLambda(float time) const;
    float getTime(float lambda) const;
    /** The angle whose cosine is alpha, with no rounding to float32. */
    double getAngle(double time) const;

private:
    float getPhase(float time) const;
    double offset, startCosine;
};

/** The variance-exploding diffusion of rotations, whose kernel is the isotropic Gaussian on SO(3). */
class RotationProcess {
public:
    explicit RotationProcess(const DiffusionConfig& config);
    float getSigma(float time) const;
    /** With no rounding to float32. */
    double getExactSigma(double time) const;
    /** g in dR = g dW. */
    float getDiffusion(float time) const;
    /** The factor from the network's output to the score. Each entry of its table is computed when first needed. */
    float getScoreScale(float time);

private:
    DiffusionConfig config;
    std::vector<float> tableSigmas, tableScales;
};

/** One of `count` evenly spaced values, rounded as torch.linspace rounds it. */
float getEvenlySpaced(float first, float last, int count, int index);

} // namespace BioEmuPlugin
