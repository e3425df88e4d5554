#pragma once

namespace BioEmuPlugin {

/** The probability that each end of a 95% interval may be wrong. */
constexpr double TailProbability = 0.025;

/** The 97.5th percentile of Student's t distribution. */
double computeStudentQuantile(double degreesOfFreedom);

/**
 * A proportion observed in `size` independent trials. Neither the size nor the count need be an integer. The tests and
 * bounds are those of Clopper and Pearson, Biometrika 26, 404 (1934).
 */
struct Proportion {
    double value = 0, size = 0;

    Proportion getComplement() const { return {1 - value, size}; }
    /** The one-sided p-value of the hypothesis that the true proportion is at most `limit`. */
    double computePValue(double limit) const;
    /** The lower end of the 95% interval. The upper end is 1 minus that of the complement. */
    double computeLowerBound() const;
};

} // namespace BioEmuPlugin
