#pragma once

#include "steering/Bias.h"

namespace BioEmuPlugin {

/**
 * Sequential Monte Carlo over independent populations of consecutive attempts. Each resampling leaves in the weights
 * what undoes its preferences, so weight times exp(-energy) is the final weight whatever the look-ahead was. Those of
 * different populations are on one scale, and their mean estimates the mean Boltzmann factor under the model.
 */
class Populations {
public:
    Populations(Bias& bias, int numAttempts, int size);
    /** A Selector. */
    std::vector<int> select(const Prediction& prediction);
    /** Rows of the logarithm of the weight, and of the ancestor's place in the population. */
    Tensor getLineage() const;

private:
    Bias& bias;
    int size;
    Eigen::ArrayXd logWeights;
    Eigen::ArrayXi ancestors;
};

/** log(sum(exp(values))), which does not overflow. */
double sumInLogs(const Eigen::Ref<const Eigen::ArrayXd>& values);

} // namespace BioEmuPlugin
