// The pair terms of one tile of queries. Its rows are its queries for the first key, then for the second, and so on.
//
// Attention reads them in cells. A cell is all that one thread needs for one step, which is four pairs of
// THREAD_QUERIES queries and STEP_KEYS keys: a float4 of biases, then each pair's values. The order of the cells is
// tile, head, step, thread.

#define PAIR_OCTETS (PAIR_WIDTH / 8)
#define HEAD_OCTETS (HEAD_WIDTH / 8)

/** features = product + bias + the relative position's term. The last query fills a tile past the end. */
KERNEL void finishFeatures(GLOBAL const Octet* RESTRICT product, GLOBAL const Floats* RESTRICT bias,
                           GLOBAL const Floats* RESTRICT relativePositions, GLOBAL Octet* RESTRICT features,
                           int firstQuery, int tileQueries, int length) {
    for (int index = GLOBAL_ID; index < length * tileQueries * PAIR_OCTETS; index += GLOBAL_SIZE) {
        const int row = index / PAIR_OCTETS, octet = index % PAIR_OCTETS;
        const int query = min(firstQuery + row % tileQueries, length - 1), key = row / tileQueries;
        float values[8];
        loadOctet(product + index, values);
        addFloats(bias + octet, values);
        addFloats(relativePositions + (query + length - 1 - key) * PAIR_OCTETS + octet, values);
        storeOctet(features + index, values);
    }
}

KERNEL void gateFeatures(GLOBAL const Octet* RESTRICT features, GLOBAL const Floats* RESTRICT scales,
                         GLOBAL const Floats* RESTRICT shifts, GLOBAL const int* RESTRICT labels,
                         GLOBAL Octet* RESTRICT gated, int firstQuery, int tileQueries, int length) {
    for (int index = GLOBAL_ID; index < length * tileQueries * PAIR_OCTETS; index += GLOBAL_SIZE) {
        const int row = index / PAIR_OCTETS, octet = index % PAIR_OCTETS;
        const int query = min(firstQuery + row % tileQueries, length - 1), key = row / tileQueries;
        float values[8];
        loadOctet(features + index, values);
        applyGate(scales, shifts, (NUM_LABELS * labels[query] + labels[key]) * PAIR_OCTETS + octet, values);
        storeOctet(gated + index, values);
    }
}

#ifdef PACKED_PAIR_VALUES
/** Two bfloat16. Read as a float32, the whole word is as near to `high` as its top half can make it. */
INLINE float packTwo(float low, float high) {
    const uint lowBits = (as_uint(low) + 0x8000) >> 16;
    // Kept away from zero, so that the subtraction cannot borrow from the sign.
    const uint highBits = as_uint(copysign(fmax(fabs(high), 1e-30f), high));
    return as_float(((highBits + 0x8000 - lowBits) & 0xFFFF0000) | lowBits);
}

INLINE void storePairValues(GLOBAL float4* cell, int index, const float* values) {
    float words[4];
    UNROLLED(i, 4)
        words[i] = packTwo(values[2 * i], values[2 * i + 1]);
    cell[1 + index] = gather(words);
}

INLINE void loadPairValues(LOCAL_ARG const float4* cell, int index, float* values) {
    float words[4];
    spread(cell[1 + index], words);
    UNROLLED(i, 4) {
        values[2 * i] = as_float(as_uint(words[i]) << 16);
        values[2 * i + 1] = words[i];
    }
}
#else
INLINE void storePairValues(GLOBAL float4* cell, int index, const float* values) {
    cell[1 + 2 * index] = gather(values);
    cell[2 + 2 * index] = gather(values + 4);
}

INLINE void loadPairValues(LOCAL_ARG const float4* cell, int index, float* values) {
    spread(cell[1 + 2 * index], values);
    spread(cell[2 + 2 * index], values + 4);
}
#endif

/** Keys past the end get a bias that gives them no weight. */
KERNEL void packPairTerms(GLOBAL const Octet* RESTRICT product, GLOBAL float4* RESTRICT terms, int tile, int slots,
                          int length) {
    const int numSteps = (length + STEP_KEYS - 1) / STEP_KEYS;
    for (int index = GLOBAL_ID; index < numSteps * NUM_HEADS * slots * 4; index += GLOBAL_SIZE) {
        const int pair = index % 4, slot = index / 4 % slots, head = index / 4 / slots % NUM_HEADS;
        const int step = index / 4 / slots / NUM_HEADS, key = step * STEP_KEYS + pair / THREAD_QUERIES;
        const int row = (min(key, length - 1) * slots + slot) * THREAD_QUERIES + pair % THREAD_QUERIES;
        GLOBAL const Octet* source = product + row * (PAIR_TERMS_WIDTH / 8);
        GLOBAL float4* cell = terms + (((tile * NUM_HEADS + head) * numSteps + step) * slots + slot) * CELL_VECTORS;
        float values[8], bias = -1e30f;
        loadOctet(source + NUM_HEADS * HEAD_OCTETS + head / 8, values);
        UNROLLED(i, 8)
            bias = i == head % 8 && key < length ? values[i] : bias;
        ((GLOBAL float*)cell)[pair] = bias;
        UNROLLED(octet, HEAD_OCTETS) {
            loadOctet(source + head * HEAD_OCTETS + octet, values);
            storePairValues(cell, pair * HEAD_OCTETS + octet, values);
        }
    }
}
