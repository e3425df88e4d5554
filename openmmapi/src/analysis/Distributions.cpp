#include "analysis/Distributions.h"
#include <algorithm>
#include <unsupported/Eigen/SpecialFunctions>

namespace BioEmuPlugin {

namespace {

/** Bisects log(x), since a quantile of a small shape parameter `a` can be far below 1e-16. */
double computeBetaQuantile(double a, double b, double probability) {
    double lower = -700, upper = 0;
    for (int iteration = 0; iteration < 50; iteration++) {
        const double middle = (lower + upper) / 2;
        (Eigen::numext::betainc(a, b, std::exp(middle)) < probability ? lower : upper) = middle;
    }
    return std::exp(lower);
}

} // namespace

double computeStudentQuantile(double degreesOfFreedom) {
    const double x = computeBetaQuantile(degreesOfFreedom / 2, 0.5, 2 * TailProbability);
    return std::sqrt(degreesOfFreedom * (1 - x) / x);
}

double Proportion::computePValue(double limit) const {
    const double count = std::min(value, 1.0) * size;
    return count > 0 ? Eigen::numext::betainc(count, size - count + 1, limit) : 1;
}

double Proportion::computeLowerBound() const {
    const double count = std::min(value, 1.0) * size;
    return count > 0 ? computeBetaQuantile(count, size - count + 1, TailProbability) : 0;
}

} // namespace BioEmuPlugin
