#include "diffusion/Trajectory.h"
#include "structure/FrameMath.h"
#include <deque>

// An Adams predictor and corrector that share one network call a step. The linear part of the drift and the noise are
// integrated exactly, and polynomials through the last few scores stand for the rest.

using Eigen::Vector3f;

namespace BioEmuPlugin {

namespace {

/** How many scores a polynomial passes through. Positions are stiff near the end, so theirs are of lower order. */
struct Orders {
    size_t position, rotation;
};

// Noise makes the scores rough, so it is extrapolated less. The last step has no corrector.
constexpr Orders Predictor = {2, 3}, Corrector = {3, 4}, NoisyPredictor = {2, 2}, NoisyCorrector = {3, 3},
                 LastStep = {1, 1};

// The most of their noise that a step may renew in the positions. More would make the long last steps unstable.
constexpr double MostRenewal = 0.12;

/** Steps are short at the start, where the rotations choose a state, and at the end, where the bonds form. */
double getTime(const SamplerSettings& settings, int index) {
    constexpr double power = 2.2, firstSlope = 0.6;
    const double left = 1 - index / (settings.numSteps - 1.0);
    return std::lerp(settings.endTime, settings.startTime,
                     std::pow(left, power) * (1 + (power - firstSlope) * (1 - left)));
}

/** A time's noise: positions are cos(angle) x(0) + sin(angle) z, and rotations have the spread sigma. */
struct Level {
    double angle, sigma;
};

/** sin(angle) (score + position), which is finite at both ends, and sigma times the rotation's score. */
struct Slopes {
    Level level;
    std::vector<Score> values;
};

/** The integrals of `factor` times each Lagrange polynomial of variable(x), by Gauss and Legendre's rule. */
template <class Variable, class Factor>
std::vector<float> integrateBasis(const std::vector<double>& nodes, double from, double to, Variable variable,
                                  Factor factor) {
    constexpr std::array<std::array<double, 2>, 3> rule = {
        {{-0.7745966692414834, 5.0 / 18}, {0, 8.0 / 18}, {0.7745966692414834, 5.0 / 18}}};
    constexpr int panels = 16;
    const double width = (to - from) / panels;
    std::vector<float> integrals;
    for (size_t own = 0; own < nodes.size(); own++) {
        double sum = 0;
        for (int panel = 0; panel < panels; panel++) {
            for (const auto [place, weight] : rule) {
                const double x = from + (panel + 0.5 + place / 2) * width;
                double term = weight * width * factor(x);
                for (size_t other = 0; other < nodes.size(); other++)
                    if (other != own)
                        term *=
                            (variable(x) - variable(nodes[other])) / (variable(nodes[own]) - variable(nodes[other]));
                sum += term;
            }
        }
        integrals.push_back(static_cast<float>(sum));
    }
    return integrals;
}

using Noise = std::vector<std::array<Vector3f, 2>>;

/** The trajectory's frames after one step. The newest slopes come first. */
std::vector<Frame> advance(const Trajectory& trajectory, const std::deque<Slopes>& history, Level start, Level end,
                           Orders orders, const Noise& noise) {
    const auto getNodes = [&](double Level::* member, size_t order) {
        std::vector<double> nodes;
        for (size_t k = 0; k < std::min(order, history.size()); k++)
            nodes.push_back(history[k].level.*member);
        return nodes;
    };
    // A share of 0 is the probability flow, and 1 the reverse diffusion.
    const double share = trajectory.settings.noise;
    const double positionShare = std::min(share, MostRenewal / std::log(std::sin(start.angle) / std::sin(end.angle)));
    const auto getDecay = [&](double angle) { return std::pow(std::cos(angle) / std::cos(end.angle), positionShare); };
    const std::vector<float> pulls =
        integrateBasis(getNodes(&Level::angle, orders.position), end.angle, start.angle, std::identity(),
                       [&](double angle) { return (1 + positionShare) * getDecay(angle) / std::cos(angle); });
    const std::vector<float> turns = integrateBasis(
        getNodes(&Level::sigma, orders.rotation), end.sigma, start.sigma, [](double sigma) { return 1 / sigma; },
        [&](double /*sigma*/) { return 1 + share; });
    const double decay = getDecay(start.angle);
    const auto kick = static_cast<float>(std::sqrt(1 - decay * decay));
    const auto spin = static_cast<float>(std::sqrt(share * (start.sigma * start.sigma - end.sigma * end.sigma)));

    std::vector<Frame> frames = trajectory.frames;
    for (size_t i = 0; i < frames.size(); i++) {
        Vector3f position = static_cast<float>(decay) * view(frames[i].position), turn = Vector3f::Zero();
        for (size_t k = 0; k < pulls.size(); k++)
            position += pulls[k] * view(history[k].values[i].translation);
        for (size_t k = 0; k < turns.size(); k++)
            turn += turns[k] * view(history[k].values[i].rotation);
        if (!noise.empty()) {
            position += kick * noise[i][0];
            turn += spin * noise[i][1];
        }
        view(frames[i].position) = position;
        rotate(frames[i], turn);
    }
    // The network does not hold the centre, whose drift is nothing like a polynomial.
    centerEach(frames, trajectory.length);
    return frames;
}

} // namespace

void runMultistep(Trajectory& trajectory) {
    const SamplerSettings& settings = trajectory.settings;
    const bool isNoisy = settings.noise > 0;
    const auto getLevel = [&](int index) {
        const double time = getTime(settings, index);
        return Level{trajectory.positions.getAngle(time), trajectory.rotations.getExactSigma(time)};
    };
    std::deque<Slopes> history;
    const auto evaluate = [&](const std::vector<Frame>& state, int index) {
        const auto time = static_cast<float>(getTime(settings, index));
        const float positionSigma = trajectory.positions.getSigma(time),
                    turnSigma = trajectory.rotations.getSigma(time);
        std::vector<Score> scores = trajectory.score(state, time), values = scores;
        for (size_t i = 0; i < values.size(); i++) {
            view(values[i].translation) = positionSigma * (view(values[i].translation) + view(state[i].position));
            view(values[i].rotation) *= turnSigma;
        }
        history.resize(std::min(history.size(), Corrector.rotation - 1));
        history.push_front({getLevel(index), std::move(values)});
        return scores;
    };

    std::vector<Frame>& frames = trajectory.frames;
    centerEach(frames, trajectory.length);
    evaluate(frames, 0);
    for (int index = 1; index < settings.numSteps; index++) {
        Noise noise;
        for (size_t i = 0; isNoisy && i < frames.size(); i++)
            noise.push_back(trajectory.drawNoise(i));
        const auto step = [&](Orders orders) {
            return advance(trajectory, history, getLevel(index - 1), getLevel(index), orders, noise);
        };
        if (index + 1 == settings.numSteps) {
            frames = step(LastStep);
            break;
        }
        const std::vector<Frame> predicted = step(isNoisy ? NoisyPredictor : Predictor);
        const std::vector<Score> scores = evaluate(predicted, index);
        frames = step(isNoisy ? NoisyCorrector : Corrector);
        // No later score can take back the last correction, so it is part of the outcome.
        const bool isLast = index + 2 == settings.numSteps;
        const std::vector<int> parents = trajectory.select(isLast ? frames : predicted, scores,
                                                           static_cast<float>(getTime(settings, index)), isLast);
        trajectory.follow(parents, frames);
        for (Slopes& slopes : history)
            trajectory.follow(parents, slopes.values);
    }
}

} // namespace BioEmuPlugin
