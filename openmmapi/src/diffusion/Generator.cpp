#include "bioemu/Generator.h"
#include "bioemu/SamplingRun.h"
#include "diffusion/Samplers.h"
#include "diffusion/ValidatedScoreModel.h"
#include "network/ModelData.h"
#include "runtime/Error.h"
#include "runtime/Thermal.h"
#include "structure/Filter.h"
#include <nlohmann/json.hpp>
#include <openmm/Force.h>

namespace BioEmuPlugin {

namespace {

constexpr int MaxSteps = 100000, MinParticles = 4, MaxParticles = 100000;

void checkTime(double time) {
    if (!(time > 0 && static_cast<float>(time) < 1))
        fail("A diffusion time must lie between 0 and 1, and {} does not.", time);
}

Sampler::Defaults getDefaults(const Generator& generator) {
    const Sampler& sampler = findSampler(generator.getSampler());
    return generator.isSteered() ? sampler.steered : sampler.plain;
}

int checkForceIndex(int index, int count) {
    if (index < 0 || index >= count)
        fail("There is no force {} among {}.", index, count);
    return index;
}

} // namespace

Generator::Generator(const Model& model, const Embedding& embedding, const Properties& properties)
    : Generator(model, embedding, std::string(), properties) {}

Generator::Generator(const Model& model, const Embedding& embedding, OpenMM::Platform& platform,
                     const Properties& properties)
    : Generator(model, embedding, platform.getName(), properties) {}

Generator::Generator(const Model& model, const Embedding& embedding, const std::string& platformName,
                     const Properties& properties)
    : requestedPlatformName(platformName), requestedProperties(properties),
      topology(Topology::createBackbone(embedding.getSequence())), dropout(model.getData().config.network.dropout) {
    if (model.getName() == "demo" && embedding.getHash() != Embedding::loadDemo(embedding.getSequence()).getHash())
        fail("The demo model works only with its own embeddings, so give it no other.");
    scoreModel = std::make_unique<ValidatedScoreModel>(
        model, embedding, KernelHost::listCandidates(platformName, properties), properties);
}

Generator::~Generator() = default;

const Model& Generator::getModel() const {
    return scoreModel->getSelected().getModel();
}

const Embedding& Generator::getEmbedding() const {
    return scoreModel->getSelected().getEmbedding();
}

OpenMM::Platform& Generator::getPlatform() const {
    return scoreModel->getSelected().getHost().getPlatform();
}

const std::string& Generator::getRequestedPlatformName() const {
    return requestedPlatformName;
}

const Generator::Properties& Generator::getRequestedProperties() const {
    return requestedProperties;
}

Generator::Properties Generator::getProperties() const {
    Properties properties = scoreModel->getSelected().getHost().getProperties();
    properties["Kernel"] = scoreModel->getSelected().describeKernel();
    return properties;
}

std::string Generator::getValidation() const {
    return formatVerdicts(scoreModel->getVerdicts());
}

const Topology& Generator::getTopology() const {
    return topology;
}

void Generator::setResidueLabels(const std::vector<Residue>& residues) {
    if (residues.size() != topology.residues.size())
        fail("There are {} labels for {} residues.", residues.size(), topology.residues.size());
    for (size_t i = 0; i < residues.size(); i++)
        topology.residues[i] = {topology.residues[i].name, residues[i].id, residues[i].insertionCode,
                                residues[i].chainId};
}

double Generator::getDropout() const {
    return dropout;
}

void Generator::setDropout(double rate) {
    if (!(rate >= 0 && rate <= 0.99))
        fail("The dropout rate must be from 0 to 0.99, not {}.", rate);
    dropout = rate;
}

const std::string& Generator::getSampler() const {
    return sampler;
}

void Generator::setSampler(const std::string& name) {
    sampler = findSampler(name).name;
}

int Generator::getNumSteps() const {
    return numSteps.value_or(getDefaults(*this).numSteps);
}

void Generator::setNumSteps(int steps) {
    if (steps < 2 || steps > MaxSteps)
        fail("The number of steps must be from 2 to {}, not {}.", MaxSteps, steps);
    numSteps = steps;
}

double Generator::getNoise() const {
    return noise.value_or(getDefaults(*this).noise);
}

void Generator::setNoise(double value) {
    if (!(value >= 0 && value <= 1))
        fail("The sampler's noise must be from 0 to 1, not {}.", value);
    noise = value;
}

double Generator::getStartTime() const {
    return startTime;
}

double Generator::getEndTime() const {
    return endTime;
}

void Generator::setTimeRange(double start, double end) {
    checkTime(start);
    checkTime(end);
    if (start <= end)
        fail("Sampling runs back in time, so the start time ({}) must be after the end time ({}).", start, end);
    startTime = start;
    endTime = end;
}

const std::string& Generator::getFilter() const {
    return filter;
}

void Generator::setFilter(const std::string& name) {
    parseFilter(name);
    filter = name;
}

int Generator::getMaxAttempts() const {
    return maxAttempts;
}

void Generator::setMaxAttempts(int attempts) {
    if (attempts < 0)
        fail("The number of attempts cannot be negative.");
    maxAttempts = attempts;
}

int Generator::addForce(OpenMM::Force* force) {
    if (force == nullptr)
        fail("The Force is a null pointer.");
    forces.emplace_back(force);
    return getNumForces() - 1;
}

int Generator::getNumForces() const {
    return static_cast<int>(forces.size());
}

const OpenMM::Force& Generator::getForce(int index) const {
    return *forces[checkForceIndex(index, getNumForces())];
}

OpenMM::Force& Generator::getForce(int index) {
    return *forces[checkForceIndex(index, getNumForces())];
}

void Generator::removeForce(int index) {
    forces.erase(forces.begin() + checkForceIndex(index, getNumForces()));
}

bool Generator::getUsePhysicalPotential() const {
    return usePhysicalPotential;
}

void Generator::setUsePhysicalPotential(bool use) {
    usePhysicalPotential = use;
}

double Generator::getTemperature() const {
    return temperature;
}

void Generator::setTemperature(double value) {
    getThermalEnergy(value);
    temperature = value;
}

int Generator::getNumParticles() const {
    return numParticles;
}

void Generator::setNumParticles(int count) {
    if (count < MinParticles || count > MaxParticles)
        fail("The number of particles must be from {} to {}, not {}.", MinParticles, MaxParticles, count);
    numParticles = count;
}

bool Generator::isSteered() const {
    return usePhysicalPotential || !forces.empty();
}

std::string Generator::getSettings() const {
    return nlohmann::ordered_json{
        {"sampler", sampler},         {"numSteps", getNumSteps()},   {"noise", getNoise()},
        {"startTime", startTime},     {"endTime", endTime},          {"dropout", dropout},
        {"filter", filter},           {"maxAttempts", maxAttempts},  {"physicalPotential", usePhysicalPotential},
        {"temperature", temperature}, {"numParticles", numParticles}}
        .dump();
}

void Generator::setSettings(const std::string& json) {
    try {
        const auto settings = nlohmann::json::parse(json);
        const auto current = nlohmann::json::parse(getSettings());
        for (const auto& [name, value] : current.items())
            if (value.is_number() && !settings.at(name).is_number())
                fail("The setting {} must be a number, not {}.", name, settings.at(name).dump());
        setSampler(settings.at("sampler"));
        setUsePhysicalPotential(settings.at("physicalPotential"));
        setTemperature(settings.at("temperature"));
        setNumParticles(settings.at("numParticles"));
        // A value that is the sampler's default stays free to follow the next sampler.
        numSteps.reset();
        noise.reset();
        if (settings.at("numSteps") != getNumSteps())
            setNumSteps(settings.at("numSteps"));
        if (settings.at("noise") != getNoise())
            setNoise(settings.at("noise"));
        setTimeRange(settings.at("startTime"), settings.at("endTime"));
        setDropout(settings.at("dropout"));
        setFilter(settings.at("filter"));
        setMaxAttempts(settings.at("maxAttempts"));
    } catch (const nlohmann::json::exception& error) {
        fail("Cannot read the Generator's settings: {}.", error.what());
    }
}

SamplerSettings Generator::getSamplerSettings() const {
    return {sampler, getNumSteps(), getNoise(), startTime, endTime, dropout};
}

std::pair<Tensor, Tensor> Generator::computeScore(const Tensor& positions, const Tensor& rotations, double time,
                                                  std::optional<uint64_t> seed) {
    checkTime(time);
    const std::vector<Frame> frames = toFrames(positions, rotations, getEmbedding().getNumResidues());
    Tensor translation{positions.shape, {}}, rotation{positions.shape, {}};
    for (const Score& score :
         scoreModel->compute({frames, static_cast<float>(time), static_cast<float>(dropout), {chooseSeed(seed)}})) {
        translation.values.insert(translation.values.end(), score.translation.begin(), score.translation.end());
        rotation.values.insert(rotation.values.end(), score.rotation.begin(), score.rotation.end());
    }
    return {std::move(translation), std::move(rotation)};
}

std::pair<Tensor, Tensor> Generator::denoise(const Tensor& positions, const Tensor& rotations,
                                             std::optional<uint64_t> seed) {
    const int length = getEmbedding().getNumResidues();
    std::vector<Frame> frames = toFrames(positions, rotations, length);
    const Sampler::Defaults unsteered = findSampler(sampler).plain;
    SamplerSettings settings = getSamplerSettings();
    settings.numSteps = numSteps.value_or(unsteered.numSteps);
    settings.noise = noise.value_or(unsteered.noise);
    runSampler(settings, getModel().getData().config.diffusion,
               std::bind_front(&ValidatedScoreModel::compute, scoreModel.get()), {chooseSeed(seed)}, length, frames);
    return toTensors(frames, length);
}

Ensemble Generator::sample(int numSamples, std::optional<uint64_t> seed) {
    return SamplingRun(*this, numSamples, seed).finish();
}

} // namespace BioEmuPlugin
