#include "diffusion/ScoreModel.h"
#include "bioemu/Runtime.h"
#include "network/ModelData.h"
#include "structure/FrameMath.h"

namespace BioEmuPlugin {

ScoreModel::ScoreModel(Model model, Embedding embedding, std::unique_ptr<KernelHost> host)
    : model(std::move(model)), embedding(std::move(embedding)), host(std::move(host)),
      positions(this->model.getData().config.diffusion), rotations(this->model.getData().config.diffusion) {}

void ScoreModel::setEmbedding(Embedding value) {
    if (value.getHash() != embedding.getHash())
        batchSize = 0;
    embedding = std::move(value);
}

int ScoreModel::getBatchSize() {
    const std::scoped_lock lock(preparation);
    if (batchSize == 0)
        batchSize = getKernel().prepare(model, embedding, host->getOptions());
    return batchSize;
}

std::vector<Score> ScoreModel::compute(const NetworkInput& input) {
    const size_t length = embedding.getNumResidues(), batchRows = getBatchSize() * length;
    // The network ignores translation, and a sample drifts so far that float32 would lose the distances within it.
    std::vector<Frame> centered(input.frames.begin(), input.frames.end());
    centerEach(centered, length);

    std::vector<Score> scores(centered.size());
    std::unique_lock lock(mutex);
    for (size_t first = 0; first < centered.size(); first += batchRows) {
        InterruptScope::poll();
        NetworkInput batch = input;
        batch.frames = std::span(centered).subspan(first, std::min(batchRows, centered.size() - first));
        batch.keys.firstAttempt += first / length;
        getKernel().evaluate(batch, std::span(scores).subspan(first, batch.frames.size()));
    }

    const float sigma = positions.getSigma(input.time), rotationScale = rotations.getScoreScale(input.time);
    lock.unlock();
    for (size_t i = 0; i < scores.size(); i++) {
        view(scores[i].translation) = (view(centered[i].rotation) * view(scores[i].translation) / sigma).eval();
        view(scores[i].rotation) *= rotationScale;
    }
    return scores;
}

} // namespace BioEmuPlugin
