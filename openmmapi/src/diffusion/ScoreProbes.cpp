#include "diffusion/ScoreProbes.h"
#include "diffusion/Samplers.h"
#include "network/ModelData.h"
#include "runtime/Arithmetic.h"
#include "structure/FrameMath.h"

namespace BioEmuPlugin {

namespace {

// The length of the crop. Shorter proteins get several samples, for about this many residues in all.
constexpr int ProbeRowCount = 64;
// With fewer calls the bonds do not form, and such states understate the error at low noise.
constexpr int CallCount = 24;
constexpr uint64_t ProbeSeed = 1;
// Their times are 0.84, 0.34 and 0.003.
const std::map<uint32_t, std::string> NoiseLevelsByCall = {{4, "high noise"}, {13, "middle noise"}, {23, "low noise"}};

double computeError(std::span<const Score> scores, std::span<const Score> expectedScores,
                    std::array<float, 3> Score::* member) {
    double squaredDifference = 0, squaredNorm = 0;
    for (size_t row = 0; row < scores.size(); row++) {
        const Eigen::Vector3d expected = view(expectedScores[row].*member).cast<double>();
        squaredDifference += (view(scores[row].*member).cast<double>() - expected).squaredNorm();
        squaredNorm += expected.squaredNorm();
    }
    return computeRelativeError(squaredDifference, squaredNorm);
}

} // namespace

Embedding ScoreProbes::cropEmbedding(const Embedding& embedding) {
    const int64_t length = embedding.getNumResidues(), first = (length - ProbeRowCount) / 2;
    if (length <= ProbeRowCount)
        return embedding;
    constexpr int64_t singleWidth = Embedding::SingleWidth, pairWidth = Embedding::PairWidth;
    Tensor single{{ProbeRowCount, singleWidth}, {}}, pair{{ProbeRowCount, ProbeRowCount, pairWidth}, {}};
    const std::span singleValues = embedding.getSingle().values, pairValues = embedding.getPair().values;
    single.values.append_range(singleValues.subspan(first * singleWidth, ProbeRowCount * singleWidth));
    for (int64_t row = first; row < first + ProbeRowCount; row++)
        pair.values.append_range(pairValues.subspan((row * length + first) * pairWidth, ProbeRowCount * pairWidth));
    return {embedding.getSequence().substr(first, ProbeRowCount), std::move(single), std::move(pair)};
}

ScoreProbes::ScoreProbes(const Model& model, const Embedding& embedding, int deviceCount, int threadCount)
    : sampleCount(roundUp(ProbeRowCount / embedding.getNumResidues(), deviceCount)) {
    const KernelHost::Properties properties = {{"Threads", std::to_string(threadCount)},
                                               {"BatchSize", std::to_string(sampleCount)}};
    ScoreModel baseline(model, embedding,
                        KernelHost::create(CalcScoreKernel::Name(), {getBaselinePlatformName()}, properties));
    const auto computeAndRecord = [&](const NetworkInput& input) {
        std::vector<Score> scores = baseline.compute(input);
        if (const auto level = NoiseLevelsByCall.find(input.keys.call); level != NoiseLevelsByCall.end())
            probes.push_back(
                {level->second, {std::from_range, input.frames}, {{}, input.time, input.dropout, input.keys}, scores});
        return scores;
    };
    const auto& config = model.getData().config;
    const SamplerSettings settings{"multistep", CallCount + 1, 0, 0.99, 0.001, config.network.dropout};
    std::vector<Frame> frames = drawPrior({ProbeSeed}, sampleCount, embedding.getNumResidues());
    runSampler(settings, config.diffusion, computeAndRecord, {ProbeSeed}, embedding.getNumResidues(), frames);
}

Errors ScoreProbes::measureErrors(ScoreModel& candidate) const {
    Errors errors;
    for (const Probe& probe : probes) {
        NetworkInput input = probe.input;
        input.frames = probe.frames;
        const std::vector<Score> scores = candidate.compute(input);
        errors[probe.noiseLevel] = std::max(computeError(scores, probe.expectedScores, &Score::translation),
                                            computeError(scores, probe.expectedScores, &Score::rotation));
    }
    return errors;
}

} // namespace BioEmuPlugin
