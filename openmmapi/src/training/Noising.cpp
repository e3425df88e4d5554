#include "training/Noising.h"
#include "structure/FrameMath.h"
#include "training/Igso3.h"
#include <Eigen/Geometry>

using Eigen::Vector3f;

namespace BioEmuPlugin {

namespace {

// A little wider than the range that the samplers visit.
constexpr double FirstTime = 0.0008, LastTime = 0.995;

} // namespace

Noising::Noising(const DiffusionConfig& config, double timeExponent)
    : positions(config), rotations(config), timeExponent(timeExponent) {}

NoisyBatch Noising::draw(const TrainingProteinData& protein, const RandomKeys& keys, int count) {
    const int length = protein.embedding.getNumResidues();
    const size_t rows = static_cast<size_t>(count) * length;
    NoisyBatch batch{
        {}, {}, {}, {{count, length, 6}, std::vector<float>(6 * rows)}, {{count, length}, std::vector<float>(rows)}};
    std::vector<Frame> noisy(rows, {{}, {1, 0, 0, 0, 1, 0, 0, 0, 1}});
    for (int sample = 0; sample < count; sample++) {
        const RandomStream choice = keys.getStream(Purpose::TrainingChoice, 0, sample, 0);
        const std::vector<std::optional<Frame>> clean = protein.drawStructure(choice);
        // One time from each of `count` equal shares, which makes the loss less noisy.
        const double share = (sample + choice.getUniforms(1)[0]) / count;
        const auto time = static_cast<float>(std::lerp(FirstTime, LastTime, std::pow(share, timeExponent)));
        batch.times.push_back(time);
        const auto getStream = [&](int residue) { return keys.getStream(Purpose::TrainingNoise, 0, sample, residue); };

        // The network cannot see a shift of the whole, so the noise has none.
        Eigen::Matrix3Xf noise = Eigen::Matrix3Xf::Zero(3, length);
        Eigen::Map<Eigen::VectorXf> mask(&batch.mask.values[sample * length], length);
        for (int residue = 0; residue < length; residue++) {
            mask[residue] = clean[residue] ? 1 : 0;
            noise.col(residue) = Vector3f(getStream(residue).getNormals(0).data());
        }
        noise.colwise() -= (noise * mask / mask.sum()).eval();

        const Igso3 turns(rotations.getSigma(time));
        for (int residue = 0; residue < length; residue++) {
            const std::optional<Frame>& start = clean[residue];
            if (!start)
                continue;
            const RandomStream stream = getStream(residue);
            const Vector3f axis = Vector3f(stream.getNormals(1).data()).normalized();
            const double angle = turns.getQuantile(stream.getUniforms(2)[0]);
            Frame& frame = noisy[sample * length + residue];
            view(frame.position) =
                positions.getAlpha(time) * view(start->position) + positions.getSigma(time) * noise.col(residue);
            view(frame.rotation) =
                view(start->rotation) * Eigen::AngleAxisf(static_cast<float>(angle), axis).toRotationMatrix();
            Eigen::Map<Eigen::Vector<float, 6>>(&batch.targets.values[6 * (sample * length + residue)])
                << -(view(frame.rotation).transpose() * noise.col(residue)),
                static_cast<float>(turns.getScore(angle)) / rotations.getScoreScale(time) * axis;
        }
    }
    std::tie(batch.positions, batch.rotations) = toTensors(noisy, length);
    return batch;
}

} // namespace BioEmuPlugin
