#pragma once

#include <Eigen/Geometry>
#include <numbers>

namespace BioEmuPlugin {

using Point = Eigen::Vector3f;

constexpr float Degree = std::numbers::pi_v<float> / 180;

inline float getAngle(const Point& a, const Point& b, const Point& c) {
    return std::atan2((a - b).cross(c - b).norm(), (a - b).dot(c - b));
}

/** The cosine and the sine of a dihedral angle, with IUPAC's sign; or zeros if there is none. */
inline Eigen::Vector2f getDihedralDirection(const Point& a, const Point& b, const Point& c, const Point& d) {
    const Point axis = c - b, first = (b - a).cross(axis), second = axis.cross(d - c);
    return Eigen::Vector2f(first.dot(second), axis.norm() * (b - a).dot(second)).normalized();
}

inline float getDihedral(const Point& a, const Point& b, const Point& c, const Point& d) {
    const Eigen::Vector2f direction = getDihedralDirection(a, b, c, d);
    return std::atan2(direction.y(), direction.x());
}

/** How far apart two angles are, from 0 to pi. */
inline float getAngleDistance(float first, float second) {
    return std::abs(std::remainder(first - second, 360 * Degree));
}

/** The point d with the given length c-d, angle b-c-d and dihedral a-b-c-d. */
inline Point placePoint(const Point& a, const Point& b, const Point& c, float length, float angle, float dihedral) {
    const Point axis = (c - b).normalized(), normal = (b - a).cross(axis).normalized();
    return c + length * (std::sin(angle) * (std::cos(dihedral) * normal.cross(axis) + std::sin(dihedral) * normal) -
                         std::cos(angle) * axis);
}

/** The third neighbour of a flat atom. */
inline Point placeInPlane(const Point& center, const Point& first, const Point& second, float length) {
    return center + length * ((center - first).normalized() + (center - second).normalized()).normalized();
}

} // namespace BioEmuPlugin
