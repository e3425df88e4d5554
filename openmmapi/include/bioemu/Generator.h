#pragma once

#include "bioemu/Embedding.h"
#include "bioemu/Ensemble.h"
#include "bioemu/Model.h"
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace OpenMM {
class Force;
class Platform;
} // namespace OpenMM

namespace BioEmuPlugin {

class ValidatedScoreModel;
struct SamplerSettings;

/**
 * A Generator draws independent structures of one protein from the model's equilibrium distribution.
 *
 * It takes these properties besides the platform's own, such as "Threads":
 *
 * - "Precision": "fast" (the default) uses bfloat16 products where the hardware has them, and "single" uses float32
 *   throughout. "mixed" and "double" mean "single".
 * - "MemoryBudget": the memory that the process should stay within, in GB. The default is 60% of what the machine or
 *   the job allows, and at most 12.
 * - "BatchSize": the number of samples that are denoised together. The default suits the length and the budget.
 *
 * The constructor compares the platform's scores with the CPU's float32 scores for this model and protein. If they
 * differ, it warns and tries float32, and then the next platform. A platform that was named is never left: the
 * constructor throws instead.
 */
class Generator {
public:
    using Properties = std::map<std::string, std::string>;
    /** Create a Generator on the fastest platform. */
    Generator(const Model& model, const Embedding& embedding, const Properties& properties = {});
    Generator(const Model& model, const Embedding& embedding, OpenMM::Platform& platform,
              const Properties& properties = {});
    /** Create a Generator on the platform of the given name, or on the fastest if the name is "". */
    Generator(const Model& model, const Embedding& embedding, const std::string& platformName,
              const Properties& properties = {});
    ~Generator();
    Generator(const Generator&) = delete;
    Generator& operator=(const Generator&) = delete;

    const Model& getModel() const;
    const Embedding& getEmbedding() const;
    OpenMM::Platform& getPlatform() const;
    /** The platform's name as it was given, or "" if the choice was left open. */
    const std::string& getRequestedPlatformName() const;
    /** The properties as they were given. */
    const Properties& getRequestedProperties() const;
    /** The properties in use, defaults included, and under "Kernel" what the platform runs on this machine. */
    Properties getProperties() const;
    /** The verdict of each platform and precision that was tried, in order, as a JSON array. */
    std::string getValidation() const;
    /** The atoms of the sampled Ensembles. */
    const Topology& getTopology() const;
    /** Label the residues of the sampled Ensembles: take each one's id, insertion code and chain from `residues`. */
    void setResidueLabels(const std::vector<Residue>& residues);

    /** The dropout rate in [0, 1). The default is the model's own, with which the bioemu package samples. */
    double getDropout() const;
    void setDropout(double rate);
    /** The sampler: "dpm" (the default), "heun" or "multistep". */
    const std::string& getSampler() const;
    void setSampler(const std::string& name);
    /**
     * The number of time points n. Unless it is set it is 50 for "dpm" (100 when steered), which makes 2(n-1) network
     * calls; 100 for "heun", which makes 2n-1; and 33 for "multistep", which makes n-1.
     */
    int getNumSteps() const;
    void setNumSteps(int steps);
    /**
     * How much fresh noise a step takes, from 0 for the probability flow to 1 for the reverse diffusion. Unless it is
     * set it is 0.5 for "heun" and 0 for the others, or when steered 1 for "multistep" and 0.5 for the others.
     */
    double getNoise() const;
    void setNoise(double noise);
    /** The diffusion times at which sampling starts and ends, 0.99 and 0.001 by default. */
    double getStartTime() const;
    double getEndTime() const;
    void setTimeRange(double start, double end);
    /** The filter that a sample has to pass: "bioemu" (the default), "strict" or "none". */
    const std::string& getFilter() const;
    void setFilter(const std::string& name);
    /** The number of attempts after which sampling gives up. The default, 0, means 100 plus 10 for each sample. */
    int getMaxAttempts() const;
    void setMaxAttempts(int attempts);

    /**
     * Tilt the distribution of the samples by exp(-E/kT), where E is the sum of the forces' energies. The Generator
     * takes over the Force, as a System does, and checks it when sampling starts. Its particles are the atoms of
     * getTopology(). Steered samples have weights, and computeScore() and denoise() ignore the forces.
     *
     * @return the index of the Force
     */
    int addForce(OpenMM::Force* force);
    int getNumForces() const;
    const OpenMM::Force& getForce(int index) const;
    OpenMM::Force& getForce(int index);
    void removeForce(int index);
    /** Whether walls against broken chains and clashes steer the samples too. By default they do not. */
    bool getUsePhysicalPotential() const;
    void setUsePhysicalPotential(bool use);
    /** The T of the tilt, in K, 300 by default. It does not change the model's own distribution. */
    double getTemperature() const;
    void setTemperature(double temperature);
    /** How many steered attempts compete with each other, 256 by default. A run makes whole populations. */
    int getNumParticles() const;
    void setNumParticles(int count);
    /** Whether there is any force, or the physical potential. */
    bool isSteered() const;

    /** The settings from the dropout rate to the number of particles, but for the forces, as a JSON object. */
    std::string getSettings() const;
    void setSettings(const std::string& json);

    /**
     * Evaluate the score of noisy residue frames.
     *
     * @param positions  an array of shape (B, L, 3), in nm
     * @param rotations  rotation matrices, as an array of shape (B, L, 3, 3)
     * @param time       the diffusion time, in (0, 1)
     * @param seed       the seed of the dropout; a fresh one by default
     * @return the translation score (1/nm, global axes) and the rotation score (each residue's own axes), (B, L, 3)
     */
    std::pair<Tensor, Tensor> computeScore(const Tensor& positions, const Tensor& rotations, double time,
                                           std::optional<uint64_t> seed = {});
    /** Run the sampler from given noise, shaped as for computeScore(), and return the final positions and rotations. */
    std::pair<Tensor, Tensor> denoise(const Tensor& positions, const Tensor& rotations,
                                      std::optional<uint64_t> seed = {});
    /**
     * Return the first attempts that pass the filter, superposed on the first of them. If too few pass, or if steering
     * collapses, this throws a ShortfallException. Use a SamplingRun to follow the progress, or to keep the frames out
     * of memory.
     *
     * @param seed  decides every attempt; by default a fresh one, which the Ensemble's provenance records
     */
    Ensemble sample(int numSamples, std::optional<uint64_t> seed = {});

private:
    friend class SamplingRun;
    SamplerSettings getSamplerSettings() const;
    std::unique_ptr<ValidatedScoreModel> scoreModel;
    std::string requestedPlatformName;
    Properties requestedProperties;
    Topology topology;
    std::string sampler = "dpm", filter = "bioemu";
    std::optional<int> numSteps;
    std::optional<double> noise;
    double dropout, startTime = 0.99, endTime = 0.001;
    int maxAttempts = 0;
    std::vector<std::unique_ptr<OpenMM::Force>> forces;
    bool usePhysicalPotential = false;
    double temperature = 300;
    int numParticles = 256;
};

} // namespace BioEmuPlugin
