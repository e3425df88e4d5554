#include "Rollout.h"
#include "diffusion/Samplers.h"
#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_cross.h>
#include <ATen/ops/linalg_matrix_exp.h>

namespace BioEmuPlugin {

namespace {

constexpr float FirstTime = 0.99, LeastTime = 0.001;

struct Scores {
    at::Tensor translation, rotation;
};

Rollout::State advance(const Rollout::State& state, const Scores& scores, const DpmStep::Move& move) {
    // Row i of the matrix that takes the cross product with v is e_i x v.
    const at::Tensor axes = at::eye(3, scores.rotation.options()).view({1, 1, 3, 3});
    const at::Tensor turn = at::linalg_cross(axes, move.turn * scores.rotation.unsqueeze(2));
    return {move.decay * state[0] + move.pull * scores.translation, state[1].matmul(at::linalg_matrix_exp(turn))};
}

} // namespace

Rollout::Rollout(Networks networks, Noising& processes, const TrainingSettings& settings, float shift)
    : networks(std::move(networks)), processes(processes), settings(settings), times{FirstTime} {
    const auto last = static_cast<float>(settings.rolloutTime);
    const float offset = shift * (FirstTime - last) / static_cast<float>(settings.rolloutSteps - 1);
    for (int index = 1; index < settings.rolloutSteps; index++)
        times.push_back(std::max(LeastTime, getEvenlySpaced(FirstTime, last, settings.rolloutSteps, index) + offset));
}

bool Rollout::isRecorded(int step) const {
    const std::vector<int>& chosen = settings.recordedSteps;
    return chosen.empty() || step + 1 == settings.rolloutSteps || std::ranges::count(chosen, step) > 0;
}

Rollout::State Rollout::takeStep(int step, const State& state) const {
    const Network network = networks(step);
    const PositionProcess& process = processes.getPositions();
    const auto score = [&](const State& at, float time) -> Scores {
        const at::AutoGradMode mode(isRecorded(step) && at::GradMode::is_enabled());
        const at::Tensor outputs = network(at[0] - at[0].mean(1, true), at[1], std::vector(at[0].size(0), time), {});
        return {at[1].matmul(outputs.narrow(-1, 0, 3).unsqueeze(-1)).squeeze(-1) / process.getSigma(time),
                outputs.narrow(-1, 3, 3) * processes.getRotations().getScoreScale(time)};
    };
    const float time = times[step];
    const Scores first = score(state, time);
    if (step + 1 == settings.rolloutSteps)
        return {(state[0] + std::pow(process.getSigma(time), 2) * first.translation) / process.getAlpha(time)};
    const DpmStep moves(process, processes.getRotations(), time, times[step + 1]);
    Scores second = score(advance(state, first, moves.toMiddle), moves.middle);
    second.rotation = second.rotation + moves.extrapolation * (second.rotation - first.rotation);
    return advance(state, second, moves.toEnd);
}

at::Tensor Rollout::run(const at::Tensor& positions, const at::Tensor& rotations) {
    const at::NoGradGuard guard;
    starts = {{positions, rotations}};
    for (int step = 0; step < settings.rolloutSteps; step++)
        starts.push_back(takeStep(step, starts.back()));
    return starts.back()[0].requires_grad_();
}

void Rollout::propagateBack(const at::Tensor& gradient) const {
    State gradients = {gradient};
    const int first = settings.recordedSteps.empty() ? 0 : std::ranges::min(settings.recordedSteps);
    for (int step = settings.rolloutSteps - 1; step >= first; step--) {
        const State start = {starts[step][0].detach().requires_grad_(), starts[step][1].detach().requires_grad_()};
        const State end = takeStep(step, start);
        at::Tensor product = (end[0] * gradients[0]).sum();
        if (end.size() > 1)
            product = product + (end[1] * gradients[1]).sum();
        product.backward();
        gradients = {start[0].grad(), start[1].grad()};
    }
}

} // namespace BioEmuPlugin
