// Frames against references. MetricTasks.h defines the metrics. All is in float32, since some GPUs have no more.

INLINE float3 loadAtom(GLOBAL const float* positions, int atom) {
    return make_float3(positions[3 * atom], positions[3 * atom + 1], positions[3 * atom + 2]);
}

/** For each chosen atom, its place in every frame, from the centre of the first numFitted. */
KERNEL void gatherShapes(GLOBAL const float* RESTRICT positions, int numFrames, int frameAtoms,
                         GLOBAL const int* RESTRICT atoms, int numFitted, int numAtoms,
                         GLOBAL float4* RESTRICT shapes) {
    for (int frame = GLOBAL_ID; frame < numFrames; frame += GLOBAL_SIZE) {
        // A sum of offsets stays small, wherever the frame has drifted.
        const float3 origin = loadAtom(positions, frame * frameAtoms + atoms[0]);
        float3 sum = make_float3(0.0f);
        for (int i = 1; i < numFitted; i++)
            sum += loadAtom(positions, frame * frameAtoms + atoms[i]) - origin;
        const float3 centre = sum * (1.0f / numFitted);
        for (int i = 0; i < numAtoms; i++) {
            const float3 atom = loadAtom(positions, frame * frameAtoms + atoms[i]) - origin - centre;
            shapes[i * numFrames + frame] = make_float4(atom.x, atom.y, atom.z, 0.0f);
        }
    }
}

INLINE void turnPair(float* first, float* second, float cosine, float sine) {
    const float old = *first;
    *first = cosine * old - sine * *second;
    *second = sine * old + cosine * *second;
}

/** The top eigenvector of a symmetric matrix, by Jacobi's method, which unlike the polynomial holds up in float32. */
INLINE float4 findTopEigenvector(float matrix[4][4]) {
    float vectors[4][4];
    UNROLLED(i, 16)
        vectors[i / 4][i % 4] = i / 4 == i % 4 ? 1.0f : 0.0f;
    for (int sweep = 0; sweep < 6; sweep++)
        UNROLLED(entry, 16) {
            const int p = entry / 4, q = entry % 4;
            if (p >= q)
                continue;
            const float gap = matrix[q][q] - matrix[p][p], twice = 2 * matrix[p][q];
            const float size = fmax(fabs(gap) + sqrtf(gap * gap + twice * twice), fmax(fabs(twice), 1e-30f));
            const float tangent = (gap < 0 ? -twice : twice) / size;
            const float cosine = rsqrtf(1 + tangent * tangent), sine = tangent * cosine;
            UNROLLED(i, 4)
                turnPair(&matrix[i][p], &matrix[i][q], cosine, sine);
            UNROLLED(i, 4) {
                turnPair(&matrix[p][i], &matrix[q][i], cosine, sine);
                turnPair(&vectors[p][i], &vectors[q][i], cosine, sine);
            }
        }
    float4 best = gather(vectors[0]);
    float top = matrix[0][0];
    UNROLLED(i, 4) {
        best = matrix[i][i] > top ? gather(vectors[i]) : best;
        top = fmax(top, matrix[i][i]);
    }
    return best;
}

/** Horn's quaternion, from the sums of each coordinate of the frame's atoms times the reference's atoms. */
INLINE void findRotation(float3 x, float3 y, float3 z, float3* rows) {
    float matrix[4][4] = {{x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x},
                          {y.z - z.y, x.x - y.y - z.z, x.y + y.x, z.x + x.z},
                          {z.x - x.z, x.y + y.x, y.y - x.x - z.z, y.z + z.y},
                          {x.y - y.x, z.x + x.z, y.z + z.y, z.z - x.x - y.y}};
    const float4 q = findTopEigenvector(matrix);
    const float w = q.x, i = q.y, j = q.z, k = q.w, f = 2 / (w * w + i * i + j * j + k * k);
    rows[0] = make_float3(1 - f * (j * j + k * k), f * (i * j - w * k), f * (i * k + w * j));
    rows[1] = make_float3(f * (i * j + w * k), 1 - f * (i * i + k * k), f * (j * k - w * i));
    rows[2] = make_float3(f * (i * k - w * j), f * (j * k + w * i), 1 - f * (i * i + j * j));
}

/** Superpose on the first numFitted atoms. Then take the root mean square or the mean distance from firstMeasured on. */
KERNEL void compareShapes(GLOBAL const float4* RESTRICT shapes, int numFrames, GLOBAL const float* RESTRICT references,
                          int numReferences, int numFitted, int firstMeasured, int numAtoms, int isMean,
                          GLOBAL float* RESTRICT results) {
    for (int index = GLOBAL_ID; index < numFrames * numReferences; index += GLOBAL_SIZE) {
        const int frame = index % numFrames, which = index / numFrames;
        GLOBAL const float* reference = references + 3 * which * numAtoms;
        float3 x = make_float3(0.0f), y = x, z = x, rotation[3];
        for (int i = 0; i < numFitted; i++) {
            const float4 atom = shapes[i * numFrames + frame];
            const float3 target = loadAtom(reference, i);
            x += atom.x * target;
            y += atom.y * target;
            z += atom.z * target;
        }
        findRotation(x, y, z, rotation);
        float sum = 0;
        for (int i = firstMeasured; i < numAtoms; i++) {
            const float4 padded = shapes[i * numFrames + frame];
            const float3 atom = trimTo3(padded);
            const float3 offset = make_float3(dot(rotation[0], atom), dot(rotation[1], atom), dot(rotation[2], atom)) -
                                  loadAtom(reference, i);
            sum += isMean ? sqrtf(dot(offset, offset)) : dot(offset, offset);
        }
        sum /= numAtoms - firstMeasured;
        results[frame * numReferences + which] = isMean ? sum : sqrtf(sum);
    }
}

typedef struct {
    int first, second;
    float distance;
} Pair;

INLINE float scorePair(int kind, float distance, float inReference) {
    if (kind == SOFT_CONTACT)
        return 1 / (1 + expf(fmin(80.0f, SOFT_STEEPNESS * (distance - SOFT_SLACK * inReference))));
    if (kind == LDDT) {
        float share = 0;
        UNROLLED(i, 4)
            share += fabs(distance - inReference) < LEAST_TOLERANCE * (1 << i) ? 0.25f : 0.0f;
        return share;
    }
    const bool wasContact = kind == CHANGED_CONTACT && inReference < CONTACT_DISTANCE;
    return (distance < CONTACT_DISTANCE) != wasContact ? 1.0f : 0.0f;
}

/** A group takes a frame, whose atoms then stay in the cache. */
KERNEL void GROUPS_OF(GROUP_SIZE, 6)
    comparePairs(GLOBAL const float* RESTRICT positions, int numFrames, int frameAtoms,
                 GLOBAL const Pair* RESTRICT pairs, int numPairs, int kind, GLOBAL float* RESTRICT results) {
    LOCAL float sums[GROUP_SIZE];
    for (int frame = GROUP_ID; frame < numFrames; frame += NUM_GROUPS) {
        GLOBAL const float* atoms = positions + 3 * frame * frameAtoms;
        float sum = 0;
        for (int i = LOCAL_ID; i < numPairs; i += GROUP_SIZE) {
            const float3 offset = loadAtom(atoms, pairs[i].first) - loadAtom(atoms, pairs[i].second);
            sum += scorePair(kind, sqrtf(dot(offset, offset)), pairs[i].distance);
        }
        sums[LOCAL_ID] = sum;
        for (int stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
            SYNC_THREADS
            if (LOCAL_ID < stride)
                sums[LOCAL_ID] += sums[LOCAL_ID + stride];
        }
        if (LOCAL_ID == 0)
            results[frame] = sums[0];
        SYNC_THREADS
    }
}
