#pragma once

#include "bioemu/Alignment.h"
#include "bioemu/Embedding.h"
#include <functional>

namespace BioEmuPlugin {

/** What AlphaFold2 reads from an alignment of L columns. Residue types are in the order ARNDCQEGHILKMFPSTWYV, X, gap,
 * mask. */
struct AlignmentFeatures {
    /** (L, 22): an unused flag, and the query's type. */
    Tensor target;
    /** (up to 512, L, 49): the masked type, two measures of deletion, and the cluster's mean type and deletion. */
    Tensor clustered;
    /** (up to 5120, L, 25): the type, and the two measures of deletion. */
    Tensor extra;
    /** Every row of the alignment, in the order in which they fill `clustered` and then `extra`. */
    std::vector<int> order;
};

/** Computes Embeddings with the Evoformer of AlphaFold2's model 3, with no templates and no recycling. */
class SequenceEncoder {
public:
    /**
     * @param parameters  the path of DeepMind's params_model_3.npz
     * @param precision   "fast" uses bfloat16 products where the hardware has them, and "single" float32 throughout
     * @param device      "cpu", or a GPU as LibTorch names it ("cuda:1"). The default is a GPU if LibTorch has one.
     *                    "reference" runs the code of the GPUs on the CPU.
     * @param threads     0 means all that the process may use
     */
    explicit SequenceEncoder(const std::string& parameters, const std::string& precision = "fast",
                             std::string device = "", int threads = 0);
    /** A digest of the name, the size and the checksum of each array. */
    const std::string& getParametersHash() const;
    /**
     * The device and the precision are first compared with the CPU's float32 path on a part of the alignment, and fall
     * back as a Generator's do. The Embedding's provenance has the verdicts.
     *
     * @param seed          decides which rows are clustered, and which of their cells are masked
     * @param maskFraction  the share of those cells that is masked
     * @param progress      called after each block of the network with the share of the blocks that is done
     */
    Embedding encode(const Alignment& alignment, uint64_t seed = 0, double maskFraction = 0.15,
                     const std::function<void(double)>& progress = {}) const;
    /** The network's input for the same arguments. */
    static AlignmentFeatures computeFeatures(const Alignment& alignment, uint64_t seed = 0, double maskFraction = 0.15);

private:
    std::string parameters, parametersHash, device;
    bool fast;
    int threads;
};

} // namespace BioEmuPlugin
