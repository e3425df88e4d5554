#include "PairTerms.h"
#include "network/Features.h"
#include "runtime/Arithmetic.h"

namespace BioEmuPlugin {

namespace {
constexpr int BlockRows = 96;
}

PairTerms::PairTerms(const FusedNetwork& network, const NetworkConfig& config, const Embedding& embedding,
                     const MemoryPlan& plan, Processor& processor)
    : config(config), sizes(config), embedding(embedding), plan(plan), processor(processor),
      length(embedding.getNumResidues()), lanes(processor.vectors.getLanes()),
      labels(getResidueLabels(embedding.getSequence())), relativePositions(network.getRelativePositions(length)),
      input(network.getPairInput(), processor.bfloat16), layers(config.numLayers),
      slabBuffer(sizeof(float) * getTileSize() * config.numHeads * (plan.slabQueries / lanes)) {
    for (int worker = 0; worker < processor.workers.getCount(); worker++)
        scratches.push_back({RowBuffer(BlockRows, std::max(sizes.pair, Embedding::PairWidth), processor.bfloat16),
                             RowBuffer(BlockRows, sizes.pair), RowBuffer(1, sizes.pair),
                             RowBuffer(BlockRows, sizes.pairTerms)});
}

void PairTerms::setLayer(int index, const FusedNetwork::Layer& layer) {
    layers[index] = {layer.pairGate, PackedMatrix(layer.pairTerms, processor.bfloat16), {}};
}

size_t PairTerms::getTileSize() const {
    return static_cast<size_t>(length) * lanes * PairTile::getSizePerPair(sizes.head.width, processor.fast);
}

PairTile PairTerms::getTile(const Slab& slab, int index) const {
    return {slab.data + index * getTileSize(), length, sizes.head.width, processor.fast};
}

void PairTerms::computeStored() {
    const int numVectors = divideUp(length, lanes);
    std::vector<Slab> slabs;
    for (Layer& layer : std::span(layers).first(plan.storedLayers)) {
        layer.stored = PageBuffer(sizeof(float) * getTileSize() * config.numHeads * numVectors);
        slabs.push_back({0, numVectors, layer.stored.get<float>()});
    }
    if (!slabs.empty())
        compute(0, slabs);
}

void PairTerms::forEachSlab(int layer, const std::function<void(const Slab&)>& visit) {
    const int numVectors = divideUp(length, lanes), perSlab = plan.slabQueries / lanes;
    if (layer < plan.storedLayers) {
        visit({0, numVectors, layers[layer].stored.get<float>()});
        return;
    }
    for (int first = 0; first < numVectors; first += perSlab) {
        const Slab slab{first, std::min(perSlab, numVectors - first), slabBuffer.get<float>()};
        compute(layer, {&slab, 1});
        visit(slab);
    }
}

void PairTerms::compute(int firstLayer, std::span<const Slab> slabs) {
    const int keysPerBlock = BlockRows / lanes, numBlocks = divideUp(length, keysPerBlock);
    processor.workers.parallelFor(slabs[0].numVectors * numBlocks, [&](int task, int worker) {
        computeBlock(firstLayer, slabs, task / numBlocks, task % numBlocks * keysPerBlock, scratches[worker]);
    });
}

// A row for each lane of each key. The last query fills the lanes past the end.
void PairTerms::computeBlock(int firstLayer, std::span<const Slab> slabs, int vector, int firstKey,
                             const Scratch& scratch) const {
    const VectorKernels& vectors = processor.vectors;
    const int count = std::min(BlockRows, (length - firstKey) * lanes);
    const auto forEachPair = [&](const auto& visit) {
        for (int row = 0; row < count; row++)
            visit(row, std::min<size_t>((slabs[0].firstVector + vector) * lanes + row % lanes, length - 1),
                  firstKey + row / lanes);
    };
    forEachPair([&](int row, size_t query, size_t key) {
        constexpr int width = Embedding::PairWidth;
        vectors.normalize(&embedding.getPair().values[(query * length + key) * width], width, width,
                          scratch.operand.from(row));
    });
    input.multiply(scratch.operand, count, scratch.features);
    forEachPair([&](int row, size_t query, size_t key) {
        float* const features = scratch.features[row];
        vectors.add(features, &relativePositions[(query + length - 1 - key) * sizes.pair], sizes.pair, features);
        vectors.store(features, sizes.pair, scratch.operand.from(row));
    });

    std::vector<PairTile> tiles(config.numHeads);
    for (size_t index = 0; index < slabs.size(); index++) {
        const Layer& layer = layers[firstLayer + index];
        if (config.hasResidueGates)
            forEachPair([&](int row, size_t query, size_t key) {
                const size_t entry = static_cast<size_t>(NumResidueLabels * labels[query] + labels[key]) * sizes.pair;
                vectors.scaleAndShift(scratch.features[row], &layer.gate.scale[entry], &layer.gate.shift[entry],
                                      sizes.pair, scratch.gated[0]);
                vectors.store(scratch.gated[0], sizes.pair, scratch.operand.from(row));
            });
        layer.product.multiply(scratch.operand, count, scratch.terms);
        for (int head = 0; head < config.numHeads; head++)
            tiles[head] = getTile(slabs[index], head * slabs[index].numVectors + vector);
        for (int row = 0; row < count; row += lanes)
            vectors.packPairTerms(scratch.terms.from(row), scratch.terms.from(row, tiles.size() * sizes.head.width),
                                  firstKey + row / lanes, tiles);
    }
}

} // namespace BioEmuPlugin
