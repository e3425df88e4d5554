#pragma once

#include "bioemu/Stability.h"
#include "io/Checkpoint.h"
#include "training/TrainingProteinData.h"

namespace BioEmuPlugin {

/**
 * An integral controller for each stability, which offsets the rollout's target until sampling gives the requested
 * folded fraction.
 *
 * Sampling misses an uncorrected target for two reasons. The rollout is a coarser sampler than the Generator and has no
 * filter, and the denoising loss opposes any change of the populations. Integrating the sampled error removes both.
 */
class TargetCorrections {
public:
    /** The mean foldedness that the rollout is trained towards. It may be outside [0, 1]. */
    double getCorrectedTarget(const TrainingProteinData& protein) const;
    /** Add a fraction of the sampled error to the protein's correction. With no valid sample, nothing changes. */
    void update(const TrainingProteinData& protein, const Stability& sampled);
    /** Add one tensor to `state`, unless there are no corrections. */
    void writeTo(StateDict& state) const;
    /** A `state` without that tensor has no corrections. `path` is for messages. */
    void readFrom(const StateDict& state, const std::string& path);

private:
    /** 48 bits of a hash, as two integers that float32 represents exactly. */
    using Key = std::array<float, 2>;
    static Key computeKey(const TrainingProteinData& protein);

    /** In float32, as they are stored, so that a resumed run is identical. */
    std::map<Key, float> corrections;
};

} // namespace BioEmuPlugin
