// The vector types, and what the kernels share. VectorKernels.cpp includes this once for each instruction set.

using Floats = ScalableTag<float>;
using Words = RebindToUnsigned<Floats>;
using Vector = Vec<Floats>;
constexpr Floats d;
constexpr Words words;
constexpr ptrdiff_t N = MaxLanes(d);
static_assert(WidthMultiple % N == 0);

template <int Count> using Vectors = std::array<Vector, Count>;

HWY_INLINE void storeAt(Vector values, const Rows& output, ptrdiff_t offset) {
    constexpr Rebind<hwy::bfloat16_t, Floats> halves;
    if (output.isBfloat16)
        StoreU(DemoteTo(halves, values), halves, static_cast<hwy::bfloat16_t*>(output.data) + offset);
    else
        StoreU(values, d, static_cast<float*>(output.data) + offset);
}

HWY_INLINE Vectors<N> transpose(Vectors<N> rows) {
#pragma GCC unroll 4
    for (ptrdiff_t round = 1; round < N; round *= 2) {
        Vectors<N> mixed;
#pragma GCC unroll 8
        for (ptrdiff_t i = 0; i < N / 2; i++) {
            mixed[2 * i] = InterleaveWholeLower(d, rows[i], rows[i + N / 2]);
            mixed[2 * i + 1] = InterleaveWholeUpper(d, rows[i], rows[i + N / 2]);
        }
        rows = mixed;
    }
    return rows;
}

/** Turn N columns of up to N rows into N aligned vectors. The last row fills the lanes that are left. */
HWY_NOINLINE void loadColumns(const Rows& rows, ptrdiff_t count, float* columns) {
    Vectors<N> loaded;
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < N; i++)
        loaded[i] = LoadU(d, static_cast<const float*>(rows.data) + std::min(i, count - 1) * rows.stride);
    const Vectors<N> turned = transpose(loaded);
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < N; i++)
        Store(turned[i], d, columns + i * N);
}

/** The reverse of loadColumns(). */
HWY_NOINLINE void storeColumns(const float* columns, ptrdiff_t count, const Rows rows) {
    Vectors<N> loaded;
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < N; i++)
        loaded[i] = Load(d, columns + i * N);
    const Vectors<N> turned = transpose(loaded);
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < N; i++)
        if (i < count)
            storeAt(turned[i], rows, i * static_cast<ptrdiff_t>(rows.stride));
}

/** 2^x for x <= 0, to 2e-7, or if Fast to 8e-4. */
template <bool Fast> HWY_INLINE Vector exponentiate(Vector x) {
    // The floor keeps products with the result from being subnormal, which is slow.
    x = Max(x, Set(d, -60));
    const Vector magic = Set(d, 0x1.8p23F); // Adding it leaves the nearest integer in the low bits.
    const Vector rounded = Add(x, magic), fraction = Sub(x, Sub(rounded, magic));
    constexpr int degree = Fast ? 3 : 6;
    constexpr auto taylor = [] {
        std::array<float, degree + 1> terms = {1};
        for (int i = 1; i <= degree; i++)
            terms[i] = terms[i - 1] * std::numbers::ln2_v<float> / static_cast<float>(i);
        return terms;
    }();
    Vector sum = Set(d, taylor[degree]);
    for (int i = degree - 1; i >= 0; i--)
        sum = MulAdd(sum, fraction, Set(d, taylor[i]));
    return BitCast(d, Add(BitCast(words, sum), ShiftLeft<23>(BitCast(words, rounded))));
}
