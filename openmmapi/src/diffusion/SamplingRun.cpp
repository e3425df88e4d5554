#include "bioemu/SamplingRun.h"
#include "bioemu/Runtime.h"
#include "diffusion/Samplers.h"
#include "diffusion/ValidatedScoreModel.h"
#include "io/Files.h"
#include "io/Tensors.h"
#include "network/ModelData.h"
#include "runtime/Arithmetic.h"
#include "runtime/Error.h"
#include "runtime/Workers.h"
#include "steering/Populations.h"
#include "steering/SteeringLedger.h"
#include "structure/Backbone.h"
#include "structure/Filter.h"
#include <nlohmann/json.hpp>
#include <openmm/serialization/XmlSerializer.h>
#include <sstream>

using Json = nlohmann::ordered_json;

namespace BioEmuPlugin {

namespace {

constexpr int MaxSamples = 100'000'000;
// While a GPU scores one part of the attempts, other threads step the others. Smaller parts would not fill it.
constexpr int MostParts = 3, LeastPartRows = 16384;
// A population is in memory as a whole, at about 400 bytes a residue.
constexpr int64_t MostPopulationRows = 10'000'000;
constexpr double LeastFamilies = 2;

int getMostParts(const ScoreModel& model) {
    const KernelHost& host = model.getHost();
    return host.getDeviceKernel() != nullptr ? std::min(MostParts, host.getOptions().threads) : 1;
}

std::string hashForces(const Generator& generator) {
    std::ostringstream text;
    for (int i = 0; i < generator.getNumForces(); i++)
        OpenMM::XmlSerializer::serialize(&generator.getForce(i), "Force", text);
    return computeHash({text.view()});
}

Json describeEmbedding(const Generator& generator) {
    const Embedding& embedding = generator.getEmbedding();
    if (generator.getModel().getName() == "demo")
        return {{"file", "the demo model's own"}};
    Json description = Json::parse(embedding.getProvenance());
    if (!embedding.getSingleFile().empty())
        description["file"] = embedding.getSingleFile();
    return description;
}

Json describe(const Generator& generator, uint64_t seed) {
    const Generator::Properties properties = generator.getProperties();
    // As requested, since validation may select another on each machine that shares the run.
    const bool isFast = isFastPrecision(generator.getRequestedProperties());
    // Everything under "settings" decides the samples, and nothing else does beyond rounding.
    Json settings = {{"sequence", generator.getEmbedding().getSequence()},
                     {"modelHash", generator.getModel().getHash()},
                     {"embeddingHash", generator.getEmbedding().getHash()},
                     {"seed", seed},
                     {"precision", isFast ? "fast" : "single"}};
    settings.update(Json::parse(generator.getSettings()));
    settings.erase("maxAttempts");
    // First, since the forces also decide the defaults of the sampler.
    Json steering = {{"forces", generator.getNumForces() > 0 ? hashForces(generator) : "none"}};
    for (const char* name : {"physicalPotential", "temperature", "numParticles"}) {
        if (generator.isSteered() || settings[name].is_boolean())
            steering[name] = settings[name];
        settings.erase(name);
    }
    steering.update(settings);
    return {{"model", generator.getModel().getName()},
            {"embedding", describeEmbedding(generator)},
            {"settings", steering},
            {"platform", generator.getPlatform().getName()},
            {"precision", properties.at("Precision")},
            {"kernel", properties.at("Kernel")},
            {"versions", {{"openmm-bioemu", getVersion()}, {"openmm", OpenMM::Platform::getOpenMMVersion()}}}};
}

} // namespace

ShortfallException::ShortfallException(const std::string& message, Ensemble ensemble)
    : OpenMMException(message), ensemble(std::make_shared<Ensemble>(std::move(ensemble))) {}

const Ensemble& ShortfallException::getEnsemble() const {
    return *ensemble;
}

struct SamplingRun::State {
    ValidatedScoreModel& validatedModel;
    ScoreModel& scoreModel;
    Topology topology;
    SamplerSettings sampler;
    Filter filter;
    uint64_t seed;
    int numSamples, maxAttempts;
    Json description;
    int multiple = 1;
    // Both or neither
    std::unique_ptr<Bias> bias = {};
    std::unique_ptr<SteeringLedger> ledger = {};
    std::vector<int> accepted = {};
    std::map<int, Defect> rejected = {};
    Eigen::Matrix3Xf firstSample = {};
};

SamplingRun::SamplingRun(Generator& generator, int numSamples, std::optional<uint64_t> seed) {
    if (numSamples < 1 || numSamples > MaxSamples)
        fail("The number of samples must be from 1 to {}, not {}.", MaxSamples, numSamples);
    const uint64_t chosenSeed = chooseSeed(seed);
    const int maxAttempts = generator.getMaxAttempts() > 0 ? generator.getMaxAttempts() : 100 + 10 * numSamples;
    state = std::make_unique<State>(State{*generator.scoreModel, generator.scoreModel->getSelected(),
                                          generator.getTopology(), generator.getSamplerSettings(),
                                          parseFilter(generator.getFilter()), chosenSeed, numSamples, maxAttempts,
                                          describe(generator, chosenSeed)});
    if (!generator.isSteered())
        return;
    state->multiple = generator.getNumParticles();
    if (const int64_t rows = state->multiple * std::ssize(state->topology.residues); rows > MostPopulationRows)
        fail("The particles times the residues come to {}, and the limit is {}.", rows, MostPopulationRows);
    state->bias = std::make_unique<Bias>(state->topology, generator.forces, generator.getUsePhysicalPotential(),
                                         generator.getTemperature(), state->scoreModel.getHost().getOptions().threads);
    state->ledger = std::make_unique<SteeringLedger>(generator.getTemperature(), state->multiple);
}

SamplingRun::~SamplingRun() = default;

bool SamplingRun::isFinished() const {
    return std::ssize(state->accepted) == state->numSamples || getNumAttempts() == state->maxAttempts;
}

int SamplingRun::getNumAttempts() const {
    return static_cast<int>(state->accepted.size() + state->rejected.size());
}

const std::vector<int>& SamplingRun::getAcceptedAttempts() const {
    return state->accepted;
}

int SamplingRun::getMaxAttempts() const {
    return state->maxAttempts;
}

int SamplingRun::estimateRemainingAttempts() const {
    const auto valid = static_cast<double>(state->accepted.size());
    const double expected = (state->numSamples - valid) * (getNumAttempts() + 1) / (valid + 1);
    return static_cast<int>(std::min<double>({expected, 1e9, 1.0 * state->maxAttempts - getNumAttempts()}));
}

int SamplingRun::getAttemptMultiple() const {
    return state->multiple;
}

int SamplingRun::planBatch(int remaining) const {
    // Spread the attempts evenly over batches, so that few are wasted.
    const int most = std::max(1, getMostParts(state->scoreModel) * state->scoreModel.getBatchSize() / state->multiple);
    const int groups = divideUp(std::clamp(remaining, 1, 1'000'000'000), state->multiple);
    return state->multiple * divideUp(groups, divideUp(groups, most));
}

AttemptBatch SamplingRun::generate(const std::function<void(double)>& progress) {
    if (isFinished())
        fail("This sampling run is finished.");
    return generateAttempts(getNumAttempts(), planBatch(estimateRemainingAttempts()), progress);
}

AttemptBatch SamplingRun::generateAttempts(int first, int count, const std::function<void(double)>& progress) {
    if (first < 0 || count < 1 || first % state->multiple != 0 || count % state->multiple != 0)
        fail("There is no batch of {} attempts from attempt {}: both must be multiples of {}.", count, first,
             state->multiple);
    ScoreModel& model = state->scoreModel;
    const int length = model.getEmbedding().getNumResidues(), mostParts = state->bias ? 1 : getMostParts(model);
    const int numParts =
        std::min(mostParts, std::max(count / divideUp(LeastPartRows, length), divideUp(count, model.getBatchSize())));
    std::optional<Populations> populations;
    Selector selector;
    if (state->bias)
        selector = std::bind_front(&Populations::select, &populations.emplace(*state->bias, count, state->multiple));

    const double numCalls = findSampler(state->sampler.name).countCalls(state->sampler.numSteps);
    std::vector<Frame> frames(static_cast<size_t>(count) * length);
    Workers workers(numParts);
    workers.parallelFor(numParts, [&](int part, int worker) {
        const auto score = [&](const NetworkInput& input) {
            std::vector<Score> scores = state->validatedModel.compute(input);
            if (progress && worker == 0)
                progress(count * std::min(1.0, (input.keys.call + 1) / numCalls));
            return scores;
        };
        const auto getStart = [&](int64_t index) { return static_cast<int>(index * count / numParts); };
        const RandomKeys keys{state->seed, static_cast<uint32_t>(first) + getStart(part)};
        std::vector<Frame> own = drawPrior(keys, getStart(part + 1) - getStart(part), length);
        runSampler(state->sampler, model.getModel().getData().config.diffusion, score, keys, length, own, selector);
        std::ranges::copy(own, &frames[static_cast<size_t>(getStart(part)) * length]);
    });
    auto [positions, rotations] = toTensors(frames, length);
    return {std::move(positions), std::move(rotations), populations ? populations->getLineage() : Tensor()};
}

Tensor SamplingRun::add(const AttemptBatch& batch) {
    const std::string& sequence = state->scoreModel.getEmbedding().getSequence();
    const size_t length = sequence.size(), multiple = state->multiple;
    std::vector<Frame> frames = toFrames(batch.positions, batch.rotations, static_cast<int>(length), true);
    centerEach(frames, length);
    const size_t count = frames.size() / length;
    if (count % multiple != 0)
        fail("A batch of {} attempts is not whole populations of {}.", count, multiple);
    if (state->bias)
        checkTensor(batch.lineage, {static_cast<int64_t>(count), 2}, "The lineage");

    Tensor atoms{{0, std::ssize(state->topology.atoms), 3}, {}};
    const auto judge = [&](Backbone backbone, const std::optional<Defect>& defect) {
        if (defect) {
            state->rejected.emplace(getNumAttempts(), *defect);
            return;
        }
        if (state->accepted.empty())
            state->firstSample = backbone.atoms;
        superpose(backbone.atoms, state->firstSample);
        state->accepted.push_back(getNumAttempts());
        atoms.values.insert(atoms.values.end(), backbone.atoms.data(), backbone.atoms.data() + backbone.atoms.size());
        atoms.shape[0]++;
    };
    for (size_t first = 0; first < count && !isFinished(); first += multiple) {
        const std::span group = std::span(frames).subspan(first * length, multiple * length);
        const std::vector<double> energies = state->bias ? state->bias->computeEnergies(group) : std::vector<double>();
        const size_t numBefore = state->accepted.size();
        std::vector<SteeringLedger::Attempt> population;
        for (size_t i = 0; i < multiple; i++) {
            Backbone backbone = buildBackbone(sequence, group.subspan(i * length, length));
            std::optional<Defect> defect = findDefect(backbone, state->filter);
            if (state->bias) {
                if (!defect && std::isinf(energies[i]))
                    defect = Defect{"infinite energy", 0};
                const float* const lineage = &batch.lineage.values[2 * (first + i)];
                if (lineage[1] < 0 || lineage[1] >= static_cast<float>(multiple))
                    fail("An ancestor's place must be below the {} particles.", multiple);
                population.push_back({lineage[0], energies[i], static_cast<int>(lineage[1]), !defect});
            }
            if (!isFinished())
                judge(std::move(backbone), defect);
        }
        if (state->ledger)
            state->ledger->add(population, static_cast<int>(state->accepted.size() - numBefore));
    }
    return atoms;
}

std::vector<double> SamplingRun::getWeights() const {
    return state->ledger ? state->ledger->getWeights() : std::vector<double>();
}

Steering SamplingRun::getSteering() const {
    return state->ledger ? state->ledger->getSteering() : Steering();
}

bool SamplingRun::hasCollapsed() const {
    return state->ledger && !state->accepted.empty() && state->ledger->countFamilies() < LeastFamilies;
}

std::string SamplingRun::getProvenance() const {
    Json provenance = state->description;
    provenance["validation"] = Json::parse(formatVerdicts(state->validatedModel.getVerdicts()));
    provenance["attempts"] = getNumAttempts();
    if (state->ledger && !state->accepted.empty())
        provenance["steering"] = {{"effectiveAncestors", state->ledger->countFamilies()},
                                  {"freeEnergy", state->ledger->getFreeEnergy()}};
    provenance["rejected"] = Json::array();
    for (const auto& [attempt, defect] : state->rejected)
        provenance["rejected"].push_back(
            {{"attempt", attempt}, {"reason", defect.reason}, {"residue", defect.residue}});
    return provenance.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string SamplingRun::getSummary() const {
    std::map<std::string, int> counts;
    for (const auto& [attempt, defect] : state->rejected)
        counts[defect.reason]++;
    std::vector<std::string> reasons;
    reasons.reserve(counts.size());
    for (const auto& [reason, count] : counts)
        reasons.push_back(formatText("{}: {}", reason, count));
    const std::string outcome =
        std::ssize(state->accepted) == state->numSamples
            ? formatText("{} valid sample{}", state->numSamples, state->numSamples == 1 ? "" : "s")
            : formatText("Only {} of {} samples", state->accepted.size(), state->numSamples);
    std::string summary =
        formatText("{} from {} attempt{}{}.", outcome, getNumAttempts(), getNumAttempts() == 1 ? "" : "s",
                   reasons.empty() ? "" : " (rejected for " + join(reasons) + ")");
    if (!state->ledger || state->accepted.empty())
        return summary;
    const double families = state->ledger->countFamilies(), lowest = std::ranges::min(getSteering().energies);
    if (!hasCollapsed())
        return formatText("{} The steered attempts are worth {:.0f} independent ones.", summary, families);
    return formatText(
        "{} But steering has collapsed: the attempts are worth {:.1f} independent ones, and the lowest energy "
        "is {:.4g} kJ/mol. The forces ask for what the model hardly ever makes, so soften them, or use "
        "more particles.",
        summary, families, lowest);
}

Ensemble SamplingRun::finish(const std::function<void(double)>& progress) {
    Tensor atoms{{0, std::ssize(state->topology.atoms), 3}, {}};
    while (!isFinished()) {
        const Tensor added = add(generate(progress));
        atoms.values.insert(atoms.values.end(), added.values.begin(), added.values.end());
        atoms.shape[0] += added.shape[0];
    }
    Ensemble ensemble(state->topology, std::move(atoms));
    const auto getLast = [&](const auto& values) {
        return std::vector(values.end() - ensemble.getNumFrames(), values.end());
    };
    ensemble.setSourceIndices(getLast(state->accepted));
    if (state->ledger) {
        const Steering& steering = state->ledger->getSteering();
        ensemble.setWeights(getLast(getWeights()));
        ensemble.setSteering({getLast(steering.ancestors), getLast(steering.energies), steering.temperature});
    }
    ensemble.setProvenance(getProvenance());
    if (std::ssize(state->accepted) < state->numSamples || hasCollapsed())
        throw ShortfallException(getSummary(), std::move(ensemble));
    return ensemble;
}

} // namespace BioEmuPlugin
