#include "network/FusedNetwork.h"
#include "network/Features.h"
#include "network/ModelData.h"
#include "runtime/Arithmetic.h"
#include <Eigen/Core>
#include <numbers>
#include <utility>

namespace BioEmuPlugin {

namespace {

using Parameters = Weights<const float*>;
using Row = Eigen::Map<Eigen::ArrayXf>;
using ConstRow = Eigen::Map<const Eigen::ArrayXf>;

int pad(int width) {
    return roundUp(width, WidthMultiple);
}

/** Fills a Linear with rows of the checkpoint's matrices, which have `width` columns and may follow a layer norm. */
class LinearBuilder {
public:
    LinearBuilder(int outputs, int inputs, int width, const Parameters::Affine* norm = nullptr)
        : linear{outputs, inputs, std::vector<float>(static_cast<size_t>(outputs) * inputs),
                 std::vector<float>(outputs)},
          width(width), norm(norm) {}

    void setRow(int output, const Parameters::Affine& source, int row, float scale = 1, int firstInput = 0) {
        const ConstRow from(source.weight + static_cast<size_t>(row) * width, width);
        Row to(&linear.weights[static_cast<size_t>(output) * linear.inputs + firstInput], width);
        to = scale * from;
        linear.bias[output] = source.bias == nullptr ? 0 : scale * source.bias[row];
        if (norm != nullptr) {
            linear.bias[output] += (to * ConstRow(norm->bias, width)).sum();
            to *= ConstRow(norm->weight, width);
        }
    }

    LinearBuilder& setRows(int firstOutput, const Parameters::Affine& source, int firstRow, int count,
                           float scale = 1) {
        for (int i = 0; i < count; i++)
            setRow(firstOutput + i, source, firstRow + i, scale);
        return *this;
    }

    Linear take() { return std::move(linear); }

private:
    Linear linear;
    int width;
    const Parameters::Affine* norm;
};

Parameters::Affine withoutBias(const float* weight) {
    return {weight, nullptr};
}

GateTables fuseGate(const Parameters::Gate& gate, int labels, int width) {
    const size_t stride = pad(width);
    GateTables tables{std::vector<float>(labels * stride), std::vector<float>(labels * stride)};
    for (size_t label = 0; std::cmp_less(label, labels); label++) {
        Row(&tables.scale[label * stride], width) = 1 + *gate.strength * ConstRow(gate.scale + label * width, width);
        Row(&tables.shift[label * stride], width) = *gate.strength * ConstRow(gate.shift + label * width, width);
    }
    return tables;
}

// The three terms of a logit share its variance equally.
constexpr float LogitScale = std::numbers::log2e_v<float> * std::numbers::inv_sqrt3_v<float>;

Linear fuseProjections(const NetworkConfig& config, const FusedSizes& sizes, const Parameters::Layer& layer) {
    const HeadLayout layout = sizes.head;
    const int headWidth = config.getHeadWidth();
    LinearBuilder builder(config.numHeads * layout.getProjectionSize(), sizes.state, config.width,
                          &layer.attentionNorm);
    for (int head = 0; head < config.numHeads; head++) {
        const int first = head * layout.getProjectionSize(), source = head * headWidth;
        builder.setRows(first, withoutBias(layer.query), source, headWidth,
                        LogitScale / std::sqrt(static_cast<float>(headWidth)));
        builder.setRows(first + layout.getKey(), withoutBias(layer.key), source, headWidth);
        builder.setRows(first + layout.getValue(), withoutBias(layer.value), source, headWidth);
        const auto setPoints = [&](const float* matrix, int firstPoint, int count) {
            for (int point = 0; point < count; point++)
                for (int axis = 0; axis < 3; axis++)
                    builder.setRow(first + layout.getPoints(axis) + firstPoint + point, withoutBias(matrix),
                                   (head * count + point) * 3 + axis);
        };
        setPoints(layer.queryPoints, 0, NetworkConfig::QueryPoints);
        setPoints(layer.keyPoints, HeadLayout::FirstKeyPoint, NetworkConfig::QueryPoints);
        setPoints(layer.valuePoints, HeadLayout::FirstValuePoint, NetworkConfig::ValuePoints);
    }
    return builder.take();
}

Linear fusePairTerms(const NetworkConfig& config, const FusedSizes& sizes, const Parameters::Layer& layer) {
    LinearBuilder builder(sizes.pairTerms, sizes.pair, config.pairWidth);
    for (int head = 0; head < config.numHeads; head++)
        builder.setRows(head * sizes.head.width, withoutBias(layer.pairValue), head * config.getHeadWidth(),
                        config.getHeadWidth());
    builder.setRows(config.numHeads * sizes.head.width, withoutBias(layer.pairBias), 0, config.numHeads, LogitScale);
    return builder.take();
}

/** The checkpoint's columns are every head's values, then points, then pair values, then norms. */
Linear fuseOutput(const NetworkConfig& config, const FusedSizes& sizes, const Parameters::Layer& layer) {
    const HeadLayout layout = sizes.head;
    std::vector<int> columns;
    const auto addForEachHead = [&](int count, const auto& getColumn) {
        for (int head = 0; head < config.numHeads; head++)
            for (int i = 0; i < count; i++)
                columns.push_back(head * layout.getResultSize() + getColumn(i));
    };
    addForEachHead(config.getHeadWidth(), [](int i) { return i; });
    addForEachHead(3 * NetworkConfig::ValuePoints, [&](int i) { return layout.getPointResults(i % 3) + i / 3; });
    addForEachHead(config.getHeadWidth(), [&](int i) { return layout.getPairResult() + i; });
    addForEachHead(NetworkConfig::ValuePoints, [&](int i) { return layout.getPointResults(3) + i; });
    Linear linear = LinearBuilder(sizes.state, sizes.attended, 0).take();
    for (size_t row = 0; std::cmp_less(row, config.width); row++) {
        linear.bias[row] = layer.output.bias[row];
        for (size_t i = 0; i < columns.size(); i++)
            linear.weights[row * linear.inputs + columns[i]] = layer.output.weight[row * columns.size() + i];
    }
    return linear;
}

} // namespace

FusedSizes::FusedSizes(const NetworkConfig& config)
    : head{pad(config.getHeadWidth())}, state(pad(config.width)), pair(pad(config.pairWidth)),
      hidden(pad(config.hiddenWidth)), attended(config.numHeads * head.getResultSize()), headsHidden(2 * state),
      pairTerms(config.numHeads * head.width + pad(config.numHeads)) {}

FusedNetwork::FusedNetwork(const Model& model) : config(model.getData().config.network), sizes(config), weights{} {
    forEachWeight(config, weights, [&](const float*& values, const std::string& name, const auto& /*shape*/) {
        values = model.getData().tensors.at(name).values.data();
    });
}

FusedNetwork::Layer FusedNetwork::getLayer(int index) const {
    const Parameters::Layer& source = weights.layers[index];
    Layer layer;
    if (config.hasResidueGates) {
        layer.singleGate = fuseGate(source.singleGate, NumResidueLabels, config.width);
        layer.pairGate = fuseGate(source.pairGate, NumPairLabels, config.pairWidth);
    }
    layer.project = fuseProjections(config, sizes, source);
    layer.pairTerms = fusePairTerms(config, sizes, source);
    layer.output = fuseOutput(config, sizes, source);
    layer.expand = LinearBuilder(sizes.hidden, sizes.state, config.width, &source.feedForwardNorm)
                       .setRows(0, source.expand, 0, config.hiddenWidth)
                       .take();
    layer.contract = LinearBuilder(sizes.state, sizes.hidden, config.hiddenWidth)
                         .setRows(0, source.contract, 0, config.width)
                         .take();
    for (int head = 0; head < config.numHeads; head++) {
        const double softplus = std::log1p(std::exp(static_cast<double>(source.pointWeight[head])));
        layer.distanceWeights.push_back(
            static_cast<float>(LogitScale * 0.5 * softplus / std::sqrt(4.5 * NetworkConfig::QueryPoints)));
    }
    return layer;
}

Linear FusedNetwork::getSingleInput() const {
    return LinearBuilder(sizes.state, Embedding::SingleWidth, Embedding::SingleWidth, &weights.singleNorm)
        .setRows(0, withoutBias(weights.single), 0, config.width)
        .take();
}

Linear FusedNetwork::getPairInput() const {
    return LinearBuilder(sizes.pair, Embedding::PairWidth, Embedding::PairWidth, &weights.pairNorm)
        .setRows(0, withoutBias(weights.pair), 0, config.pairWidth)
        .take();
}

std::vector<float> FusedNetwork::getRelativePositions(int length) const {
    LinearBuilder rows(2 * length - 1, sizes.pair, config.pairWidth);
    for (int offset = 1 - length; offset < length; offset++)
        rows.setRow(offset + length - 1, withoutBias(weights.relativePosition), getRelativeBucket(offset, config));
    return rows.take().weights;
}

Linear FusedNetwork::getHeadsHidden() const {
    Linear joined{sizes.headsHidden, sizes.state, {}, {}};
    for (const Parameters::Head* head : {&weights.translationHead, &weights.rotationHead}) {
        const Linear part = LinearBuilder(sizes.state, sizes.state, config.width, &head->norm)
                                .setRows(0, head->hidden, 0, config.width)
                                .take();
        joined.weights.insert(joined.weights.end(), part.weights.begin(), part.weights.end());
        joined.bias.insert(joined.bias.end(), part.bias.begin(), part.bias.end());
    }
    return joined;
}

Linear FusedNetwork::getHeadsOutput() const {
    LinearBuilder builder(WidthMultiple, sizes.headsHidden, config.width);
    for (int axis = 0; axis < 3; axis++) {
        builder.setRow(axis, weights.translationHead.output, axis);
        builder.setRow(3 + axis, weights.rotationHead.output, axis, 1, sizes.state);
    }
    return builder.take();
}

} // namespace BioEmuPlugin
