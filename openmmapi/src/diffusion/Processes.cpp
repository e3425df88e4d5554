#include "diffusion/Processes.h"
#include <Eigen/Core>
#include <algorithm>
#include <numbers>

// The schedules round to float32 where the bioemu package does. At the last time 1 - alpha^2 is 4e-5, so that rounding
// moves sigma, and with it the score, by a thousandth; and it decides which entry of the table a time falls on.

namespace BioEmuPlugin {

namespace {

using std::numbers::pi;

/**
 * The root mean square of one component of the score of IGSO(3), from the series of its density f (Nikolayev and
 * Savyolova, Textures and Microstructures 29, 201, 1997). The model was trained with a plain sum over unevenly spaced
 * angles, and with `tolerance` in each divisor, so this is that sum and not the integral.
 */
double computeScoreScale(double sigma, const DiffusionConfig& config) {
    using Eigen::ArrayXd;
    const double tolerance = config.tolerance;
    const ArrayXd angle = pi * ArrayXd::LinSpaced(config.numAngles, 0, 1).pow(config.angleExponent);
    const ArrayXd halfSine = (angle / 2).sin(), halfCosine = (angle / 2).cos(), versine = 1 - angle.cos();
    // sin(l w) and cos(l w) advance by half an angle at a time.
    ArrayXd sine = ArrayXd::Zero(angle.size()), cosine = ArrayXd::Ones(angle.size()), middleSine, middleCosine;
    ArrayXd density = sine, slope = sine;
    double densityAtZero = 0;
    for (int order = 0; order <= config.maxOrder; order++) {
        const double weight = (2 * order + 1) * std::exp(-order * (order + 1.0) * sigma * sigma / 2);
        if (weight < 1e-16)
            break;
        middleSine = sine * halfCosine + cosine * halfSine;
        middleCosine = cosine * halfCosine - sine * halfSine;
        slope -= weight * (order + 1) * sine;
        sine = middleSine * halfCosine + middleCosine * halfSine;
        cosine = middleCosine * halfCosine - middleSine * halfSine;
        slope += weight * order * sine;
        density += weight * middleSine;
        densityAtZero += weight * (2 * order + 1);
    }
    density = (angle > tolerance).select(density / (halfSine + tolerance), densityAtZero);
    slope = (angle > tolerance).select(slope / (versine + tolerance), 0);
    const ArrayXd probability = (density * versine / pi).abs();
    return std::sqrt(((slope / (density + tolerance)).square() * probability).sum() /
                     (3 * probability.sum() + tolerance));
}

} // namespace

float getEvenlySpaced(float first, float last, int count, int index) {
    const float step = (last - first) / static_cast<float>(count - 1);
    return index < count / 2 ? std::fma(step, static_cast<float>(index), first)
                             : std::fma(-step, static_cast<float>(count - 1 - index), last);
}

PositionProcess::PositionProcess(const DiffusionConfig& config)
    : offset(config.cosineOffset), startCosine(std::cos(offset / (1 + offset) * pi / 2)) {}

float PositionProcess::getPhase(float time) const {
    return (time + static_cast<float>(offset)) / static_cast<float>(1 + offset) * static_cast<float>(pi) / 2;
}

float PositionProcess::getAlpha(float time) const {
    const auto cosine = static_cast<float>(std::cos(static_cast<double>(getPhase(time))));
    return std::clamp(cosine / static_cast<float>(startCosine), 0.0F, 1.0F);
}

float PositionProcess::getSigma(float time) const {
    // Below a time of about 2e-6 alpha rounds to 1, and the score would be infinite.
    const float alpha = std::min(getAlpha(time), std::nextafter(1.0F, 0.0F));
    return std::sqrt(1 - alpha * alpha);
}

float PositionProcess::getBeta(float time) const {
    return static_cast<float>(std::tan(getPhase(time)) * pi / (1 + offset));
}

float PositionProcess::getLambda(float time) const {
    return std::log(getAlpha(time) / getSigma(time));
}

float PositionProcess::getTime(float lambda) const {
    const double alpha = 1 / std::sqrt(1 + std::exp(-2.0 * lambda));
    return static_cast<float>(2 * (1 + offset) / pi * std::acos(startCosine * alpha) - offset);
}

double PositionProcess::getAngle(double time) const {
    return std::acos(std::cos((time + offset) / (1 + offset) * pi / 2) / startCosine);
}

RotationProcess::RotationProcess(const DiffusionConfig& config) : config(config), tableScales(config.numSigmas) {
    for (int i = 0; i < config.numSigmas; i++)
        tableSigmas.push_back(
            getSigma(getEvenlySpaced(static_cast<float>(config.firstTableTime), 1, config.numSigmas, i)));
}

float RotationProcess::getSigma(float time) const {
    const double ratio = static_cast<float>(config.maxSigma / config.minSigma);
    return static_cast<float>(config.minSigma) * static_cast<float>(std::pow(ratio, time));
}

double RotationProcess::getExactSigma(double time) const {
    return config.minSigma * std::pow(config.maxSigma / config.minSigma, time);
}

float RotationProcess::getDiffusion(float time) const {
    return static_cast<float>(getSigma(time) * std::sqrt(2 * std::log(config.maxSigma / config.minSigma)));
}

float RotationProcess::getScoreScale(float time) {
    const auto index =
        std::lower_bound(tableSigmas.begin(), tableSigmas.end() - 1, getSigma(time)) - tableSigmas.begin();
    if (tableScales[index] == 0)
        tableScales[index] = static_cast<float>(computeScoreScale(tableSigmas[index], config));
    return tableScales[index];
}

} // namespace BioEmuPlugin
