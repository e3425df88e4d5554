// The best rotation for each lane, by the quaternion characteristic polynomial (Theobald, Acta Cryst. A61, 478, 2005).
// VectorKernels.cpp includes this once for each instruction set.

using Doubles = Repartition<double, Floats>;
using Wide = Vec<Doubles>;
constexpr Doubles wide;

/** Horn's symmetric matrix, whose top eigenvector is the quaternion, from the sums of x[i] y[j] at 3 i + j. */
class KeyMatrix {
public:
    /** One half of the lanes, since the polynomial loses too much in float32. */
    KeyMatrix(const Vectors<9>& sums, bool upper) {
        std::array<Wide, 9> s;
        Wide squares = Set(wide, 1e-60);
        for (int i = 0; i < 9; i++) {
            s[i] = upper ? PromoteUpperTo(wide, sums[i]) : PromoteLowerTo(wide, sums[i]);
            squares = MulAdd(s[i], s[i], squares);
        }
        const auto [xx, xy, xz, yx, yy, yz, zx, zy, zz] = s;
        k = {{{xx + yy + zz, yz - zy, zx - xz, xy - yx},
              {yz - zy, xx - yy - zz, xy + yx, zx + xz},
              {zx - xz, xy + yx, yy - xx - zz, yz + zy},
              {xy - yx, zx + xz, yz + zy, zz - xx - yy}}};
        const Wide quadratic = Set(wide, -2) * squares;
        const Wide linear =
            Set(wide, -8) * (xx * (yy * zz - yz * zy) - xy * (yx * zz - yz * zx) + xz * (yx * zy - yy * zx));
        const Wide constant = k[0][0] * getMinor<0, 0>() - k[0][1] * getMinor<0, 1>() + k[0][2] * getMinor<0, 2>() -
                              k[0][3] * getMinor<0, 3>();
        // Newton's method, from a bound above every root
        top = Sqrt(Set(wide, 3.000001) * squares);
        for (int round = 0; round < 50; round++) {
            const Wide square = top * top, inner = (square + quadratic) * top + linear;
            const Wide slope = (Set(wide, 4) * square + quadratic + quadratic) * top + linear;
            const Wide step = IfThenElseZero(Gt(slope, Zero(wide)), Max(Zero(wide), (inner * top + constant) / slope));
            top = top - step;
            if (AllTrue(wide, Le(step, Set(wide, 1e-9) * top)))
                break;
        }
    }

    Wide getTop() const { return top; }

    /** By rows, from x to y. */
    std::array<Wide, 9> takeRotation() {
        // Just above the root, so that a double one, as for atoms on a line, still leaves an adjugate.
        for (int i = 0; i < 4; i++)
            k[i][i] = k[i][i] - top * Set(wide, 1 + 1e-10);
        // Each column of the adjugate is a multiple of the quaternion, and the largest is the most accurate.
        const Wide a01 = Neg(getMinor<0, 1>()), a02 = getMinor<0, 2>(), a03 = Neg(getMinor<0, 3>());
        const Wide a12 = Neg(getMinor<1, 2>()), a13 = getMinor<1, 3>(), a23 = Neg(getMinor<2, 3>());
        const std::array<std::array<Wide, 4>, 4> adjugate = {{{getMinor<0, 0>(), a01, a02, a03},
                                                              {a01, getMinor<1, 1>(), a12, a13},
                                                              {a02, a12, getMinor<2, 2>(), a23},
                                                              {a03, a13, a23, getMinor<3, 3>()}}};
        std::array<Wide, 4> q = {Set(wide, 1), Zero(wide), Zero(wide), Zero(wide)};
        Wide largest = Zero(wide);
        for (int i = 0; i < 4; i++) {
            const auto isLarger = Gt(Abs(adjugate[i][i]), largest);
            largest = Max(largest, Abs(adjugate[i][i]));
            for (int j = 0; j < 4; j++)
                q[j] = IfThenElse(isLarger, adjugate[i][j], q[j]);
        }
        const auto [w, x, y, z] = q;
        const Wide one = Set(wide, 1), f = Set(wide, 2) / (w * w + x * x + y * y + z * z);
        return {one - f * (y * y + z * z), f * (x * y - w * z),       f * (x * z + w * y),
                f * (x * y + w * z),       one - f * (x * x + z * z), f * (y * z - w * x),
                f * (x * z - w * y),       f * (y * z + w * x),       one - f * (x * x + y * y)};
    }

private:
    template <int Row, int Column> HWY_INLINE Wide getMinor() const {
        const auto &a = k[Row < 1 ? 1 : 0], &b = k[Row < 2 ? 2 : 1], &c = k[Row < 3 ? 3 : 2];
        constexpr int i = Column < 1 ? 1 : 0, j = Column < 2 ? 2 : 1, l = Column < 3 ? 3 : 2;
        return a[i] * (b[j] * c[l] - b[l] * c[j]) - a[j] * (b[i] * c[l] - b[l] * c[i]) +
               a[l] * (b[i] * c[j] - b[j] * c[i]);
    }
    std::array<std::array<Wide, 4>, 4> k;
    Wide top;
};

HWY_INLINE Vector joinHalves(Wide lower, Wide upper) {
    return Combine(d, DemoteTo(Half<Floats>(), upper), DemoteTo(Half<Floats>(), lower));
}

HWY_NOINLINE Vectors<9> findRotation(const Vectors<9>& sums) {
    const std::array<Wide, 9> lower = KeyMatrix(sums, false).takeRotation(),
                              upper = KeyMatrix(sums, true).takeRotation();
    Vectors<9> rotation;
    for (int i = 0; i < 9; i++)
        rotation[i] = joinHalves(lower[i], upper[i]);
    return rotation;
}
