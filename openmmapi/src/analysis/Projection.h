#pragma once

#include "analysis/FrameBlocks.h"
#include "analysis/MeanEstimator.h"

namespace BioEmuPlugin {

/** Two linear combinations of CA distances, with zero mean and unit variance on the ensemble that they were fitted on.
 */
class Projection {
public:
    /**
     * @param atoms     the CA atoms of the shared residues
     * @param lag       0 for PCA, else TICA's lag in frames
     * @param progress  called with the number of frames of each block
     */
    Projection(const Ensemble& ensemble, const std::vector<int>& atoms, int lag,
               const std::function<void(int)>& progress);
    Eigen::Vector2f apply(const Eigen::Matrix3Xf& centres) const;
    const std::vector<double>& getEigenvalues() const { return eigenvalues; }
    /**
     * The standard deviation of each coordinate on new frames of the same distribution, which overfitting moves away
     * from 1. It is cross-validated between the ensemble's halves, so it overstates that effect.
     */
    const Eigen::Array2f& getHeldOutScale() const { return heldOutScale; }

private:
    Eigen::VectorXd measure(const Eigen::Matrix3Xf& centres) const;
    std::vector<std::array<int, 2>> pairs;
    Eigen::VectorXd mean;
    Eigen::Matrix2Xd axes;
    std::vector<double> eigenvalues;
    Eigen::Array2f heldOutScale = Eigen::Array2f::Ones();
};

} // namespace BioEmuPlugin
