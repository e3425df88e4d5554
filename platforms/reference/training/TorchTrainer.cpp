#include "DataParallel.h"
#include "Objectives.h"
#include "Optimizer.h"
#include "Rollout.h"
#include "TorchTensors.h"
#include "TunedOperations.h"
#include "bioemu/Runtime.h"
#include "diffusion/Samplers.h"
#include "io/Files.h"
#include "io/Tensors.h"
#include "network/ModelData.h"
#include "runtime/Error.h"
#include "runtime/Workers.h"
#include "training/StabilitySampling.h"
#include "training/TargetCorrections.h"
#include "training/TrainerFactory.h"
#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/zeros.h>

namespace BioEmuPlugin {

namespace {

// A draw's samples are numbered from a multiple of this, and validation counts as a step that never comes.
constexpr int SamplesPerDraw = 65536;
constexpr uint32_t ValidationStep = 0xFFFFFFFF;
// The stream that seeds sampleStability(). The prior itself uses only layer 0.
constexpr uint32_t SeedLayer = 0xFFFF;

std::string getEmbeddingName(const std::string& sequence, const char* part) {
    return "embedding." + sequence + "." + part;
}

StateDict gatherParameters(const Model& model, const std::vector<Embedding>& learned) {
    StateDict parameters = model.getData().tensors;
    for (const Embedding& embedding : learned) {
        parameters[getEmbeddingName(embedding.getSequence(), "single")] = embedding.getSingle();
        parameters[getEmbeddingName(embedding.getSequence(), "pair")] = embedding.getPair();
    }
    return parameters;
}

const TrainingProteinData& getStabilityData(const TrainingProtein& protein) {
    if (protein.getData().contacts.empty())
        fail("The protein has no stability to train on.");
    return protein.getData();
}

class TorchTrainer : public Trainer {
public:
    TorchTrainer(const Model& start, const TrainingSettings& settings, const std::vector<Embedding>& learned)
        : settings(settings), config(start.getData().config), device(chooseDevice(settings.device)),
          optimizer(gatherParameters(start, learned), settings, device),
          noising(config.diffusion, settings.timeExponent), sumOverProcesses(connectProcesses(settings)) {}

    void addStructures(const TrainingProtein& protein, int draw, double weight) override {
        const RandomKeys keys = getKeys(getNumSteps(), draw);
        const at::Tensor losses =
            computeDenoisingLosses(getNetwork(protein, Optimizer::Value, keys),
                                   noising.draw(protein.getData(), keys, settings.batchSize), device);
        (weight * losses.sum()).backward();
        record(0, losses[0], losses[1]);
    }

    void addStability(const TrainingProtein& protein, int draw, double weight) override {
        const int length = protein.getData().embedding.getNumResidues();
        const auto [positions, rotations] =
            toTensors(drawPrior(getKeys(getNumSteps(), draw), settings.rolloutSamples, length), length);
        addStabilityFrom(protein, positions, rotations, draw, weight);
    }

    void addStabilityFrom(const TrainingProtein& protein, const Tensor& positions, const Tensor& rotations, int draw,
                          double weight) override {
        const TrainingProteinData& data = getStabilityData(protein);
        const size_t length = data.embedding.getNumResidues();
        if (toFrames(positions, rotations, static_cast<int>(length)).size() < 2 * length)
            fail("The error of a mean needs two samples or more.");
        const RandomKeys keys = getKeys(getNumSteps(), draw);
        const auto networks = [&](int step) {
            const bool learns = settings.rolloutAsPublished || step + 1 < settings.rolloutSteps;
            return getNetwork(protein, learns ? Optimizer::Value : Optimizer::Average, keys, step);
        };
        const double shift = keys.getStream(Purpose::TrainingChoice, 0, 0, 0).getUniforms(0)[0] - 0.5;
        Rollout rollout(networks, noising, settings, settings.rolloutAsPublished ? 0 : static_cast<float>(shift));
        const at::Tensor clean = rollout.run(toTorch(positions).to(device), toTorch(rotations).to(device));
        const at::Tensor foldedness = computeFoldedness(data, clean);
        const at::Tensor loss = estimateSquaredError(foldedness, targetCorrections.getCorrectedTarget(data));
        (weight * loss).backward();
        rollout.propagateBack(clean.grad());
        record(1, loss, foldedness.mean());
    }

    Stability sampleStability(const Model& model, const TrainingProtein& protein, int attemptCount,
                              double temperature) override {
        const TrainingProteinData& data = getStabilityData(protein);
        const std::unique_ptr<Generator> generator = createGenerator(model, data.embedding);
        const Philox::Block bits = getKeys(getNumSteps(), 0).getStream(Purpose::Prior, SeedLayer, 0, 0).getBits(0);
        SamplingRun run(*generator, attemptCount, uint64_t{bits[0]} << 32 | bits[1]);
        AttemptBatch attempts = generateLocalAttempts(run, attemptCount, data.embedding.getNumResidues(), settings);
        for (Tensor* tensor : {&attempts.positions, &attempts.rotations})
            sumOverProcesses(at::from_blob(tensor->values.data(), tensor->shape, at::kFloat));
        return computeSampledStability(data, Ensemble(generator->getTopology(), run.add(attempts)), temperature);
    }

    void correctRolloutTarget(const TrainingProtein& protein, const Stability& sampled) override {
        targetCorrections.update(getStabilityData(protein), sampled);
    }

    double getRolloutTarget(const TrainingProtein& protein) const override {
        return targetCorrections.getCorrectedTarget(getStabilityData(protein));
    }

    void validate(const TrainingProtein& protein, int draw) override {
        const at::NoGradGuard guard;
        const RandomKeys keys = getKeys(ValidationStep, draw);
        const at::Tensor losses =
            computeDenoisingLosses(getNetwork(protein, Optimizer::Average, keys),
                                   noising.draw(protein.getData(), keys, settings.batchSize), device);
        record(0, losses[0], losses[1]);
    }

    TrainingLosses collectLosses() override {
        sumOverProcesses(sums);
        const at::Tensor means = sums / sums.narrow(1, 2, 1);
        sums.zero_();
        return {means[0][0].item<double>(), means[0][1].item<double>(), means[1][0].item<double>(),
                means[1][1].item<double>()};
    }

    double step(double learningRate) override {
        if (!(learningRate >= 0 && std::isfinite(learningRate)))
            fail("The learning rate must be 0 or more, not {}.", learningRate);
        sumOverProcesses(optimizer.getGradients());
        return optimizer.step(learningRate);
    }

    int getNumSteps() const override { return optimizer.getNumSteps(); }

    void saveCheckpoint(const std::string& path) const override {
        StateDict weights;
        for (const auto& [name, parameter] : optimizer.getParameters())
            if (!name.starts_with("embedding."))
                weights[name] = fromTorch(parameter[Optimizer::Average]);
        writeCheckpoint(path, std::move(weights));
    }

    Embedding getEmbedding(const std::string& sequence) const override {
        return {sequence, fromTorch(optimizer.get(getEmbeddingName(sequence, "single"), Optimizer::Average)),
                fromTorch(optimizer.get(getEmbeddingName(sequence, "pair"), Optimizer::Average))};
    }

    void saveState(const std::string& path) const override {
        StateDict state = optimizer.getState();
        targetCorrections.writeTo(state);
        writeStateDict(path, state);
    }

    void loadState(const std::string& path) override {
        const StateDict state = parseCheckpoint(readFile(path, MaxCheckpointBytes), path);
        optimizer.setState(state, path);
        targetCorrections.readFrom(state, path);
    }

    std::vector<std::string> getParameterNames() const override {
        std::vector<std::string> names;
        for (const auto& [name, parameter] : optimizer.getParameters())
            names.push_back(name);
        return names;
    }

    Tensor getParameter(const std::string& name) const override {
        return fromTorch(optimizer.get(name, Optimizer::Value).detach());
    }

    void setParameter(const std::string& name, const Tensor& values) override {
        const at::Tensor parameter = optimizer.get(name, Optimizer::Value).detach();
        checkTensor(values, parameter.sizes().vec(), name);
        parameter.copy_(toTorch(values));
    }

    Tensor getGradient(const std::string& name) const override {
        return fromTorch(optimizer.get(name, Optimizer::Gradient));
    }

private:
    RandomKeys getKeys(uint32_t step, int draw) const {
        if (draw < 0 || draw >= SamplesPerDraw)
            fail("A draw's number must be from 0 to {}, not {}.", SamplesPerDraw - 1, draw);
        return {settings.seed, static_cast<uint32_t>(draw) * SamplesPerDraw, step};
    }

    int getThreadCount() const { return settings.threads > 0 ? settings.threads : getDefaultThreads(); }

    /** On the training device, and in float32, so that the number of processes changes the samples only by rounding. */
    std::unique_ptr<Generator> createGenerator(const Model& model, const Embedding& embedding) const {
        const std::string& sequence = embedding.getSequence();
        const bool isLearned = optimizer.getParameters().contains(getEmbeddingName(sequence, "single"));
        const Embedding averaged = isLearned ? getEmbedding(sequence) : embedding;
        const Generator::Properties properties = {{"Precision", "single"},
                                                  {"Threads", std::to_string(getThreadCount())}};
        if (!device.is_cpu()) {
            Generator::Properties gpuProperties = properties;
            if (device.has_index())
                gpuProperties["DeviceIndex"] = std::to_string(device.index());
            try {
                return std::make_unique<Generator>(model, averaged, "", gpuProperties);
            } catch (const OpenMM::OpenMMException& error) { // LibTorch can use a GPU that has no OpenMM platform.
                if (isInterrupt(std::current_exception()))
                    throw;
                logWarningOnce(
                    formatText("Stabilities are sampled on the CPU, not on {}: {}", device.str(), error.what()));
            }
        }
        return std::make_unique<Generator>(model, averaged, getBaselinePlatformName(), properties);
    }

    /** The pair features are computed once, for every call of the result. The averaged weights get no dropout. */
    Network getNetwork(const TrainingProtein& protein, Optimizer::Kind kind, const RandomKeys& keys,
                       int rolloutStep = 0) const {
        at::set_num_threads(getThreadCount());
        const ScoreNetwork network(
            config.network, [&](const std::string& name) { return optimizer.get(name, kind); },
            getTunedOperations(device));
        const Embedding& embedding = protein.getData().embedding;
        const auto getPart = [&](const char* part, const Tensor& given) {
            const std::string name = getEmbeddingName(embedding.getSequence(), part);
            return optimizer.getParameters().contains(name) ? optimizer.get(name, kind) : toTorch(given).to(device);
        };
        const ScoreNetwork::Conditioning conditioning = network.condition(
            embedding.getSequence(), getPart("single", embedding.getSingle()), getPart("pair", embedding.getPair()));

        const double rate = kind == Optimizer::Average ? 0
                            : settings.dropout < 0     ? config.network.dropout
                                                       : settings.dropout;
        at::Generator generator = at::globalContext().defaultGenerator(device).clone();
        const Philox::Block bits = keys.getStream(Purpose::TrainingDropout, rolloutStep, 0, 0).getBits(0);
        generator.set_current_seed(uint64_t{bits[0]} << 32 | bits[1]);
        const auto dropout = [rate, generator](const at::Tensor& x, Purpose /*purpose*/, int /*layer*/) {
            return rate == 0
                       ? x
                       : x.masked_fill(at::empty_like(x, at::kBool).bernoulli_(rate, generator), 0).div_(1 - rate);
        };
        return [=](const at::Tensor& positions, const at::Tensor& rotations, const std::vector<float>& times,
                   const at::Tensor& mask) {
            return network.forward(conditioning, {positions, rotations, times, mask, dropout});
        };
    }

    void record(int row, const at::Tensor& first, const at::Tensor& second) {
        sums[row][0].add_(first.item<double>());
        sums[row][1].add_(second.item<double>());
        sums[row][2].add_(1);
    }

    TrainingSettings settings;
    ModelConfig config;
    at::Device device;
    Optimizer optimizer;
    Noising noising;
    TargetCorrections targetCorrections;
    SumOverProcesses sumOverProcesses;
    /** For structures and for stabilities: two sums, and the number of draws. */
    at::Tensor sums = at::zeros({2, 3}, at::kDouble);
};

} // namespace

Trainer* createTrainer(const Model& start, const TrainingSettings& settings, const std::vector<Embedding>& learned) {
    return new TorchTrainer(start, settings, learned);
}

} // namespace BioEmuPlugin
