#pragma once

#include "diffusion/Processes.h"
#include "network/ScoreKernel.h"
#include <mutex>

namespace BioEmuPlugin {

/** The score of one protein under one model: a platform's network, with its outputs scaled. Threads take turns. */
class ScoreModel {
public:
    ScoreModel(Model model, Embedding embedding, std::unique_ptr<KernelHost> host);
    const Model& getModel() const { return model; }
    const Embedding& getEmbedding() const { return embedding; }
    /** The kernel is prepared again if the values differ. No other thread may be using it. */
    void setEmbedding(Embedding value);
    const KernelHost& getHost() const { return *host; }
    std::string describeKernel() const { return getKernel().describe(host->getOptions()); }
    /** The number of samples that the kernel takes at once. This prepares it, as the first score would. */
    int getBatchSize();
    /** Scores of any number of samples, wherever their centres are. */
    std::vector<Score> compute(const NetworkInput& input);

private:
    CalcScoreKernel& getKernel() const { return dynamic_cast<CalcScoreKernel&>(host->getKernel()); }

    Model model;
    Embedding embedding;
    std::unique_ptr<KernelHost> host;
    PositionProcess positions;
    RotationProcess rotations;
    int batchSize = 0;
    // Apart, so that a thread can centre its frames while another has the kernel.
    std::mutex preparation, mutex;
};

} // namespace BioEmuPlugin
