// Point attention. A group takes one head for a tile of queries in a few samples, and passes the keys through local
// memory in chunks. So a key is read once for the tile and a pair term once for the samples, and no logit is stored.
// HeadLayout describes the projections and the results.

#define PROJECTION_OCTETS (3 * HEAD_OCTETS + 6)
#define RESULT_OCTETS (2 * HEAD_OCTETS + 4)
#define HEAD_VECTORS (HEAD_WIDTH / 4)
// A key's record has its key, its 4 key points, its value, its last 4 value points and its first 4. Points go by axis.
#define HALF_RECORD (HEAD_VECTORS + 3)
#define MIXED_VECTORS (HEAD_VECTORS + 6)
// Weights are relative to a logit seen earlier, which is replaced only when it falls this far behind.
#define MOST_EXPONENT 30.0f

typedef struct {
    float channels[HEAD_WIDTH], points[3][4];
    float reference, total, mixed[4 * MIXED_VECTORS], mixedPairs[HEAD_WIDTH];
} Query;

/** A position, and a rotation by rows. */
INLINE void loadFrame(GLOBAL const float4* frames, int row, float* frame) {
    UNROLLED(i, 3)
        spread(frames[3 * row + i], frame + 4 * i);
}

/** The query and key points (which is 0) or the value points (1), moved from the residue's axes to the global ones. */
INLINE void loadPoints(GLOBAL const Octet* row, int which, const float* frame,
                       float points[3][8]) {
    float own[3][8];
    UNROLLED(axis, 3)
        loadOctet(row + 3 * HEAD_OCTETS + 2 * axis + which, own[axis]);
    UNROLLED(axis, 3)
        UNROLLED(i, 8)
            points[axis][i] = frame[axis] + frame[3 + 3 * axis] * own[0][i] + frame[4 + 3 * axis] * own[1][i] +
                              frame[5 + 3 * axis] * own[2][i];
}

INLINE void startQuery(Query* query, GLOBAL const Octet* row, const float* frame) {
    float points[3][8];
    loadPoints(row, 0, frame, points);
    UNROLLED(axis, 3)
        UNROLLED(i, 4)
            query->points[axis][i] = points[axis][i];
    UNROLLED(octet, HEAD_OCTETS)
        loadOctet(row + octet, query->channels + 8 * octet);
    query->reference = -1e30f;
    query->total = 0;
    UNROLLED(i, 4 * MIXED_VECTORS)
        query->mixed[i] = 0;
    UNROLLED(i, HEAD_WIDTH)
        query->mixedPairs[i] = 0;
}

INLINE void stageHalfRecord(LOCAL_ARG float4* record, int which, GLOBAL const Octet* row,
                            const float* frame) {
    float channels[HEAD_WIDTH], points[3][8];
    UNROLLED(octet, HEAD_OCTETS)
        loadOctet(row + (1 + which) * HEAD_OCTETS + octet, channels + 8 * octet);
    loadPoints(row, which, frame, points);
    UNROLLED(i, HEAD_VECTORS)
        record[which * HALF_RECORD + i] = gather(channels + 4 * i);
    UNROLLED(axis, 3) {
        record[which * HALF_RECORD + HEAD_VECTORS + axis] = gather(points[axis] + 4);
        if (which == 1)
            record[2 * HALF_RECORD + axis] = gather(points[axis]);
    }
}

INLINE float computeLogit(const Query* query, const float* key, float bias, float distanceWeight) {
    float logit = bias;
    UNROLLED(i, HEAD_WIDTH)
        logit += query->channels[i] * key[i];
    UNROLLED(point, 4) {
        float square = 0;
        UNROLLED(axis, 3) {
            const float offset = query->points[axis][point] - key[HEAD_WIDTH + 4 * axis + point];
            square = axis == 0 ? offset * offset : square + offset * offset;
        }
        logit -= distanceWeight * SQRT(square);
    }
    return logit;
}

INLINE void scaleSums(Query* query, float factor) {
    query->total *= factor;
    UNROLLED(i, 4 * MIXED_VECTORS)
        query->mixed[i] *= factor;
    UNROLLED(i, HEAD_WIDTH)
        query->mixedPairs[i] *= factor;
}

INLINE void takeStep(Query* queries, LOCAL_ARG const float4* records, LOCAL_ARG const float4* cell,
                     float distanceWeight) {
    float logits[4], excess = 0;
    spread(cell[0], logits);
    UNROLLED(k, STEP_KEYS) {
        float key[4 * HALF_RECORD];
        UNROLLED(i, HALF_RECORD)
            spread(records[k * RECORD_VECTORS + i], key + 4 * i);
        UNROLLED(q, THREAD_QUERIES) {
            const int pair = k * THREAD_QUERIES + q;
            logits[pair] = computeLogit(queries + q, key, logits[pair], distanceWeight);
            excess = fmax(excess, logits[pair] - queries[q].reference);
        }
    }
    if (excess > MOST_EXPONENT)
        UNROLLED(q, THREAD_QUERIES) {
            float largest = queries[q].reference;
            UNROLLED(k, STEP_KEYS)
                largest = fmax(largest, logits[k * THREAD_QUERIES + q]);
            scaleSums(queries + q, exp2(queries[q].reference - largest));
            queries[q].reference = largest;
        }
    UNROLLED(k, STEP_KEYS) {
        float weights[THREAD_QUERIES], values[8];
        UNROLLED(q, THREAD_QUERIES) {
            weights[q] = exp2(logits[k * THREAD_QUERIES + q] - queries[q].reference);
            queries[q].total += weights[q];
        }
        UNROLLED(vector, MIXED_VECTORS) {
            spread(records[k * RECORD_VECTORS + HALF_RECORD + vector], values);
            UNROLLED(q, THREAD_QUERIES)
                UNROLLED(i, 4)
                    queries[q].mixed[4 * vector + i] += weights[q] * values[i];
        }
        UNROLLED(q, THREAD_QUERIES)
            UNROLLED(octet, HEAD_OCTETS) {
                loadPairValues(cell, (k * THREAD_QUERIES + q) * HEAD_OCTETS + octet, values);
                UNROLLED(i, 8)
                    queries[q].mixedPairs[8 * octet + i] += weights[q] * values[i];
            }
    }
}

INLINE void finishQuery(Query* query, const float* frame, GLOBAL Octet* results) {
    scaleSums(query, 1 / query->total);
    UNROLLED(octet, HEAD_OCTETS) {
        storeOctet(results + octet, query->mixed + 8 * octet);
        storeOctet(results + HEAD_OCTETS + octet, query->mixedPairs + 8 * octet);
    }
    float own[4][8];
    UNROLLED(point, 8) {
        float offset[3];
        UNROLLED(axis, 3)
            offset[axis] = query->mixed[HEAD_WIDTH + (point < 4 ? 12 : 0) + 4 * axis + point % 4] - frame[axis];
        UNROLLED(axis, 3)
            own[axis][point] = frame[3 + axis] * offset[0] + frame[6 + axis] * offset[1] + frame[9 + axis] * offset[2];
        own[3][point] = SQRT(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
    }
    UNROLLED(axis, 4)
        storeOctet(results + 2 * HEAD_OCTETS + axis, own[axis]);
}

/**
 * @param sampleRows  the rows from one sample's projections to the next's, or 0 if all samples share them
 * @param terms       starts at firstTile
 * @param slots       the threads that share a sample
 */
KERNEL void GROUPS_OF(ATTENTION_GROUP_SIZE, 2)
    attend(GLOBAL const Octet* RESTRICT projections, int sampleRows,
           GLOBAL const float4* RESTRICT frames, GLOBAL const float4* RESTRICT terms,
           GLOBAL const float* RESTRICT distanceWeights, GLOBAL Octet* RESTRICT results, int length, int numSamples,
           int firstTile, int numTiles, int slots, int groupSamples, int chunkSteps) {
    LOCAL float4 chunk[LOCAL_VECTORS];
    const int numSteps = (length + STEP_KEYS - 1) / STEP_KEYS, stepVectors = slots * CELL_VECTORS;
    const int chunkKeys = chunkSteps * STEP_KEYS;
    // An odd stride puts different samples in different banks.
    const int sampleVectors = chunkKeys * RECORD_VECTORS | 1;
    LOCAL_ARG float4* records = chunk + chunkSteps * stepVectors;
    // Of four neighbouring threads two share a sample and two a slot, so each read of local memory serves two.
    const int slot = LOCAL_ID / 2 % slots, ownSample = LOCAL_ID / (2 * slots) * 2 + LOCAL_ID % 2;
    const int numBunches = (numSamples + groupSamples - 1) / groupSamples;

    for (int task = GROUP_ID; task < NUM_HEADS * numBunches * numTiles; task += NUM_GROUPS) {
        const int tile = task % numTiles, firstSample = task / numTiles % numBunches * groupSamples;
        const int head = task / numTiles / numBunches, samples = min(groupSamples, numSamples - firstSample);
        const int sample = firstSample + ownSample;
        const int firstQuery = ((firstTile + tile) * slots + slot) * THREAD_QUERIES;
        const bool isActive = ownSample < samples && firstQuery < length;
        GLOBAL const Octet* ofHead = projections + head * PROJECTION_OCTETS;
        const float distanceWeight = distanceWeights[head];
        float frame[12];
        Query queries[THREAD_QUERIES];
        UNROLLED(q, THREAD_QUERIES) {
            const int source = min(sample, numSamples - 1), residue = min(firstQuery + q, length - 1);
            loadFrame(frames, source * length + residue, frame);
            startQuery(queries + q, ofHead + (source * sampleRows + residue) * NUM_HEADS * PROJECTION_OCTETS, frame);
        }

        for (int firstStep = 0; firstStep < numSteps; firstStep += chunkSteps) {
            const int steps = min(chunkSteps, numSteps - firstStep);
            GLOBAL const float4* cells = terms + ((tile * NUM_HEADS + head) * numSteps + firstStep) * stepVectors;
            SYNC_THREADS
#pragma unroll 1
            for (int i = LOCAL_ID; i < steps * stepVectors; i += ATTENTION_GROUP_SIZE)
                startCopy(chunk + i, cells + i);
#pragma unroll 1
            for (int i = LOCAL_ID; i < 2 * samples * steps * STEP_KEYS; i += ATTENTION_GROUP_SIZE) {
                const int source = firstSample + i / 2 % samples, key = i / 2 / samples;
                const int residue = min(firstStep * STEP_KEYS + key, length - 1);
                loadFrame(frames, source * length + residue, frame);
                stageHalfRecord(records + (source - firstSample) * sampleVectors + key * RECORD_VECTORS, i % 2,
                                ofHead + (source * sampleRows + residue) * NUM_HEADS * PROJECTION_OCTETS, frame);
            }
            finishCopies();
            SYNC_THREADS
            if (isActive) {
                LOCAL_ARG const float4* record = records + ownSample * sampleVectors;
                LOCAL_ARG const float4* cell = chunk + slot * CELL_VECTORS;
#pragma unroll 1
                for (int step = 0; step < steps; step++, record += STEP_KEYS * RECORD_VECTORS, cell += stepVectors)
                    takeStep(queries, record, cell, distanceWeight);
            }
        }

        UNROLLED(q, THREAD_QUERIES) {
            if (isActive && firstQuery + q < length) {
                const int row = sample * length + firstQuery + q;
                loadFrame(frames, row, frame);
                finishQuery(queries + q, frame, results + (row * NUM_HEADS + head) * RESULT_OCTETS);
            }
        }
    }
}
