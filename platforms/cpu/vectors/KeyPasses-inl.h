// The passes over the keys that every kind of attention makes.
// VectorKernels.cpp includes this once for each instruction set.
//
// Each lane is a query, so keys and values are broadcast from their rows, no sum crosses lanes, and the only temporary
// is one vector for each key.

constexpr bool Has32Registers = HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM_A64;
/** The numbers of sums that one pass over the keys keeps in registers. */
constexpr int Channels = Has32Registers ? 16 : 8, PointChannels = Has32Registers ? 24 : 8;

/** Brings memory into the second-level cache, at most a line at each step. */
class Prefetcher {
public:
    Prefetcher(std::span<const float> memory, size_t numSteps)
        : next(memory.data()), stride(std::min<size_t>(16, memory.size() / numSteps)) {}
    void step() {
        __builtin_prefetch(next, 0, 2);
        next += stride;
    }

private:
    const float* next;
    size_t stride;
};

template <bool Fast> struct KeyPasses {
    int length;
    /** A vector for each key: its logit, and then its weight. */
    float* weights;
    Prefetcher nextTerms, nextKeys;

    /** The logits become `start`, which moves by `startStep`, plus the products of Count channels. */
    template <int Count>
    HWY_NOINLINE void addProducts(const float* queries, const Rows& keys, const float* start, ptrdiff_t startStep) {
        Vectors<Count> query;
        for (int c = 0; c < Count; c++)
            query[c] = Load(d, queries + c * N);
        const size_t stride = keys.stride;
        const float* key = keys[0];
        Prefetcher prefetcher = nextTerms;
        for (float *logit = weights, *end = weights + length * N; logit < end;
             logit += N, start += startStep, key += stride) {
            Vectors<2> sums = {Load(d, start), Zero(d)}; // Two, to halve the chain of dependent additions
#pragma GCC unroll 16
            for (int c = 0; c < Count; c++)
                sums[c % 2] = MulAdd(query[c], Set(d, key[c]), sums[c % 2]);
            Store(Add(sums[0], sums[1]), d, logit);
            prefetcher.step();
        }
        nextTerms = prefetcher;
    }

    /** Returns the inverse of their sum. */
    Vector computeWeights(Vector largest) const {
        Vector sum = Zero(d);
        for (float *weight = weights, *end = weights + length * N; weight < end; weight += N) {
            const Vector value = exponentiate<Fast>(Sub(Load(d, weight), largest));
            sum = Add(sum, value);
            Store(value, d, weight);
        }
        return Div(Set(d, 1), sum);
    }

    /** Average Count channels over the keys. `read(source, c)` gives a channel from a source that moves by `step`. */
    template <int Count, class Reader>
    HWY_NOINLINE void mix(const float* source, size_t step, Vector scale, float* output, Reader read) {
        Prefetcher prefetcher = nextKeys;
        Vectors<Count> sums;
#pragma GCC unroll 24
        for (int c = 0; c < Count; c++)
            sums[c] = Zero(d);
        for (const float *key = weights, *end = weights + length * N; key < end; key += N, source += step) {
            const Vector weight = Load(d, key);
#pragma GCC unroll 24
            for (int c = 0; c < Count; c++)
                sums[c] = MulAdd(weight, read(source, c), sums[c]);
            prefetcher.step();
            prefetcher.step();
        }
        nextKeys = prefetcher;
#pragma GCC unroll 24
        for (int c = 0; c < Count; c++)
            Store(Mul(sums[c], scale), d, output + c * N);
    }

    template <int Count> void mixRows(const Rows& values, Vector scale, float* output) {
        mix<Count>(values[0], values.stride, scale, output,
                   [](const float* row, int c) HWY_ATTR { return Set(d, row[c]); });
    }
};
