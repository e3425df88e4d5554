#pragma once

#include "bioemu/Generator.h"
#include <functional>
#include <openmm/OpenMMException.h>

namespace BioEmuPlugin {

/** Thrown when too few attempts pass the filter, or too few steered ones are independent. It keeps the samples. */
class ShortfallException : public OpenMM::OpenMMException {
public:
    ShortfallException(const std::string& message, Ensemble ensemble);
    const Ensemble& getEnsemble() const;

private:
    std::shared_ptr<const Ensemble> ensemble;
};

/** Consecutive attempts, denoised and not yet judged. */
struct AttemptBatch {
    /** Arrays of shape (B, L, 3) and (B, L, 3, 3). */
    Tensor positions, rotations;
    /** Only if steered, (B, 2): the logarithm of a weight, and the ancestor's place in the population. */
    Tensor lineage;
};

/**
 * Generator::sample(), a batch at a time:
 *
 *     SamplingRun run(generator, 1000, seed);
 *     while (!run.isFinished())
 *         write(run.add(run.generate()));
 *
 * To resume, add() the stored batches in order before generating more. The Generator has to outlive the run, which
 * uses the settings and the forces that it had when the run was created.
 */
class SamplingRun {
public:
    SamplingRun(Generator& generator, int numSamples, std::optional<uint64_t> seed = {});
    ~SamplingRun();
    SamplingRun(const SamplingRun&) = delete;
    SamplingRun& operator=(const SamplingRun&) = delete;
    /** Whether there are enough samples, or no attempts left. */
    bool isFinished() const;
    /** The number of attempts that add() has judged. */
    int getNumAttempts() const;
    /** The numbers of the attempts that passed. */
    const std::vector<int>& getAcceptedAttempts() const;
    /** The number of attempts at which the run gives up. */
    int getMaxAttempts() const;
    /** How many more attempts the run is likely to need, going by the share that has passed. */
    int estimateRemainingAttempts() const;
    /** A batch starts and ends at multiples of this: the number of particles if steered, else 1. */
    int getAttemptMultiple() const;
    /** The number of attempts in a batch, if `remaining` are wanted in all. */
    int planBatch(int remaining) const;
    /**
     * Denoise the next batch of attempts.
     *
     * @param progress  called after each network call with the number of attempts' worth of work done on the batch
     */
    AttemptBatch generate(const std::function<void(double)>& progress = {});
    /** Denoise any attempts. Runs with one seed can so share the work, and one of them then adds it all in order. */
    AttemptBatch generateAttempts(int first, int count, const std::function<void(double)>& progress = {});
    /** Judge the next attempts, up to the last sample needed. Return the atoms of those that pass, (n, atoms, 3). */
    Tensor add(const AttemptBatch& batch);
    /** The weights of the samples so far, on any scale, and their steering. Both are empty unless it is steered. */
    std::vector<double> getWeights() const;
    Steering getSteering() const;
    /** Whether the weight of the steered attempts lies with fewer than two ancestors. */
    bool hasCollapsed() const;
    /** What decides the samples, and each rejected attempt with its reason, as a JSON object. */
    std::string getProvenance() const;
    /** How many attempts were made, why any were rejected, and how steering went. */
    std::string getSummary() const;
    /** Do the rest of the run, and return the samples that it adds as Generator::sample() does. */
    Ensemble finish(const std::function<void(double)>& progress = {});

private:
    struct State;
    std::unique_ptr<State> state;
};

} // namespace BioEmuPlugin
