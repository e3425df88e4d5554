#pragma once

#include "bioemu/Embedding.h"
#include "bioemu/Model.h"
#include "runtime/KernelHost.h"
#include "runtime/Random.h"
#include "structure/Frame.h"
#include <openmm/KernelImpl.h>

namespace BioEmuPlugin {

struct Score {
    std::array<float, 3> translation, rotation;
};

/** What decides the random numbers of one network call. */
struct RandomKeys {
    uint64_t seed = 0;
    /** The samples of a batch are consecutive attempts. */
    uint32_t firstAttempt = 0;
    uint32_t call = 0;

    RandomStream getStream(Purpose purpose, uint32_t layer, uint32_t sample, uint32_t residue) const {
        return {seed, firstAttempt + sample, call, purpose, layer, residue};
    }
};

struct NetworkInput {
    /** Whole samples, each centred on the origin. */
    std::span<const Frame> frames;
    float time = 0;
    float dropout = 0;
    RandomKeys keys;
};

/** Evaluates the score network for one protein. */
class CalcScoreKernel : public OpenMM::KernelImpl {
public:
    static std::string Name() { return "CalcBioEmuScore"; }
    using KernelImpl::KernelImpl;
    /** Do the work that depends on the sequence alone. Returns the most samples that evaluate() may be given. */
    virtual int prepare(const Model& model, const Embedding& embedding, const KernelOptions& options) = 0;
    /** Write the outputs of the two heads for each frame, in the residue's own axes and before any scaling. */
    virtual void evaluate(const NetworkInput& input, std::span<Score> outputs) = 0;
    /** The instructions and the arithmetic that these options give on this machine. */
    virtual std::string describe(const KernelOptions& options) const = 0;
};

} // namespace BioEmuPlugin
