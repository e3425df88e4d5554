#include "DeviceNetwork.h"
#include "network/Features.h"
#include "network/ModelData.h"
#include "runtime/Arithmetic.h"
#include <Eigen/Core>
#include <utility>

namespace BioEmuPlugin {

namespace {

Eigen::MatrixXf embedSequence(const FusedNetwork& network, const Embedding& embedding) {
    constexpr size_t width = Embedding::SingleWidth;
    Eigen::MatrixXf normalized(width, embedding.getNumResidues());
    for (int residue = 0; residue < normalized.cols(); residue++)
        normalizeRow(std::span(embedding.getSingle().values).subspan(residue * width, width), &normalized(0, residue));
    const Linear linear = network.getSingleInput();
    return (Eigen::MatrixXf::Map(linear.weights.data(), linear.inputs, linear.outputs).transpose() * normalized)
               .colwise() +
           Eigen::VectorXf::Map(linear.bias.data(), linear.outputs);
}

/** For a product of normalized rows, of which `width` columns are used. Only each row's sum of weights sees their mean.
 */
void moveBiasIntoWeights(Linear& linear, int width) {
    for (size_t output = 0; output < linear.bias.size(); output++) {
        auto row = Eigen::ArrayXf::Map(&linear.weights[output * linear.inputs], width);
        row += (std::exchange(linear.bias[output], 0) / NormalizedMean - row.sum()) / static_cast<float>(width);
    }
}

} // namespace

DeviceNetwork::DeviceNetwork(ComputeDevice& device, const Model& model, const Embedding& embedding,
                             const KernelOptions& options)
    : device(device), plan(device, model.getData().config.network, embedding.getNumResidues(), options),
      sizes(plan.shape.config), program(device, plan.shape),
      labels(device.upload(getResidueLabels(embedding.getSequence()), "labels")), pairTerms(program, plan, labels) {
    const FusedNetwork network(model);
    Workers workers(options.threads);
    std::vector<FusedNetwork::Layer> sources(plan.shape.config.numLayers);
    workers.parallelFor(plan.shape.config.numLayers, [&](int index, int /*worker*/) {
        sources[index] = network.getLayer(index);
        moveBiasIntoWeights(sources[index].project, plan.shape.config.width);
        moveBiasIntoWeights(sources[index].expand, plan.shape.config.width);
    });
    for (const FusedNetwork::Layer& source : sources)
        addLayer(source);
    Linear headsHidden = network.getHeadsHidden();
    moveBiasIntoWeights(headsHidden, plan.shape.config.width);
    layers[0].products[Product::HeadsHidden] = program.upload(headsHidden);
    layers[0].products[Product::HeadsOutput] = program.upload(network.getHeadsOutput());
    pairTerms.computeStored(network, embedding, workers);

    const Eigen::MatrixXf single = embedSequence(network, embedding);
    singleInput = device.upload(std::span(single.data(), single.size()), "singleInput");
    sharedState = device.allocate(single.size(), sizeof(float), "sharedState");
}

void DeviceNetwork::addLayer(const FusedNetwork::Layer& source) {
    Layer& layer = layers.emplace_back();
    layer.gate = program.upload(source.singleGate);
    layer.distanceWeights = device.upload(source.distanceWeights, "distanceWeights");
    layer.products[Product::Project] = program.upload(source.project);
    layer.products[Product::Output] = program.upload(source.output);
    layer.products[Product::Expand] = program.upload(source.expand);
    layer.products[Product::Contract] = program.upload(source.contract);
    pairTerms.addLayer(source);
}

// Only what the calls so far have needed, so that a few samples leave the device's memory to MD.
void DeviceNetwork::allocateActivations(size_t numRows) {
    allocatedRows = 0;
    buffers.clear();
    product.reset();
    buffers[Buffer::State] = device.allocate(numRows * sizes.state, sizeof(float), "state");
    buffers[Buffer::Normalized] = program.allocateOperands(numRows * sizes.state, "normalized");
    buffers[Buffer::Projections] =
        program.allocateOperands(numRows * plan.shape.config.numHeads * sizes.head.getProjectionSize(), "projections");
    buffers[Buffer::Attended] = program.allocateOperands(numRows * sizes.attended, "attended");
    buffers[Buffer::Hidden] = program.allocateOperands(numRows * std::max(sizes.hidden, sizes.headsHidden), "hidden");
    product = program.allocateOperands(numRows * sizes.state, "product");
    buffers[Buffer::Scores] = device.allocate(numRows, sizeof(Score), "scores");
    frames = device.allocate(numRows, sizeof(Frame), "frames");
    allocatedRows = numRows;
}

void DeviceNetwork::start(const NetworkInput& networkInput) {
    input = networkInput;
    if (input.frames.size() > allocatedRows)
        allocateActivations(input.frames.size());
    frames->uploadSubArray(input.frames.data(), 0, static_cast<int>(input.frames.size()));
    std::vector<float> time = embedTime(input.time, plan.shape.config.width);
    time.resize(sizes.state);
    device.upload(timeEmbedding, time, "time");
    runForwardPass(plan.shape.config, *this);
    device.submit();
}

void DeviceNetwork::finish(std::span<Score> outputs) {
    buffers.at(Buffer::Scores)->download(downloaded);
    std::copy_n(downloaded.begin(), outputs.size(), outputs.begin());
}

void DeviceNetwork::forEachBlock(Scope scope, const std::function<void(NetworkBackend::Block&)>& operations) {
    isShared = scope == Scope::Shared;
    rows = isShared ? plan.length : static_cast<int>(input.frames.size());
    operations(*this);
}

void DeviceNetwork::embed() {
    update = {&singleInput, &timeEmbedding, false, {}};
}

void DeviceNetwork::copyShared() {
    readsShared = true;
}

void DeviceNetwork::applyGate(int layer) {
    update.gate = &layers[layer].gate;
}

void DeviceNetwork::normalize() {
    const bool hasGate = update.gate != nullptr;
    const auto [stream, seed, rate] = update.dropout;
    program.updateState(int64_t{rows} * RowThreads, **update.source, readsShared ? plan.length : rows, *product,
                        int{update.hasProduct}, **update.bias, stream, seed, rate,
                        *(hasGate ? update.gate->scale : *update.bias), *(hasGate ? update.gate->shift : *update.bias),
                        *labels, int{hasGate}, *(isShared ? sharedState : buffers.at(Buffer::State)),
                        *buffers.at(Buffer::Normalized), rows, plan.length);
    readsShared = false;
}

DeviceNetwork::Dropout DeviceNetwork::getDropout(const ProductStep& step) const {
    if (!step.dropout)
        return {};
    return {input.keys.getStream(*step.dropout, step.layer, 0, 0).getCounter(0),
            input.keys.seed,
            {static_cast<float>(getDropoutThreshold(input.dropout)), 1 / (1 - input.dropout)}};
}

void DeviceNetwork::multiply(const ProductStep& step) {
    const DeviceLinear& linear = layers[step.layer].products.at(step.product);
    const DeviceArray& output = buffers.at(step.output);
    const bool isInPlace = step.output == Buffer::Projections || step.output == Buffer::Hidden;
    program.multiply(linear, buffers.at(step.input), rows, isInPlace ? output : product);
    const Dropout dropout = getDropout(step);
    const int numOctets = linear.outputs / 8;
    if (step.output == Buffer::State)
        update = {readsShared ? &sharedState : &output, &linear.bias, true, dropout};
    else if (step.output == Buffer::Hidden)
        program.activate(int64_t{rows} * numOctets, *output, int{step.activation == Activation::Gelu}, dropout.stream,
                         dropout.seed, dropout.rate, rows, numOctets, plan.length);
    else if (step.output == Buffer::Scores)
        program.collectScores(rows, *product, *linear.bias, *output, rows, numOctets);
}

void DeviceNetwork::attend(int layer) {
    const Tiling& tiling = plan.tiling;
    const int numSamples = static_cast<int>(input.frames.size()) / plan.length;
    const int64_t tileThreads =
        int64_t{plan.shape.config.numHeads} * divideUp(numSamples, tiling.groupSamples) * AttentionGroupSize;
    pairTerms.forEachSlab(layer, [&](OpenMM::ArrayInterface& terms, int firstTile, int numTiles) {
        program.attend(numTiles * tileThreads, *buffers.at(Buffer::Projections), readsShared ? 0 : plan.length, *frames,
                       terms, *layers[layer].distanceWeights, *buffers.at(Buffer::Attended), plan.length, numSamples,
                       firstTile, numTiles, tiling.slots, tiling.groupSamples, tiling.chunkSteps);
    });
}

} // namespace BioEmuPlugin
