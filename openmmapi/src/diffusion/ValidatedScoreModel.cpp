#include "diffusion/ValidatedScoreModel.h"
#include "diffusion/ScoreProbes.h"
#include "runtime/Error.h"
#include "runtime/Workers.h"
#include <algorithm>
#include <cmath>

namespace BioEmuPlugin {

namespace {

// The largest error of a score, relative to its norm, at any noise level. It is three times that of the demo model in
// bfloat16, and a fifth of that at which benchmarks/validation.py first shows a change in the samples.
constexpr double ScoreTolerance = 0.05;

/** For rows that consist of floats alone. */
template <class Row> bool isFinite(std::span<const Row> rows) {
    const std::span values(reinterpret_cast<const float*>(rows.data()), rows.size_bytes() / sizeof(float));
    // With no early exit, the loop is vectorized.
    return std::ranges::count_if(values, [](float value) { return !std::isfinite(value); }) == 0;
}

/** @param probes  computed if they do not suit the number of devices, and kept for the next candidate */
Errors measureScoreErrors(ScoreModel& candidate, std::optional<ScoreProbes>& probes) {
    const DeviceKernel* const device = candidate.getHost().getDeviceKernel();
    const int deviceCount = device != nullptr ? device->getDeviceCount() : 1;
    const Embedding wholeProtein = candidate.getEmbedding();
    candidate.setEmbedding(ScoreProbes::cropEmbedding(wholeProtein));
    // A GPU is prepared while the CPU computes the baseline. On the CPU they take turns, which needs less memory.
    Workers(device != nullptr ? 2 : 1).parallelFor(2, [&](int task, int /*worker*/) {
        if (task == 1)
            candidate.getBatchSize();
        else if (!probes || probes->getSampleCount() % deviceCount != 0)
            probes.emplace(candidate.getModel(), candidate.getEmbedding(), deviceCount,
                           candidate.getHost().getOptions().threads);
    });
    Errors errors = probes.value().measureErrors(candidate); // NOLINT(bugprone-unchecked-optional-access)
    candidate.setEmbedding(wholeProtein);
    return errors;
}

} // namespace

ValidatedScoreModel::ValidatedScoreModel(const Model& model, const Embedding& embedding,
                                         std::vector<Candidate> candidates, KernelHost::Properties properties)
    : candidates(std::move(candidates)), properties(std::move(properties)) {
    std::optional<ScoreProbes> probes;
    const auto initialize = [&](const Candidate& candidate) -> std::optional<Trial> {
        selected.reset();
        std::unique_ptr<KernelHost> host = KernelHost::create(CalcScoreKernel::Name(), candidate, this->properties);
        if (!host)
            return {};
        selected = std::make_unique<ScoreModel>(model, embedding, std::move(host));
        if (!candidate.isFast && candidate.platform == getBaselinePlatformName())
            return Trial{selected->describeKernel()};
        return Trial{.kernel = selected->describeKernel(),
                     .measureErrors = [&] { return measureScoreErrors(*selected, probes); },
                     .cacheKey = model.getHash() + embedding.getHash() + selected->getHost().identifyDevices()};
    };
    verdicts = selectCandidate("score network", ScoreTolerance, this->candidates, initialize);
}

std::vector<Verdict> ValidatedScoreModel::getVerdicts() const {
    const std::scoped_lock lock(overflowMutex);
    std::vector<Verdict> all = verdicts;
    for (Verdict verdict : overflowModel ? overflowModel->getVerdicts() : std::vector<Verdict>()) {
        verdict.isForOverflow = true;
        all.push_back(std::move(verdict));
    }
    return all;
}

ValidatedScoreModel& ValidatedScoreModel::getOverflowModel() {
    std::unique_lock lock(overflowMutex);
    if (overflowModel)
        return *overflowModel;
    std::vector<Candidate> remaining(std::ranges::find(candidates, verdicts.back().candidate), candidates.end());
    std::erase_if(remaining, [](const Candidate& candidate) { return candidate.isFast; });
    // Few samples overflow at a time, and the selected kernel keeps its memory.
    KernelHost::Properties overflowProperties = properties;
    overflowProperties["BatchSize"] = "1";
    overflowProperties["MemoryBudget"] = formatText("{}", selected->getHost().getOptions().memoryBudget / Gigabyte / 2);
    overflowModel = std::make_unique<ValidatedScoreModel>(selected->getModel(), selected->getEmbedding(),
                                                          std::move(remaining), std::move(overflowProperties));
    lock.unlock();
    logWarning(formatText("A score on {} is not finite. Each such score is recomputed in float32, which is slower; if "
                          "sampling is slow, set the precision to single.",
                          selected->describeKernel()));
    return *overflowModel;
}

std::vector<Score> ValidatedScoreModel::compute(const NetworkInput& input) {
    std::vector<Score> scores = selected->compute(input);
    if (!selected->getHost().getOptions().fast)
        return scores;
    const size_t length = selected->getEmbedding().getNumResidues();
    for (size_t firstRow = 0; firstRow < scores.size(); firstRow += length) {
        const std::span sampleScores = std::span(scores).subspan(firstRow, length);
        NetworkInput sample = input;
        sample.frames = input.frames.subspan(firstRow, length);
        sample.keys.firstAttempt += firstRow / length;
        // Frames that are not finite have diverged in float32 already.
        if (!isFinite<Score>(sampleScores) && isFinite(sample.frames))
            std::ranges::copy(getOverflowModel().compute(sample), sampleScores.begin());
    }
    return scores;
}

} // namespace BioEmuPlugin
