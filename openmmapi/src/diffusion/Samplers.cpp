#include "diffusion/Samplers.h"
#include "diffusion/Trajectory.h"
#include "runtime/Error.h"
#include "structure/FrameMath.h"
#include <Eigen/Geometry>

using Eigen::Vector3f;

namespace BioEmuPlugin {

namespace {

/** The factor from the rotation score to the angular velocity of the probability flow. */
float getRotationRate(const RotationProcess& process, float time) {
    return -std::pow(process.getDiffusion(time), 2.0F) / 2;
}

} // namespace

DpmStep::DpmStep(const PositionProcess& positions, const RotationProcess& rotations, float start, float end) {
    const float logStep = positions.getLambda(end) - positions.getLambda(start);
    middle = positions.getTime(positions.getLambda(start) + logStep / 2);
    const auto getMove = [&](float scoreTime, float time, float logDistance) {
        return Move{positions.getAlpha(time) / positions.getAlpha(start),
                    positions.getSigma(time) * positions.getSigma(scoreTime) * std::expm1(logDistance),
                    getRotationRate(rotations, scoreTime) * (time - start)};
    };
    toMiddle = getMove(start, middle, logStep / 2);
    toEnd = getMove(middle, end, logStep);
    // A step so short that float32 has no middle for it has no slope either.
    extrapolation = middle < start ? (end - start) / (middle - start) / 2 : 0;
}

namespace {

struct Step {
    float start, end;
    std::vector<Score> scores;
};

/**
 * Begin a step on the even grid, and score its start. All but the first go back by a share of it, with fresh noise
 * (Karras et al., NeurIPS 2022).
 */
Step beginStep(Trajectory& trajectory, int index, int count) {
    const SamplerSettings& settings = trajectory.settings;
    std::vector<Frame>& frames = trajectory.frames;
    const float time = getEvenlySpaced(static_cast<float>(settings.startTime), static_cast<float>(settings.endTime),
                                       settings.numSteps, index);
    const auto size = static_cast<float>((settings.startTime - settings.endTime) / (settings.numSteps - 1));
    float start = time;
    if (index > 0 && settings.noise > 0) {
        start += static_cast<float>(settings.noise) * size;
        const float variance = trajectory.positions.getBeta(time) * (start - time);
        const float spread = trajectory.rotations.getDiffusion(time) * std::sqrt(start - time);
        for (size_t i = 0; i < frames.size(); i++) {
            const auto [kick, spin] = trajectory.drawNoise(i);
            auto position = view(frames[i].position);
            position += -variance / 2 * position + std::sqrt(variance) * kick;
            rotate(frames[i], spread * spin);
        }
    }
    std::vector<Score> scores = trajectory.score(frames, start);
    if (index + 1 < count) {
        const std::vector<int> parents = trajectory.select(frames, scores, start, index + 2 == count);
        trajectory.follow(parents, frames);
        trajectory.follow(parents, scores);
    }
    return {start, time - size, std::move(scores)};
}

/** DPM-Solver-2 (Lu et al., NeurIPS 2022) for positions, and an extrapolated midpoint rule for rotations. */
void runDpm(Trajectory& trajectory) {
    const auto advance = [](std::vector<Frame>& state, const std::vector<Score>& scores, const DpmStep::Move& move) {
        for (size_t i = 0; i < state.size(); i++) {
            view(state[i].position) = move.decay * view(state[i].position) + move.pull * view(scores[i].translation);
            rotate(state[i], move.turn * view(scores[i].rotation));
        }
    };
    std::vector<Frame>& frames = trajectory.frames;
    for (int index = 0, count = trajectory.settings.numSteps - 1; index < count; index++) {
        const auto [start, end, first] = beginStep(trajectory, index, count);
        const DpmStep step(trajectory.positions, trajectory.rotations, start, end);
        std::vector<Frame> midpoint = frames;
        advance(midpoint, first, step.toMiddle);
        std::vector<Score> second = trajectory.score(midpoint, step.middle);
        for (size_t i = 0; i < frames.size(); i++)
            view(second[i].rotation) += step.extrapolation * (view(second[i].rotation) - view(first[i].rotation));
        advance(frames, second, step.toEnd);
    }
}

/**
 * Heun's method on the probability flow. As in the bioemu package, a last step passes the end time, and is not
 * corrected if it passes 0. That step shrinks narrow states, which would bias steering, so a steered run omits it.
 */
void runHeun(Trajectory& trajectory) {
    std::vector<Frame>& frames = trajectory.frames;
    const auto toDrift = [&](std::vector<Score> drift, const std::vector<Frame>& state, float time) {
        const float positionRate = -trajectory.positions.getBeta(time) / 2,
                    turnRate = getRotationRate(trajectory.rotations, time);
        for (size_t i = 0; i < state.size(); i++) {
            view(drift[i].translation) = positionRate * (view(state[i].position) + view(drift[i].translation));
            view(drift[i].rotation) *= turnRate;
        }
        return drift;
    };
    for (int index = 0, count = trajectory.settings.numSteps - (trajectory.selector ? 1 : 0); index < count; index++) {
        const auto [start, end, scores] = beginStep(trajectory, index, count);
        const auto advance = [&](const std::vector<Score>& first, const std::vector<Score>& second) {
            std::vector<Frame> state = frames;
            const float half = (end - start) / 2;
            for (size_t i = 0; i < state.size(); i++) {
                view(state[i].position) += half * (view(first[i].translation) + view(second[i].translation));
                rotate(state[i], half * (view(first[i].rotation) + view(second[i].rotation)));
            }
            return state;
        };
        const std::vector<Score> drift = toDrift(scores, frames, start);
        const std::vector<Frame> predicted = advance(drift, drift);
        frames = end > 0 ? advance(drift, toDrift(trajectory.score(predicted, end), predicted, end)) : predicted;
    }
}

// The defaults of the first two are the bioemu package's, for steering too.
constexpr std::array<Sampler, 3> Samplers = {{{"dpm", {50, 0}, {100, 0.5}, 2, 2, runDpm},
                                              {"heun", {100, 0.5}, {100, 0.5}, 2, 1, runHeun},
                                              {"multistep", {33, 0}, {33, 1}, 1, 1, runMultistep}}};

} // namespace

const Sampler& findSampler(const std::string& name) {
    std::vector<std::string_view> names;
    for (const Sampler& sampler : Samplers) {
        if (sampler.name == name)
            return sampler;
        names.push_back(sampler.name);
    }
    fail("There is no sampler \"{}\"; the choices are {}.", name, join(names));
}

std::vector<Frame> drawPrior(RandomKeys keys, int count, int length) {
    std::vector<Frame> frames(static_cast<size_t>(count) * length);
    for (size_t i = 0; i < frames.size(); i++) {
        const RandomStream stream = keys.getStream(Purpose::Prior, 0, i / length, i % length);
        view(frames[i].position) = Vector3f(stream.getNormals(0).data());
        view(frames[i].rotation) = Eigen::Quaternionf(stream.getNormals(1).data()).normalized().toRotationMatrix();
    }
    return frames;
}

void runSampler(const SamplerSettings& settings, const DiffusionConfig& diffusion, const ScoreFunction& score,
                RandomKeys keys, int length, std::vector<Frame>& frames, const Selector& selector) {
    Trajectory trajectory{
        settings, PositionProcess(diffusion), RotationProcess(diffusion), score, selector, keys, length, frames};
    findSampler(settings.name).run(trajectory);
}

} // namespace BioEmuPlugin
