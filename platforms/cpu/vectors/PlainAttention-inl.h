// The encoder's attention. VectorKernels.cpp includes this once for each instruction set.

template <bool Fast, int Count> void attendByHead(const PlainAttentionTask& task) {
    // Narrow heads are taken a few at a time, so that whole vectors can be transposed.
    const int groupWidth = std::max<int>(task.headWidth, N), numVectors = (task.length + N - 1) / N;
    float *const columns = task.scratch, *const zero = columns + groupWidth * N;
    Store(Zero(d), d, zero);
    const Prefetcher idle({zero, 0}, 1);
    KeyPasses<Fast> passes{task.length, zero + N, idle, idle};
    for (int group = 0; group < task.numHeads * task.headWidth; group += groupWidth) {
        for (int vector = 0; vector < numVectors; vector++) {
            const ptrdiff_t count = std::min<ptrdiff_t>(N, task.length - vector * N);
            for (int c = 0; c < groupWidth; c += N)
                loadColumns(task.queries.from(vector * N, group + c), count, columns + c * N);
            for (int first = 0; first < groupWidth; first += task.headWidth) {
                const ptrdiff_t tile = (group + first) / task.headWidth * numVectors + vector;
                const float* start = task.biases == nullptr ? zero : task.biases + tile * task.length * N;
                for (int c = first; c < first + task.headWidth; c += Count, start = passes.weights)
                    passes.template addProducts<Count>(columns + c * N, task.keys.from(0, group + c), start,
                                                       start == zero ? 0 : N);
                Vector largest = Load(d, passes.weights);
                for (int key = 1; key < task.length; key++)
                    largest = Max(largest, Load(d, passes.weights + key * N));
                const Vector scale = passes.computeWeights(largest);
                for (int c = first; c < first + task.headWidth; c += Count)
                    passes.template mixRows<Count>(task.values.from(0, group + c), scale, columns + c * N);
            }
            for (int c = 0; c < groupWidth; c += N)
                storeColumns(columns + c * N, count, task.results.from(vector * N, group + c));
        }
    }
}

class EncoderOperations : public ScoreOperations {
public:
    void attendPlainly(const PlainAttentionTask& task) const override {
        if (task.headWidth % Channels != 0)
            attendByHead<false, 8>(task);
        else if (task.fast)
            attendByHead<true, Channels>(task);
        else
            attendByHead<false, Channels>(task);
    }

    void transposeRows(const Rows& input, size_t rows, size_t columns, const Rows& output) const override {
        const size_t wholeRows = rows / N * N, wholeColumns = columns / N * N;
        for (size_t column = 0; column < wholeColumns; column += N) {
            for (size_t row = 0; row < wholeRows; row += N) {
                const float* const from = input[row] + column;
                float* const to = output[column] + row;
                Vectors<N> tile;
                for (size_t i = 0; i < N; i++)
                    tile[i] = LoadU(d, from + i * input.stride);
                tile = transpose(tile);
                for (size_t i = 0; i < N; i++)
                    StoreU(tile[i], d, to + i * output.stride);
            }
        }
        for (size_t row = 0; row < rows; row++)
            for (size_t column = row < wholeRows ? wholeColumns : 0; column < columns; column++)
                output[column][row] = input[row][column];
    }
};
