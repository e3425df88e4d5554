#include "training/Igso3.h"
#include <algorithm>
#include <cmath>
#include <numbers>

namespace BioEmuPlugin {

namespace {

using std::numbers::pi;

/**
 * The density is proportional to this sum over sin(angle / 2). It is the usual series after Poisson's summation, which
 * needs a few terms where that needs thousands. Returns the sum and its derivative.
 */
std::array<double, 2> sumImages(double angle, double sigma) {
    const int most = 1 + static_cast<int>(1.3 * sigma);
    double sum = 0, slope = 0;
    for (int turns = -most; turns <= most; turns++) {
        const double image = angle + 2 * pi * turns, square = image * image / (sigma * sigma);
        const double term = (turns % 2 == 0 ? 1 : -1) * std::exp((angle * angle / (sigma * sigma) - square) / 2);
        sum += image * term;
        slope += (1 - square) * term;
    }
    return {sum, slope};
}

} // namespace

// sumImages() leaves out the nearest image's Gaussian, which could underflow.
Igso3::Igso3(double sigma) : sigma(sigma), binWidth(std::min(pi, 6.5 * sigma) / NumBins) {
    for (int bin = 0; bin < NumBins; bin++) {
        const double angle = (bin + 0.5) * binWidth;
        summed.at(bin + 1) = summed.at(bin) + std::sin(angle / 2) * sumImages(angle, sigma)[0] *
                                                  std::exp(-angle * angle / (2 * sigma * sigma));
    }
}

double Igso3::getQuantile(double share) const {
    const double target = share * summed.back();
    const auto bin = std::lower_bound(summed.begin() + 1, summed.end() - 1, target) - summed.begin() - 1;
    return binWidth * (static_cast<double>(bin) + (target - summed.at(bin)) / (summed.at(bin + 1) - summed.at(bin)));
}

double Igso3::getScore(double angle) const {
    // Both terms grow without bound at 0, where their difference is linear.
    const double safe = std::max(angle, 1e-3 * sigma);
    const auto [sum, slope] = sumImages(safe, sigma);
    return (slope / sum - 0.5 / std::tan(safe / 2)) * angle / safe;
}

} // namespace BioEmuPlugin
