#pragma once

#include "diffusion/ScoreModel.h"

namespace BioEmuPlugin {

/** The score on the first candidate that agrees with the baseline, for this model and protein. */
class ValidatedScoreModel {
public:
    ValidatedScoreModel(const Model& model, const Embedding& embedding, std::vector<Candidate> candidates,
                        KernelHost::Properties properties);
    ScoreModel& getSelected() const { return *selected; }
    /** Those of the selection, and after an overflow those of the candidate that recomputes it. */
    std::vector<Verdict> getVerdicts() const;
    /** As ScoreModel::compute(), but a sample that overflows in reduced precision is recomputed in float32. */
    std::vector<Score> compute(const NetworkInput& input);

private:
    ValidatedScoreModel& getOverflowModel();

    std::vector<Candidate> candidates;
    KernelHost::Properties properties;
    std::unique_ptr<ScoreModel> selected;
    std::vector<Verdict> verdicts;
    std::unique_ptr<ValidatedScoreModel> overflowModel;
    mutable std::mutex overflowMutex;
};

} // namespace BioEmuPlugin
