#include "diffusion/Trajectory.h"
#include "structure/FrameMath.h"
#include <Eigen/Geometry>

using Eigen::Vector3f;

namespace BioEmuPlugin {

void rotate(Frame& frame, const Vector3f& vector) {
    view(frame.rotation) *= Eigen::AngleAxisf(vector.norm(), vector.normalized()).toRotationMatrix();
}

std::vector<Score> Trajectory::score(const std::vector<Frame>& state, float time) {
    std::vector<Score> scores = scoreFunction({state, time, static_cast<float>(settings.dropout), keys});
    keys.call++;
    return scores;
}

std::array<Vector3f, 2> Trajectory::drawNoise(size_t index) const {
    const RandomStream stream = keys.getStream(Purpose::SamplerNoise, 0, index / length, index % length);
    return {Vector3f(stream.getNormals(0).data()), Vector3f(stream.getNormals(1).data())};
}

std::vector<int> Trajectory::select(const std::vector<Frame>& state, const std::vector<Score>& scores, float time,
                                    bool isLast) const {
    // With no noise, copies would never part.
    if (!selector || settings.noise == 0)
        return {};
    const float alpha = positions.getAlpha(time), sigma = positions.getSigma(time), spread = rotations.getSigma(time);
    // Tweedie's formula, which for rotations holds as long as they spread little.
    std::vector<Frame> clean = state;
    for (size_t i = 0; i < clean.size(); i++) {
        view(clean[i].position) = (view(clean[i].position) + sigma * sigma * view(scores[i].translation)) / alpha;
        rotate(clean[i], spread * spread * view(scores[i].rotation));
    }
    return selector({clean, time, sigma / alpha, spread, keys, isLast});
}

} // namespace BioEmuPlugin
