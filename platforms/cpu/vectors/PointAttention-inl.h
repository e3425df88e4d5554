// The score network's point attention. VectorKernels.cpp includes this once for each instruction set.

/** Add the root of a positive number to a sum, times RootFactor. */
template <bool Fast> HWY_INLINE Vector addRoot(Vector square, Vector sum) {
    if constexpr (!HWY_ARCH_X86)
        return Add(sum, Sqrt(square));
    const Vector inverse = ApproximateReciprocalSqrt(square); // 12 bits or more
    if constexpr (Fast)
        return MulAdd(square, inverse, sum);
    const Vector root = Mul(square, inverse);
    return MulAdd(root, NegMulAdd(root, inverse, Set(d, 3)), sum); // One step of Newton's method, not yet halved
}
template <bool Fast> constexpr float RootFactor = HWY_ARCH_X86 && !Fast ? 2 : 1;

template <bool Fast> class PointAttention {
public:
    explicit PointAttention(const AttentionTask& task)
        : task(task), layout{task.pairTerms.headWidth}, length(task.pairTerms.length), queries(task.scratch),
          results(queries + layout.getProjectionSize() * N),
          passes{length, results + layout.getResultSize() * N,
                 Prefetcher(task.nextPairTerms, length * (layout.width / Channels + 1L)),
                 Prefetcher(
                     {task.nextProjections, task.nextProjections == nullptr ? 0 : length * task.projections.stride},
                     2L * length * (2 * layout.width / Channels + 3 * HeadLayout::NumValuePoints / PointChannels))} {}

    void run() {
        const ptrdiff_t count = std::min<ptrdiff_t>(N, length - task.firstQuery);
        const size_t resultBytes = layout.getResultSize() * task.results.getElementSize();
        for (ptrdiff_t row = 0; row < count; row++)
            for (size_t offset = 0; offset < resultBytes; offset += 64)
                __builtin_prefetch(static_cast<std::byte*>(task.results.from(row).data) + offset, 1, 2);
        for (int c = 0; c < layout.width; c += N)
            loadColumns(task.projections.from(task.firstQuery, c), count, queries + c * N);
        for (int axis = 0; axis < 3; axis++)
            loadColumns(task.projections.from(task.firstQuery, layout.getPoints(axis)), count,
                        queries + layout.getPoints(axis) * N);
        for (int c = 0; c < layout.width; c += Channels)
            passes.template addProducts<Channels>(queries + c * N, task.projections.from(0, layout.getKey() + c),
                                                  c == 0 ? task.pairTerms.data : passes.weights, N);
        const Vector scale = passes.computeWeights(subtractDistances());
        mixValues(scale);
        mixPairValues(scale);
        returnPointsToResidue();
        for (int c = 0; c < layout.getResultSize(); c += N)
            storeColumns(results + c * N, count, task.results.from(0, c));
    }

private:
    /** Finish the logits, and return the largest. */
    HWY_NOINLINE Vector subtractDistances() const {
        constexpr int Points = NetworkConfig::QueryPoints;
        Vectors<3 * Points> query;
        for (int c = 0; c < 3 * Points; c++)
            query[c] = Load(d, queries + (layout.getPoints(c % 3) + c / 3) * N);
        const Vector distanceWeight = Set(d, task.distanceWeight / RootFactor<Fast>);
        const size_t stride = task.projections.stride;
        const float* key = task.projections[0] + layout.getPoints(0) + HeadLayout::FirstKeyPoint;
        Prefetcher prefetcher = passes.nextTerms;
        Vector largest = Set(d, hwy::LowestValue<float>());
        for (float *logit = passes.weights, *end = logit + length * N; logit < end; logit += N, key += stride) {
            Vector distances = Zero(d);
#pragma GCC unroll 4
            for (int point = 0; point < Points; point++) {
                Vector square = Set(d, 1e-30F);
                for (int axis = 0; axis < 3; axis++) {
                    const Vector offset =
                        Sub(query[3 * point + axis], Set(d, key[axis * HeadLayout::NumPoints + point]));
                    square = MulAdd(offset, offset, square);
                }
                distances = addRoot<Fast>(square, distances);
            }
            const Vector value = NegMulAdd(distanceWeight, distances, Load(d, logit));
            largest = Max(largest, value);
            Store(value, d, logit);
            prefetcher.step();
        }
        return largest;
    }

    void mixValues(Vector scale) {
        constexpr int perAxis = HeadLayout::NumValuePoints;
        const Rows& rows = task.projections;
        for (int first = 0; first < layout.width; first += Channels)
            passes.template mixRows<Channels>(rows.from(0, layout.getValue() + first), scale, results + first * N);
        for (int axis = 0; axis < 3; axis += PointChannels / perAxis)
            passes.template mix<PointChannels>(
                rows[0] + layout.getPoints(axis) + HeadLayout::FirstValuePoint, rows.stride, scale,
                results + layout.getPointResults(axis) * N, [](const float* row, int c) HWY_ATTR {
                    return Set(d, row[c / perAxis * HeadLayout::NumPoints + c % perAxis]);
                });
    }

    void mixPairValues(Vector scale) {
        constexpr ptrdiff_t step = (Fast ? Channels / 2 : Channels) * N;
        for (int first = 0; first < layout.width; first += Channels)
            passes.template mix<Channels>(
                task.pairTerms.data + length * (N + first / Channels * step), step, scale,
                results + (layout.getPairResult() + first) * N, [](const float* values, int c) HWY_ATTR {
                    if constexpr (!Fast)
                        return Load(d, values + c * N);
                    // packPair() has allowed for the low half, so it need not be cleared.
                    const Vector both = Load(d, values + c / 2 * N);
                    return c % 2 == 0 ? BitCast(d, ShiftLeft<16>(BitCast(words, both))) : both;
                });
    }

    void returnPointsToResidue() const {
        const auto frame = [&](int number) HWY_ATTR { return LoadU(d, task.frames[number]); };
        for (int point = 0; point < HeadLayout::NumValuePoints; point++) {
            const auto at = [&](int axis) { return results + (layout.getPointResults(axis) + point) * N; };
            Vectors<3> offset;
            for (int axis = 0; axis < 3; axis++)
                offset[axis] = Sub(Load(d, at(axis)), frame(axis));
            Vector square = Zero(d);
            for (int axis = 0; axis < 3; axis++) {
                Vector local = Zero(d);
                for (int k = 0; k < 3; k++)
                    local = MulAdd(frame(3 + 3 * k + axis), offset[k], local);
                square = MulAdd(local, local, square);
                Store(local, d, at(axis));
            }
            Store(Sqrt(square), d, at(3));
        }
    }

    const AttentionTask& task;
    HeadLayout layout;
    int length;
    /** A vector for each column of the projections, and for each column of the results. */
    float *queries, *results;
    KeyPasses<Fast> passes;
};

/** Two bfloat16 in each lane. Read as a float32, the whole lane is as near to `high` as its top half can make it. */
HWY_INLINE Vector packPair(Vector low, Vector high) {
    const auto half = Set(words, 0x8000);
    const auto lowBits = ShiftRight<16>(Add(BitCast(words, low), half));
    // Kept away from zero, so that the subtraction cannot borrow from the sign.
    const auto highBits = BitCast(words, CopySign(Max(Abs(high), Set(d, 0x1p-100F)), high));
    return BitCast(d, Or(And(Sub(Add(highBits, half), lowBits), Set(words, 0xFFFF0000)), lowBits));
}

class ScoreOperations : public RowOperations {
public:
    void packPairTerms(const Rows& values, const Rows& biases, int key,
                       std::span<const PairTile> tiles) const override {
        HWY_ALIGN std::array<float, WidthMultiple * N> headBiases, columns;
        for (size_t head = 0; head < tiles.size(); head++) {
            const PairTile& tile = tiles[head];
            if (head % N == 0)
                loadColumns(biases.from(0, head), N, headBiases.data());
            Store(Load(d, &headBiases[head % N * N]), d, tile.data + key * N);
            const ptrdiff_t step = (tile.fast ? Channels / 2 : Channels) * N;
            for (int first = 0; first < tile.headWidth; first += Channels) {
                float* const target = tile.data + tile.length * (N + first / Channels * step) + key * step;
                for (int c = 0; c < Channels; c += N)
                    loadColumns(values.from(0, head * tile.headWidth + first + c), N,
                                (tile.fast ? columns.data() : target) + c * N);
                for (int c = 0; tile.fast && c < Channels; c += 2)
                    Store(packPair(Load(d, &columns[c * N]), Load(d, &columns[(c + 1) * N])), d, target + c / 2 * N);
            }
        }
    }

    void attend(const AttentionTask& task) const override {
        if (task.pairTerms.fast)
            PointAttention<true>(task).run();
        else
            PointAttention<false>(task).run();
    }
};
