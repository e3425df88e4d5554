#pragma once

#include "bioemu/EnsembleComparison.h"
#include <Eigen/Core>

namespace BioEmuPlugin {

/**
 * A fast simulation of Landscape::compare(), for null distributions. Each bin's count is a Poisson variate around its
 * expected value, so the million draws are never made.
 *
 * @param reference, other  (3, frames): two coordinates, and a weight; each one's weights sum to 1
 * @param drawIndex         selects the random numbers
 */
LandscapeError simulateLandscapeError(const Eigen::Matrix3Xf& reference, const Eigen::Matrix3Xf& other,
                                      double temperature, int drawIndex);

} // namespace BioEmuPlugin
