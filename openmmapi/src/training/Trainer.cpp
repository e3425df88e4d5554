#include "io/Checkpoint.h"
#include "network/Weights.h"
#include "runtime/Error.h"
#include "runtime/KernelHost.h"
#include "runtime/PlatformChoice.h"
#include "runtime/Random.h"
#include "training/TrainerFactory.h"
#include <cmath>
#include <numeric>

namespace BioEmuPlugin {

namespace {

void checkRange(const char* what, double value, double least, double most) {
    if (!(value >= least && value <= most))
        fail("{} must be from {} to {}, not {}.", what, least, most, value);
}

/** The standard deviation of a parameter's first values. */
float getSpread(const std::string& name, const std::vector<int64_t>& shape) {
    if (shape.size() < 2)
        return 0;
    if (name.contains("relative_attention_bias") || name.contains(".x1d_") || name.contains(".x2d_"))
        return name.starts_with("model_nn.x") ? 1 / std::sqrt(static_cast<float>(shape[1])) : 0.5F;
    // Small outputs start each layer, and the whole network, near to doing nothing.
    const bool isOutput = name.ends_with("fc_out.weight") || name.ends_with(".3.weight");
    return (isOutput ? 0.1F : 0.6F) / std::sqrt(static_cast<float>(shape[1]));
}

} // namespace

std::unique_ptr<Trainer> Trainer::create(const Model& start, const TrainingSettings& settings,
                                         const std::vector<Embedding>& learned) {
    checkRange("The number of threads", settings.threads, 0, MaxThreads);
    checkRange("The batch size", settings.batchSize, 1, 65536);
    checkRange("The time exponent", settings.timeExponent, 0.1, 10);
    checkRange("The dropout rate", std::max(0.0, settings.dropout), 0, 0.99);
    checkRange("The weight decay", settings.weightDecay, 0, 10);
    checkRange("The norm that gradients are clipped to", settings.clipNorm, 1e-9, 1e9);
    checkRange("The decay of the moving average", settings.emaDecay, 0, 0.999999);
    checkRange("The rollout's number of samples", settings.rolloutSamples, 2, 65536);
    checkRange("The rollout's number of steps", settings.rolloutSteps, 2, 1000);
    checkRange("The rollout's last time", settings.rolloutTime, 0.001, 0.98);
    for (const int step : settings.recordedSteps)
        checkRange("A recorded step", step, 0, settings.rolloutSteps - 2);
    checkRange("The number of processes", settings.numProcesses, 1, 65536);
    checkRange("The rank", settings.rank, 0, settings.numProcesses - 1);
    checkRange("The port", settings.port, 1, 65535);
    if (settings.optimizer != "adamw" && settings.optimizer != "muon")
        fail("There is no optimizer \"{}\"; the choices are adamw and muon.", settings.optimizer);
    if (settings.numProcesses > 1 && settings.host.empty())
        fail("Several processes need the address of the first.");
    return std::unique_ptr<Trainer>(
        reinterpret_cast<decltype(&createTrainer)>(findTorchFunction("createTrainer"))(start, settings, learned));
}

void Trainer::writeUntrained(const std::string& configFile, uint64_t seed, const std::string& checkpointFile) {
    StateDict tensors;
    Weights<bool> unused{};
    forEachWeight(readModelConfig(configFile).network, unused, [&](bool, const std::string& name, const auto& shape) {
        const bool isGain = shape.size() == 1 && name.ends_with(".weight");
        const auto count = std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
        Tensor tensor{shape, std::vector<float>(count, isGain ? 1 : 0)};
        const float spread = getSpread(name, shape);
        std::array<float, 4> normals{};
        for (uint32_t i = 0; spread > 0 && i < count; i++) {
            if (i % 4 == 0)
                normals =
                    RandomStream{seed, i, static_cast<uint32_t>(tensors.size()), Purpose::Initialization}.getNormals(0);
            tensor.values[i] = spread * normals.at(i % 4);
        }
        tensors[name] = std::move(tensor);
    });
    writeCheckpoint(checkpointFile, tensors);
}

} // namespace BioEmuPlugin
