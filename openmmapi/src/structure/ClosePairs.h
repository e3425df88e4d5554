#pragma once

#include <Eigen/Core>

namespace BioEmuPlugin {

/**
 * Call visit(i, j) for the points that are under `reach` apart, with j at least `separation` after i, until it returns
 * true. Returns that i, or -1.
 */
template <class Visitor> int findClosePair(const Eigen::Matrix3Xf& points, float reach, int separation, Visitor visit) {
    // Most blocks have no close point, and vectors rule those out at once. The padding is far from everything.
    constexpr int block = 8;
    const auto count = static_cast<int>(points.cols());
    Eigen::ArrayX3f rows = Eigen::ArrayX3f::Constant(count + block, 3, 1e18F);
    rows.topRows(count) = points.transpose();
    for (int i = 0; i < count; i++) {
        for (int first = i + separation; first < count; first += block) {
            const auto along = [&](int axis) {
                return (rows.col(axis).segment<block>(first) - rows(i, axis)).square();
            };
            const Eigen::Array<float, block, 1> squares = along(0) + along(1) + along(2);
            if (squares.minCoeff() >= reach * reach)
                continue;
            for (int k = 0; k < block && first + k < count; k++)
                if (squares[k] < reach * reach && visit(i, first + k))
                    return i;
        }
    }
    return -1;
}

} // namespace BioEmuPlugin
