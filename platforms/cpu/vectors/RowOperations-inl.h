// The operations on single rows. VectorKernels.cpp includes this once for each instruction set.

/** Philox::generate() for N consecutive blocks of a stream. */
HWY_INLINE void generateBits(const RandomStream& stream, uint32_t firstBlock, uint32_t* bits) {
    const Philox::Block start = stream.getCounter(firstBlock);
    std::array counter = {Iota(words, start[0]), Set(words, start[1]), Set(words, start[2]), Set(words, start[3])};
    auto low = static_cast<uint32_t>(stream.seed), high = static_cast<uint32_t>(stream.seed >> 32);
#pragma GCC unroll 10
    for (int round = 0; round < Philox::Rounds; round++) {
        const auto first = Set(words, Philox::Multipliers[0]), second = Set(words, Philox::Multipliers[1]);
        const auto firstEven = BitCast(words, MulEven(counter[0], first));
        const auto firstOdd = BitCast(words, MulOdd(counter[0], first));
        const auto secondEven = BitCast(words, MulEven(counter[2], second));
        const auto secondOdd = BitCast(words, MulOdd(counter[2], second));
        counter = {Xor3(InterleaveOdd(words, secondEven, secondOdd), counter[1], Set(words, low)),
                   InterleaveEven(words, secondEven, secondOdd),
                   Xor3(InterleaveOdd(words, firstEven, firstOdd), counter[3], Set(words, high)),
                   InterleaveEven(words, firstEven, firstOdd)};
        low += Philox::KeySteps[0];
        high += Philox::KeySteps[1];
    }
    StoreInterleaved4(counter[0], counter[1], counter[2], counter[3], words, bits);
}

/** x Phi(x), with the complementary error function to 1.5e-7 (Abramowitz and Stegun, 7.1.26). */
HWY_INLINE Vector gelu(Vector x) {
    const Vector size = Abs(x);
    const Vector t = Div(Set(d, 1), MulAdd(size, Set(d, 0.3275911F / std::numbers::sqrt2_v<float>), Set(d, 1)));
    Vector series = Set(d, 1.061405429F / 2);
    for (const float term : {-1.453152027F, 1.421413741F, -0.284496736F, 0.254829592F})
        series = MulAdd(series, t, Set(d, term / 2));
    const Vector bell = exponentiate<false>(Mul(Mul(x, x), Set(d, -std::numbers::log2e_v<float> / 2)));
    return NegMulAdd(Mul(size, t), Mul(series, bell), ZeroIfNegative(x));
}

class RowOperations : public VectorKernels {
public:
    const char* getName() const override { return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET); }

    int getLanes() const override { return N; }

    void store(const float* row, int width, const Rows& output) const override {
        const Rows target = output;
        for (int i = 0; i < width; i += N)
            storeAt(LoadU(d, row + i), target, i);
    }

    void normalize(const float* row, int used, int width, const Rows& output) const override {
        Vector sum = Zero(d), squares = Zero(d);
        for (int i = 0; i < width; i += N)
            sum = Add(sum, LoadU(d, row + i));
        const Vector mean = Set(d, ReduceSum(d, sum) / static_cast<float>(used));
        for (int i = 0; i < used; i += N) {
            const Vector deviation =
                IfThenElseZero(FirstN(d, std::min<int>(N, used - i)), Sub(LoadU(d, row + i), mean));
            squares = MulAdd(deviation, deviation, squares);
        }
        const float variance = ReduceSum(d, squares) / static_cast<float>(used);
        const Vector scale = Set(d, 1 / std::sqrt(variance + NetworkConfig::NormEpsilon));
        const Rows target = output;
        for (int i = 0; i < width; i += N)
            storeAt(Mul(Sub(LoadU(d, row + i), mean), scale), target, i);
    }

    void add(const float* first, const float* second, int width, float* sum) const override {
        for (int i = 0; i < width; i += N)
            StoreU(Add(LoadU(d, first + i), LoadU(d, second + i)), d, sum + i);
    }

    void scaleAndShift(const float* row, const float* scale, const float* shift, int width,
                       float* output) const override {
        for (int i = 0; i < width; i += N)
            StoreU(MulAdd(LoadU(d, row + i), LoadU(d, scale + i), LoadU(d, shift + i)), d, output + i);
    }

    void activate(float* row, int width, Activation activation) const override {
        for (int i = 0; activation == Activation::Gelu && i < width; i += N)
            StoreU(gelu(LoadU(d, row + i)), d, row + i);
        for (int i = 0; activation == Activation::Relu && i < width; i += N) {
            const Vector value = LoadU(d, row + i); // The comparison lets a NaN of either sign through.
            StoreU(IfThenZeroElse(Lt(value, Zero(d)), value), d, row + i);
        }
    }

    void dropOut(float* row, int width, const RandomStream& stream, float rate) const override {
        constexpr int perVector = N * DropoutElementsPerBlock, perPass = 4 * perVector;
        constexpr RebindToSigned<Floats> integers;
        const auto threshold = Set(integers, static_cast<int>(getDropoutThreshold(rate)));
        const Vector factor = Set(d, 1 / (1 - rate));
        for (int first = 0; first < width; first += perPass) {
            const int count = std::min(perPass, width - first);
            std::array<uint32_t, perPass / 2> bits;
            for (int i = 0; i < count; i += perVector)
                generateBits(stream, (first + i) / DropoutElementsPerBlock, &bits[i / 2]);
            for (int i = 0; i < count; i += N) {
                const auto packed = LoadU(Half<Words>(), &bits[i / 2]);
                const auto draws = PromoteTo(integers, BitCast(Rebind<uint16_t, Floats>(), packed));
                const Vector kept = Mul(LoadU(d, row + first + i), factor);
                StoreU(IfThenZeroElse(RebindMask(d, Lt(draws, threshold)), kept), d, row + first + i);
            }
        }
    }

    void placePoints(const Rows& points, std::span<const Frame> frames) const override {
        constexpr ptrdiff_t count = HeadLayout::NumPoints;
        for (size_t row = 0; row < frames.size(); row++) {
            const Frame& frame = frames[row];
            for (float *x = points[row], *end = x + count; x < end; x += N) {
                const Vectors<3> local = {LoadU(d, x), LoadU(d, x + count), LoadU(d, x + 2 * count)};
                for (int axis = 0; axis < 3; axis++) {
                    Vector global = Set(d, frame.position[axis]);
                    for (int k = 0; k < 3; k++)
                        global = MulAdd(Set(d, frame.rotation[3 * axis + k]), local[k], global);
                    StoreU(global, d, x + axis * count);
                }
            }
        }
    }
};
