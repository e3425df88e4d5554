// What follows a matrix product, on rows that are each one residue of one sample.

#define STATE_OCTETS (STATE_WIDTH / 8)
#define OCTETS_PER_THREAD ((STATE_OCTETS + ROW_THREADS - 1) / ROW_THREADS)

/** @param stream  the counter of the first block of the first residue of the first sample */
INLINE void dropOut(float* values, uint4 stream, uint2 seed, float2 dropout, int row, int length, int octet) {
    const uint threshold = (uint)dropout.x;
    if (threshold == 0)
        return;
    uint counter[4] = {(uint)(row % length) << 16 | octet, stream.y, stream.z, stream.w + row / length};
    UNROLLED(round, PHILOX_ROUNDS) {
        const mm_ulong first = (mm_ulong)PHILOX_MULTIPLIER_0 * counter[0];
        const mm_ulong second = (mm_ulong)PHILOX_MULTIPLIER_1 * counter[2];
        counter[0] = (uint)(second >> 32) ^ counter[1] ^ (seed.x + round * PHILOX_STEP_0);
        counter[1] = (uint)second;
        counter[2] = (uint)(first >> 32) ^ counter[3] ^ (seed.y + round * PHILOX_STEP_1);
        counter[3] = (uint)first;
    }
    UNROLLED(i, 8)
        values[i] = (counter[i / 2] >> 16 * (i % 2) & 0xFFFF) < threshold ? 0.0f : values[i] * dropout.y;
}

/** Every thread of the group must call this. */
INLINE float sumRow(float value, LOCAL_ARG float4* partials) {
    ((LOCAL_ARG float*)partials)[LOCAL_ID] = value;
    SYNC_THREADS
    float sum = 0;
    UNROLLED(i, ROW_THREADS / 4) {
        const float4 part = partials[LOCAL_ID / ROW_THREADS * (ROW_THREADS / 4) + i];
        sum += (part.x + part.y) + (part.z + part.w);
    }
    return sum;
}

/**
 * state = gate(source + dropOut(product + bias)), and normalized = the state with unit variance and NORMALIZED_MEAN.
 * The source repeats after sourceRows rows. The product and the gate may be left out.
 */
KERNEL void GROUPS_OF(GROUP_SIZE, 3)
    updateState(GLOBAL const Floats* source, int sourceRows, GLOBAL const Octet* RESTRICT product, int hasProduct,
                GLOBAL const Floats* RESTRICT bias, uint4 stream, uint2 seed, float2 dropout,
                GLOBAL const Floats* RESTRICT scales, GLOBAL const Floats* RESTRICT shifts,
                GLOBAL const int* RESTRICT labels, int hasGate, GLOBAL Floats* state,
                GLOBAL Octet* RESTRICT normalized, int numRows, int length) {
    LOCAL float4 sums[GROUP_SIZE / 4], squares[GROUP_SIZE / 4];
    const int rowsPerGroup = GROUP_SIZE / ROW_THREADS, lane = LOCAL_ID % ROW_THREADS;
    for (int first = GROUP_ID * rowsPerGroup; first < numRows; first += NUM_GROUPS * rowsPerGroup) {
        const int row = first + LOCAL_ID / ROW_THREADS;
        float values[OCTETS_PER_THREAD][8], changes[OCTETS_PER_THREAD][8], sum = 0, square = 0;
        UNROLLED(k, OCTETS_PER_THREAD) {
            const int octet = lane + k * ROW_THREADS;
            UNROLLED(i, 8)
                values[k][i] = changes[k][i] = 0;
            if (row < numRows && octet < STATE_OCTETS) {
                loadFloats(source + row % sourceRows * STATE_OCTETS + octet, values[k]);
                if (hasProduct)
                    loadOctet(product + row * STATE_OCTETS + octet, changes[k]);
            }
        }
        UNROLLED(k, OCTETS_PER_THREAD) {
            const int octet = lane + k * ROW_THREADS;
            if (row < numRows && octet < STATE_OCTETS) {
                addFloats(bias + octet, changes[k]);
                dropOut(changes[k], stream, seed, dropout, row, length, octet);
                UNROLLED(i, 8)
                    values[k][i] += changes[k][i];
                if (hasGate)
                    applyGate(scales, shifts, labels[row % length] * STATE_OCTETS + octet, values[k]);
                storeFloats(state + row * STATE_OCTETS + octet, values[k]);
                UNROLLED(i, 8)
                    sum += values[k][i];
            }
        }
        const float mean = sumRow(sum, sums) / USED_WIDTH;
        UNROLLED(k, OCTETS_PER_THREAD)
            UNROLLED(i, 8) {
                values[k][i] = 8 * (lane + k * ROW_THREADS) + i < USED_WIDTH ? values[k][i] - mean : 0.0f;
                square += values[k][i] * values[k][i];
            }
        const float scale = rsqrtf(sumRow(square, squares) / USED_WIDTH + NORM_EPSILON);
        UNROLLED(k, OCTETS_PER_THREAD) {
            UNROLLED(i, 8)
                values[k][i] = values[k][i] * scale + NORMALIZED_MEAN;
            if (row < numRows && lane + k * ROW_THREADS < STATE_OCTETS)
                storeOctet(normalized + row * STATE_OCTETS + lane + k * ROW_THREADS, values[k]);
        }
    }
}

/** hidden = dropOut(GELU or ReLU of hidden) */
KERNEL void GROUPS_OF(GROUP_SIZE, 6) activate(GLOBAL Octet* RESTRICT hidden, int isGelu, uint4 stream, uint2 seed,
                                              float2 dropout, int numRows, int numOctets, int length) {
    for (int index = GLOBAL_ID; index < numRows * numOctets; index += GLOBAL_SIZE) {
        const int row = (uint)index / numOctets, octet = index - row * numOctets;
        float values[8];
        loadOctet(hidden + index, values);
        UNROLLED(i, 8) // Unlike fmax(), the comparison lets a NaN through.
            values[i] *= isGelu ? 0.5f + 0.5f * erf(0.70710678f * values[i]) : values[i] < 0 ? 0.0f : 1.0f;
        dropOut(values, stream, seed, dropout, row, length, octet);
        storeOctet(hidden + index, values);
    }
}

KERNEL void collectScores(GLOBAL const Octet* RESTRICT product, GLOBAL const Floats* RESTRICT bias,
                          GLOBAL float* RESTRICT scores, int numRows, int numOctets) {
    for (int row = GLOBAL_ID; row < numRows; row += GLOBAL_SIZE) {
        float values[8];
        loadOctet(product + row * numOctets, values);
        addFloats(bias, values);
        UNROLLED(i, 6)
            scores[6 * row + i] = values[i];
    }
}
