#pragma once

#include "analysis/MetricTasks.h"
#include "bioemu/Trainer.h"
#include "runtime/Random.h"
#include "structure/Frame.h"

namespace BioEmuPlugin {

struct TrainingProteinData {
    struct Structures {
        Ensemble ensemble;
        /** For each residue of the sequence its N, CA and C, or -1. */
        std::vector<std::array<int, 3>> atoms;
        std::vector<double> summedWeights;
    };
    /** A structure's frames, centred. A masked residue has none. */
    std::vector<std::optional<Frame>> drawStructure(const RandomStream& stream) const;

    Embedding embedding;
    std::vector<Structures> structures = {};
    std::vector<double> summedWeights = {};
    /** Between residues of the sequence. */
    std::vector<PairTask::Pair> contacts = {};
    double foldedShare = 0, threshold = 0;
    /** The one frame that `contacts` come from, or empty if there is no stability. */
    std::vector<Ensemble> references = {};
};

} // namespace BioEmuPlugin
