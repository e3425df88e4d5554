#pragma once

#include "diffusion/ScoreModel.h"

namespace BioEmuPlugin {

/** States from a short sampling run on the baseline, at high, middle and low noise, with the baseline's scores. */
class ScoreProbes {
public:
    /** The central residues of a protein that is too long to probe cheaply; else the same embedding. */
    static Embedding cropEmbedding(const Embedding& embedding);
    /** @param deviceCount  the number of samples is a multiple of this, so that each device gets some */
    ScoreProbes(const Model& model, const Embedding& embedding, int deviceCount, int threadCount);
    int getSampleCount() const { return sampleCount; }
    /** At each noise level, the larger of the relative errors of the translation score and the rotation score. */
    Errors measureErrors(ScoreModel& candidate) const;

private:
    struct Probe {
        std::string noiseLevel;
        std::vector<Frame> frames;
        /** Its `frames` are not set. */
        NetworkInput input;
        std::vector<Score> expectedScores;
    };
    int sampleCount;
    std::vector<Probe> probes;
};

} // namespace BioEmuPlugin
