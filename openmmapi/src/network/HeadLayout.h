#pragma once

namespace BioEmuPlugin {

/** Tuned kernels pad every width to a multiple of this, with zero weights, so that no loop has a remainder. */
constexpr int WidthMultiple = 16;

/**
 * Where one attention head's values lie in a row of the fused products.
 *
 * Projections: query, key and value (`width` each), then 16 x, 16 y and 16 z of the points: 4 query points, 4 key
 * points and 8 value points. Results: the mixed value and the mixed pair value (`width` each), then 8 x, 8 y, 8 z and
 * 8 norms of the mixed points.
 */
struct HeadLayout {
    static constexpr int NumPoints = 16, FirstKeyPoint = 4, FirstValuePoint = 8, NumValuePoints = 8;
    int width;

    constexpr int getKey() const { return width; }
    constexpr int getValue() const { return 2 * width; }
    constexpr int getPoints(int axis) const { return 3 * width + axis * NumPoints; }
    constexpr int getProjectionSize() const { return getPoints(3); }
    constexpr int getPairResult() const { return width; }
    /** Axis 3 is the norm. */
    constexpr int getPointResults(int axis) const { return 2 * width + axis * NumValuePoints; }
    constexpr int getResultSize() const { return getPointResults(4); }
};

} // namespace BioEmuPlugin
