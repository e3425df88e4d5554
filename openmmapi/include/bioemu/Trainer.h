#pragma once

#include "bioemu/Embedding.h"
#include "bioemu/Ensemble.h"
#include "bioemu/Model.h"
#include <cstdint>

namespace BioEmuPlugin {

struct Stability;
struct TrainingProteinData;

/** A sequence's embedding, and what the model should learn about it. */
class TrainingProtein {
public:
    explicit TrainingProtein(const Embedding& embedding);
    /**
     * Add structures, which are aligned to the sequence. A residue that they lack, or whose N, CA or C they lack, is
     * masked. A batch draws among the added ensembles by `weight`, and within each by its frames' weights.
     *
     * @param isRelative  whether their residues may differ from the sequence's
     * @return the number of masked residues
     */
    int addStructures(const Ensemble& structures, double weight = 1, bool isRelative = false);
    /**
     * Give the share of the ensemble that should be folded. A sample's foldedness is sigmoid(20 (Q - threshold)), where
     * Q is its "soft-contacts" against the reference's first frame.
     */
    void setStability(const Ensemble& reference, double foldedShare, double threshold = 0.5);
    const TrainingProteinData& getData() const;

private:
    std::shared_ptr<TrainingProteinData> data;
};

struct TrainingSettings {
    uint64_t seed = 0;
    /** "cpu", "cuda" or "cuda:N"; "" is a GPU if LibTorch has one. */
    std::string device;
    /** 0 is all that the process may use. */
    int threads = 0;
    /** The structures of one draw. */
    int batchSize = 16;
    /** Diffusion times are uniform numbers to this power. */
    double timeExponent = 1;
    /** A negative rate is the model's own. */
    double dropout = -1;

    /** "adamw", or "muon", which takes the place of AdamW for the hidden matrices. */
    std::string optimizer = "adamw";
    double weightDecay = 0.01, clipNorm = 1, emaDecay = 0.999;
    /** Parameters whose names match one of these shell patterns do not change. */
    std::vector<std::string> frozen;

    /** For stabilities: the samples of a draw, the sampler's steps down to the time from which they jump to the end. */
    int rolloutSamples = 32, rolloutSteps = 12;
    double rolloutTime = 0.2;
    /** The steps, from 0, whose scores pass gradients, as the jump's does. With none listed, all do. */
    std::vector<int> recordedSteps;
    /**
     * The bioemu package keeps the same times for every draw, and lets the weights learn from the jump. A network can
     * then meet the target in ways that sampling never sees. By default the times shift at random, and the averaged
     * weights make the jump, which only passes gradients back.
     */
    bool rolloutAsPublished = false;

    /** For several processes, each of which makes some of a step's draws. That of rank 0 listens at the address. */
    int rank = 0, numProcesses = 1, port = 29500;
    std::string host;
};

/** Means over the draws of all processes, or NaN where there were none. */
struct TrainingLosses {
    double translation = 0, rotation = 0, stability = 0, foldedness = 0;
};

/**
 * Trains the score network. A step is any number of draws and then a call to step(). The seed, the step's number and
 * a draw's number decide all of that draw's random numbers.
 */
class Trainer {
public:
    /** @param learned  embeddings that are trained too, and that stand in for any other of their sequence */
    static std::unique_ptr<Trainer> create(const Model& start, const TrainingSettings& settings,
                                           const std::vector<Embedding>& learned = {});
    /** Write a checkpoint of random weights for a configuration, from which training can start. */
    static void writeUntrained(const std::string& configFile, uint64_t seed, const std::string& checkpointFile);
    virtual ~Trainer() = default;

    /** Add `weight` times the gradient of denoising score matching on a batch of the protein's structures. */
    virtual void addStructures(const TrainingProtein& protein, int draw, double weight) = 0;
    /**
     * Add `weight` times the gradient of an unbiased estimate of the squared error of the rollout's mean foldedness,
     * relative to getRolloutTarget().
     */
    virtual void addStability(const TrainingProtein& protein, int draw, double weight) = 0;
    /** The same from given noise, of shapes (B, L, 3) and (B, L, 3, 3). */
    virtual void addStabilityFrom(const TrainingProtein& protein, const Tensor& positions, const Tensor& rotations,
                                  int draw, double weight) = 0;
    /**
     * Measure the protein's stability with a Generator's default sampler, dropout and filter. The processes share the
     * attempts, so every process has to call it. If no attempt is valid, the free energy is NaN.
     *
     * @param model        the checkpoint that saveCheckpoint() has written at this step
     * @param temperature  in K
     */
    virtual Stability sampleStability(const Model& model, const TrainingProtein& protein, int attemptCount,
                                      double temperature) = 0;
    /**
     * Move the protein's rollout target by a fraction of the error that sampleStability() measured. The gain suits
     * about 20 evenly spaced calls in a run. Every process has to call it.
     */
    virtual void correctRolloutTarget(const TrainingProtein& protein, const Stability& sampled) = 0;
    /** The protein's folded share plus the corrections so far. */
    virtual double getRolloutTarget(const TrainingProtein& protein) const = 0;
    /** Take the denoising loss of the averaged weights, with no dropout, and with the same noise at every step. */
    virtual void validate(const TrainingProtein& protein, int draw) = 0;
    /** The losses since the last call. Every process has to call it. */
    virtual TrainingLosses collectLosses() = 0;
    /**
     * Sum the processes' gradients, clip them, and update the weights and their moving average. It returns the norm
     * of the gradient. One that is not finite is an error, and changes no weight.
     */
    virtual double step(double learningRate) = 0;
    virtual int getNumSteps() const = 0;

    /** Write the averaged weights as the released checkpoints are written. */
    virtual void saveCheckpoint(const std::string& path) const = 0;
    /** The average of a learned embedding. */
    virtual Embedding getEmbedding(const std::string& sequence) const = 0;
    /** All that a run needs to go on exactly. */
    virtual void saveState(const std::string& path) const = 0;
    virtual void loadState(const std::string& path) = 0;

    virtual std::vector<std::string> getParameterNames() const = 0;
    virtual Tensor getParameter(const std::string& name) const = 0;
    virtual void setParameter(const std::string& name, const Tensor& values) = 0;
    /** What this process's draws have added since the last step. */
    virtual Tensor getGradient(const std::string& name) const = 0;
};

} // namespace BioEmuPlugin
