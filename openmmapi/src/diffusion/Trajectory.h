#pragma once

#include "diffusion/Samplers.h"
#include <Eigen/Core>

namespace BioEmuPlugin {

/** Consecutive attempts on their way from noise to structures. */
class Trajectory {
public:
    const SamplerSettings& settings;
    const PositionProcess positions;
    const RotationProcess rotations;
    const ScoreFunction& scoreFunction;
    const Selector& selector;
    RandomKeys keys;
    int length;
    std::vector<Frame>& frames;

    std::vector<Score> score(const std::vector<Frame>& state, float time);
    /** Standard normal vectors for the position and the rotation of one of `frames`. Each network call has its own. */
    std::array<Eigen::Vector3f, 2> drawNoise(size_t index) const;
    /** Ask the selector, if there is one, given the scores of `state`. Pass the answer to follow(). */
    std::vector<int> select(const std::vector<Frame>& state, const std::vector<Score>& scores, float time,
                            bool isLast) const;

    /** Give each attempt its parent's rows. */
    template <class Row> void follow(const std::vector<int>& parents, std::vector<Row>& rows) const {
        if (parents.empty())
            return;
        const std::vector<Row> old = rows;
        for (size_t i = 0; i < parents.size(); i++)
            std::copy_n(&old[static_cast<size_t>(parents[i]) * length], length, &rows[i * length]);
    }
};

/** Turn a frame about a vector in its own axes, by that vector's length. */
void rotate(Frame& frame, const Eigen::Vector3f& vector);

void runMultistep(Trajectory& trajectory);

} // namespace BioEmuPlugin
