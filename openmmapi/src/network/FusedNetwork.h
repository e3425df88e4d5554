#pragma once

#include "bioemu/Model.h"
#include "network/HeadLayout.h"
#include "network/Weights.h"

namespace BioEmuPlugin {

/** output = weights * input + bias, with a row of weights for each output. */
struct Linear {
    int outputs = 0, inputs = 0;
    std::vector<float> weights, bias;
};

/** x = x * scale[label] + shift[label]. The tables have padded rows, and are empty in a model without gates. */
struct GateTables {
    std::vector<float> scale, shift;
};

/** The padded widths of the activations. */
struct FusedSizes {
    explicit FusedSizes(const NetworkConfig& config);
    HeadLayout head;
    int state, pair, hidden, attended, headsHidden;
    /** Every head's pair value, and then every head's bias. */
    int pairTerms;
};

/**
 * The weights in the form that tuned platforms use. Products that share an input are joined and laid out by head. The
 * gain and bias of each layer norm are folded into the product after it, and every constant factor of the attention
 * logits into the weights, in base 2. Each call builds its part anew, so that only the platform's copy stays in memory.
 */
class FusedNetwork {
public:
    struct Layer {
        GateTables singleGate, pairGate;
        Linear project, pairTerms, output, expand, contract;
        /** For each head, the logit lost per nm of summed point distances. */
        std::vector<float> distanceWeights;
    };
    explicit FusedNetwork(const Model& model);
    Layer getLayer(int index) const;
    /** These two take a normalized embedding. */
    Linear getSingleInput() const;
    Linear getPairInput() const;
    /** The relative-position term for each offset from 1 - length to length - 1, in padded rows. */
    std::vector<float> getRelativePositions(int length) const;
    /** Both output heads side by side. The first six outputs are a Score. */
    Linear getHeadsHidden() const;
    Linear getHeadsOutput() const;

private:
    NetworkConfig config;
    FusedSizes sizes;
    Weights<const float*> weights;
};

} // namespace BioEmuPlugin
