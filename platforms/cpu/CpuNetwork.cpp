#include "CpuNetwork.h"
#include "network/Features.h"
#include "runtime/Arithmetic.h"
#include <cstring>

namespace BioEmuPlugin {

namespace {
// Each reading of the weights should serve many rows, and a block's activations stay in the cache.
constexpr int MostBlockRows = 288, LeastBlockRows = 16;
constexpr int TasksPerThread = 32, PrefetchRows = 64;
constexpr int FrameNumbers = sizeof(Frame) / sizeof(float);
} // namespace

class CpuNetwork::CpuBlock : public Block {
public:
    /** @param first  counts the rows of the shared sample too */
    CpuBlock(CpuNetwork& network, const Scratch& scratch, int first, int count)
        : network(network), vectors(network.processor.vectors), scratch(scratch), first(first), count(count),
          firstInBatch(first - network.length), width(network.sizes.state), state(network.state.from(first)) {}

    void embed() override {
        for (int row = 0; row < count; row++)
            vectors.add(network.singleInput[getResidue(row)], network.timeEmbedding.data(), width, state[row]);
    }

    void copyShared() override {
        for (int row = 0; row < count; row++)
            vectors.store(network.state[getResidue(row)], width, state.from(row));
        for (int head = 0; head < network.config.numHeads; head++)
            for (int row = 0; row < count; row++)
                vectors.store(network.getProjections(head, getResidue(row))[0], network.sizes.head.getProjectionSize(),
                              network.getProjections(head, first + row));
    }

    void applyGate(int layer) override {
        const GateTables& gate = network.layers[layer].gate;
        for (int row = 0; row < count; row++) {
            const size_t entry = static_cast<size_t>(network.labels[getResidue(row)]) * width;
            vectors.scaleAndShift(state[row], &gate.scale[entry], &gate.shift[entry], width, state[row]);
        }
    }

    void normalize() override {
        for (int row = 0; row < count; row++)
            vectors.normalize(state[row], network.config.width, width, scratch.normalized.from(row));
    }

    void multiply(const ProductStep& step) override {
        const PackedMatrix& matrix = network.layers[step.layer].products.at(step.product);
        if (step.output == Buffer::Projections) {
            for (int head = 0; head < network.config.numHeads; head++)
                matrix.multiply(getOperand(step.input), count, network.getProjections(head, first), head);
            return;
        }
        matrix.multiply(getOperand(step.input), count, scratch.product);
        const NetworkInput& call = network.input;
        for (int row = 0; row < count; row++) {
            float* const result = scratch.product[row];
            vectors.activate(result, matrix.getWidth(), step.activation);
            if (step.dropout && call.dropout > 0) {
                const int sample = (firstInBatch + row) / network.length;
                vectors.dropOut(result, matrix.getWidth(),
                                call.keys.getStream(*step.dropout, step.layer, sample, getResidue(row)), call.dropout);
            }
            if (step.output == Buffer::State)
                vectors.add(state[row], result, width, state[row]);
            else if (step.output == Buffer::Scores)
                std::memcpy(&network.outputs[firstInBatch + row], result, sizeof(Score));
            else
                vectors.store(result, matrix.getWidth(), getOperand(step.output).from(row));
        }
    }

    void placePoints() override {
        for (int head = 0; head < network.config.numHeads; head++)
            vectors.placePoints(network.getProjections(head, first).from(0, network.sizes.head.getPoints(0)),
                                network.input.frames.subspan(firstInBatch, count));
    }

private:
    int getResidue(int row) const { return (first + row) % network.length; }

    Rows getOperand(Buffer buffer) const {
        if (buffer == Buffer::Attended)
            return network.attended.from(firstInBatch);
        return (buffer == Buffer::Hidden ? scratch.hidden : scratch.normalized).from(0);
    }

    CpuNetwork& network;
    const VectorKernels& vectors;
    const Scratch& scratch;
    int first, count, firstInBatch, width;
    Rows state;
};

CpuNetwork::CpuNetwork(const Model& model, const Embedding& embedding, const KernelOptions& options)
    : config(model.getData().config.network), sizes(config), length(embedding.getNumResidues()),
      plan(planMemory(model.getData(), length, options)), processor(options),
      labels(getResidueLabels(embedding.getSequence())), layers(config.numLayers) {
    const FusedNetwork network(model);
    const bool bfloat16 = processor.bfloat16;
    pairTerms = std::make_unique<PairTerms>(network, config, embedding, plan, processor);
    processor.workers.parallelFor(config.numLayers, [&](int index, int /*worker*/) {
        const FusedNetwork::Layer source = network.getLayer(index);
        Layer& layer = layers[index];
        layer.gate = source.singleGate;
        layer.distanceWeights = source.distanceWeights;
        layer.products[Product::Project] = PackedMatrix(source.project, bfloat16, config.numHeads);
        layer.products[Product::Output] = PackedMatrix(source.output, bfloat16);
        layer.products[Product::Expand] = PackedMatrix(source.expand, bfloat16);
        layer.products[Product::Contract] = PackedMatrix(source.contract, bfloat16);
        pairTerms->setLayer(index, source);
    });
    layers[0].products[Product::HeadsHidden] = PackedMatrix(network.getHeadsHidden(), bfloat16);
    layers[0].products[Product::HeadsOutput] = PackedMatrix(network.getHeadsOutput(), bfloat16);
    embedSequence(network, embedding);
    pairTerms->computeStored();

    const size_t rows = static_cast<size_t>(plan.batchSize) * length, lanes = processor.vectors.getLanes();
    state = RowBuffer(length + rows, sizes.state);
    projections = PageBuffer(sizeof(float) * config.numHeads * (length + rows) * sizes.head.getProjectionSize());
    attended = RowBuffer(rows, sizes.attended, bfloat16);
    frameColumns = RowBuffer(FrameNumbers, rows + lanes);
    const int hidden = std::max(sizes.hidden, sizes.headsHidden);
    for (int worker = 0; worker < processor.workers.getCount(); worker++)
        scratches.push_back({RowBuffer(MostBlockRows, sizes.state, bfloat16),
                             RowBuffer(MostBlockRows, hidden, bfloat16), RowBuffer(MostBlockRows, hidden),
                             PageBuffer(sizeof(float) * lanes * AttentionTask::getScratchVectors(length, sizes.head))});
}

void CpuNetwork::embedSequence(const FusedNetwork& network, const Embedding& embedding) {
    constexpr int width = Embedding::SingleWidth;
    const RowBuffer normalized(length, width);
    for (size_t row = 0; std::cmp_less(row, length); row++)
        processor.vectors.normalize(&embedding.getSingle().values[row * width], width, width, normalized.from(row));
    singleInput = RowBuffer(length, sizes.state);
    PackedMatrix(network.getSingleInput(), false).multiply(normalized, length, singleInput);
}

Rows CpuNetwork::getProjections(int head, size_t row) const {
    const Rows all{projections.get<float>(), static_cast<size_t>(sizes.head.getProjectionSize())};
    return all.from(head * (length + input.frames.size()) + row);
}

void CpuNetwork::evaluate(const NetworkInput& networkInput, std::span<Score> networkOutputs) {
    input = networkInput;
    outputs = networkOutputs;
    timeEmbedding = embedTime(input.time, config.width);
    timeEmbedding.resize(sizes.state);
    for (size_t row = 0; row < input.frames.size() + processor.vectors.getLanes(); row++) {
        const auto numbers = std::bit_cast<std::array<float, FrameNumbers>>(input.frames[row % input.frames.size()]);
        for (int number = 0; number < FrameNumbers; number++)
            frameColumns[number][row] = numbers.at(number);
    }
    runForwardPass(config, *this);
}

void CpuNetwork::forEachBlock(Scope scope, const std::function<void(Block&)>& operations) {
    const int first = scope == Scope::Shared ? 0 : length;
    const int rows = scope == Scope::Shared ? length : static_cast<int>(input.frames.size());
    const int evenBlocks = roundUp(divideUp(rows, MostBlockRows), processor.workers.getCount());
    const int blockRows = std::max(LeastBlockRows, divideUp(rows, evenBlocks));
    processor.workers.parallelFor(divideUp(rows, blockRows), [&](int index, int worker) {
        CpuBlock block(*this, scratches[worker], first + index * blockRows,
                       std::min(blockRows, rows - index * blockRows));
        operations(block);
    });
}

void CpuNetwork::attend(int layer) {
    pairTerms->forEachSlab(layer, [&](const PairTerms::Slab& slab) {
        const int numTiles = config.numHeads * slab.numVectors;
        const int perTask = divideUp(numTiles, TasksPerThread * processor.workers.getCount());
        processor.workers.parallelFor(divideUp(numTiles, perTask), [&](int task, int worker) {
            for (int tile = task * perTask; tile < std::min(numTiles, (task + 1) * perTask); tile++)
                attendToTile(layer, slab, tile, scratches[worker]);
        });
    });
}

// A tile of pair terms serves every sample in turn, so that it is read from memory only once.
void CpuNetwork::attendToTile(int layer, const PairTerms::Slab& slab, int tile, const Scratch& scratch) const {
    const int head = tile / slab.numVectors, nextTile = (tile + 1) % (config.numHeads * slab.numVectors);
    const int query = (slab.firstVector + tile % slab.numVectors) * processor.vectors.getLanes();
    const size_t numSamples = input.frames.size() / length, share = pairTerms->getTileSize() / numSamples;
    // Short chains take so little time that their keys have to be asked for earlier.
    const size_t ahead = std::min<size_t>(numSamples, divideUp(PrefetchRows, length));
    const float* const nextTerms = pairTerms->getTile(slab, nextTile).data;
    AttentionTask task{.projections = {},
                       .firstQuery = query,
                       .pairTerms = pairTerms->getTile(slab, tile),
                       .distanceWeight = layers[layer].distanceWeights[head],
                       .frames = {},
                       .results = {},
                       .scratch = scratch.attention.get<float>()};
    const Rows keys = getProjections(head, length), nextKeys = getProjections(nextTile / slab.numVectors, length);
    const Rows results = attended.from(query, static_cast<size_t>(head) * sizes.head.getResultSize());
    for (size_t sample = 0; sample < numSamples; sample++) {
        const size_t row = sample * length, later = sample + ahead;
        task.projections = keys.from(row);
        task.frames = frameColumns.from(0, row + query);
        task.results = results.from(row);
        task.nextProjections = later < numSamples ? keys[later * length] : nextKeys[(later - numSamples) * length];
        task.nextPairTerms = {nextTerms + sample * share, share};
        processor.vectors.attend(task);
    }
}

} // namespace BioEmuPlugin
