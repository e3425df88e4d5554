#pragma once

#include <Eigen/Core>
#include <array>

namespace BioEmuPlugin {

using RotationMatrix = Eigen::Matrix<float, 3, 3, Eigen::RowMajor>;

// Eigen's views of the plain arrays that kernels share.
inline Eigen::Map<Eigen::Vector3f> view(std::array<float, 3>& vector) {
    return Eigen::Map<Eigen::Vector3f>(vector.data());
}
inline Eigen::Map<const Eigen::Vector3f> view(const std::array<float, 3>& vector) {
    return Eigen::Map<const Eigen::Vector3f>(vector.data());
}
inline Eigen::Map<RotationMatrix> view(std::array<float, 9>& matrix) {
    return Eigen::Map<RotationMatrix>(matrix.data());
}
inline Eigen::Map<const RotationMatrix> view(const std::array<float, 9>& matrix) {
    return Eigen::Map<const RotationMatrix>(matrix.data());
}

} // namespace BioEmuPlugin
