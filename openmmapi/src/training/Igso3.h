#pragma once

#include <array>

namespace BioEmuPlugin {

/** The isotropic Gaussian on SO(3), which rotational diffusion reaches from the identity. */
class Igso3 {
public:
    explicit Igso3(double sigma);
    /** The angle of rotation below which a given share of the distribution lies. */
    double getQuantile(double share) const;
    /** The derivative by the angle of the logarithm of the density. The score is this along the axis. */
    double getScore(double angle) const;

private:
    static constexpr int NumBins = 256;
    double sigma, binWidth;
    std::array<double, NumBins + 1> summed{};
};

} // namespace BioEmuPlugin
