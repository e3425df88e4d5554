#pragma once

#include "network/Weights.h"
#include "runtime/Random.h"
#include <ATen/core/Tensor.h>
#include <functional>

namespace BioEmuPlugin {

/** The two operations that cost the most, for which training has others with the same results. */
struct NetworkOperations {
    /** x times the transpose of a matrix of weights. */
    static at::Tensor multiplyPlainly(const at::Tensor& x, const at::Tensor& weight);
    /** From points of shape (P, ..., L, 3), the sum over P of the distances, (..., L, L). */
    static at::Tensor sumDistancesPlainly(const at::Tensor& queries, const at::Tensor& keys);

    at::Tensor (*multiply)(const at::Tensor&, const at::Tensor&) = multiplyPlainly;
    at::Tensor (*sumDistances)(const at::Tensor&, const at::Tensor&) = sumDistancesPlainly;
};

/**
 * The score network as its papers state it (Lewis et al., Science 389, eadv9817, 2025; Zheng et al., Nat. Mach.
 * Intell. 6, 558, 2024), in differentiable operations. B counts samples, and L residues.
 */
class ScoreNetwork {
public:
    /** What depends on the sequence alone. */
    struct Conditioning {
        /** (L, width), (L, L, pair width) and (L). */
        at::Tensor single, pair, labels;
    };
    struct Input {
        /** (B, L, 3) and (B, L, 3, 3). */
        at::Tensor positions, rotations;
        /** One for each sample. */
        std::vector<float> times;
        /** (B, L), false for a residue that no other may attend to. Undefined means that all are present. */
        at::Tensor mask;
        /** Applies dropout to an activation of shape (B, L, columns), given its purpose and layer. */
        std::function<at::Tensor(const at::Tensor&, Purpose, int)> dropout;
    };

    /** @param getParameter  gives the tensor of a name in the checkpoint, on the device that is to be used */
    ScoreNetwork(const NetworkConfig& config, const std::function<at::Tensor(const std::string&)>& getParameter,
                 NetworkOperations operations = {});
    /** From the two parts of an Embedding. */
    Conditioning condition(const std::string& sequence, const at::Tensor& single, const at::Tensor& pair) const;
    /** The translation head's outputs and then the rotation head's, (B, L, 6), in each residue's own axes. */
    at::Tensor forward(const Conditioning& conditioning, const Input& input) const;

private:
    using Layer = Weights<at::Tensor>::Layer;
    at::Tensor attend(const Layer& layer, const at::Tensor& single, const at::Tensor& pair, const Input& input) const;
    at::Tensor linear(const at::Tensor& x, const Weights<at::Tensor>::Affine& module) const;
    at::Tensor applyHead(const at::Tensor& x, const Weights<at::Tensor>::Head& head) const;

    NetworkConfig config;
    NetworkOperations operations;
    Weights<at::Tensor> weights;
};

} // namespace BioEmuPlugin
