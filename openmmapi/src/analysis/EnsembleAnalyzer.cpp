#include "bioemu/EnsembleAnalyzer.h"
#include "analysis/Metrics.h"
#include "analysis/Region.h"
#include "analysis/SpotCheckedMetricsKernel.h"
#include "io/Tensors.h"
#include "runtime/Error.h"
#include "runtime/KernelHost.h"
#include <mutex>
#include <nlohmann/json.hpp>

namespace BioEmuPlugin {

namespace {

constexpr int64_t MaxValues = int64_t{1} << 30;

std::string getName(const Ensemble& reference, size_t index) {
    return nlohmann::json::parse(reference.getProvenance()).value("source", formatText("reference {}", index + 1));
}

} // namespace

struct EnsembleAnalyzer::State {
    State(const std::string& platformName, Properties properties)
        : candidates(KernelHost::listCandidates(platformName, properties)), properties(std::move(properties)) {
        // The metrics have one precision.
        std::erase_if(candidates, [](const Candidate& candidate) { return candidate.isFast; });
        selectPlatform([](const KernelHost& host) { return Trial{host.getPlatform().getName()}; });
        workers = std::make_unique<Workers>(hosts.at(candidates.front().platform)->getOptions().threads);
    }

    /** Candidates that are rejected are not tried again. */
    void selectPlatform(const std::function<Trial(const KernelHost&)>& createTrial) {
        verdicts = selectCandidate("analyzer", MetricTolerance, candidates, [&](const Candidate& candidate) {
            std::unique_ptr<KernelHost>& host = hosts[candidate.platform];
            if (!host)
                host = KernelHost::create(CalcMetricsKernel::Name(), candidate, properties);
            return host ? std::optional(createTrial(*host)) : std::nullopt;
        });
        candidates.erase(candidates.begin(), std::ranges::find(candidates, verdicts.back().candidate));
    }

    static CalcMetricsKernel& getKernel(const KernelHost& host) {
        return dynamic_cast<CalcMetricsKernel&>(host.getKernel());
    }

    CalcMetricsKernel& getBaselineKernel() {
        if (!baselineHost)
            baselineHost = KernelHost::create(CalcMetricsKernel::Name(), {getBaselinePlatformName()}, {});
        return getKernel(*baselineHost);
    }

    std::vector<Pairing> pair(const Ensemble& ensemble) const {
        std::vector<Pairing> pairings;
        for (const Ensemble& reference : references) {
            const std::string name = getName(reference, pairings.size());
            ChainMatch match = matchChains(reference.getTopology(), ensemble.getTopology(), name);
            const ChainMatch& first = pairings.empty() ? match : pairings[0].match;
            if (first.ensemble.id != match.ensemble.id)
                fail("The references match different chains of the ensemble, {} and {}.", first.ensemble.id,
                     match.ensemble.id);
            Pairing pairing{reference,
                            {},
                            measured.select(first),
                            fitted ? fitted->select(first) : std::vector<bool>(),
                            measured.isWhole(),
                            atoms,
                            cell};
            if (pairing.fitted == pairing.measured)
                pairing.fitted.clear();
            std::erase_if(match.pairs, [&](const auto& pair) {
                return !usesMutated && match.reference.sequence[pair[0]] != match.ensemble.sequence[pair[1]];
            });
            if (std::ranges::none_of(match.pairs, [&](const auto& pair) { return pairing.measured[pair[1]]; }))
                fail("No residue of the region is in {}.", name);
            pairing.match = std::move(match);
            pairings.push_back(std::move(pairing));
        }
        return pairings;
    }

    std::vector<Ensemble> references;
    std::vector<Candidate> candidates;
    Properties properties;
    std::map<std::string, std::unique_ptr<KernelHost>> hosts;
    std::unique_ptr<KernelHost> baselineHost;
    std::vector<Verdict> verdicts;
    std::unique_ptr<Workers> workers;
    std::vector<double> referenceWeights;
    Region measured;
    std::optional<Region> fitted;
    std::string atoms = "backbone";
    std::optional<Eigen::Matrix3f> cell;
    bool usesMutated = true;
    std::recursive_mutex mutex;
};

EnsembleAnalyzer::EnsembleAnalyzer(std::vector<Ensemble> references, const std::string& platformName,
                                   const Properties& properties)
    : state(std::make_unique<State>(platformName, properties)) {
    setReferences(std::move(references));
}

EnsembleAnalyzer::~EnsembleAnalyzer() = default;

void EnsembleAnalyzer::setReferences(std::vector<Ensemble> references) {
    if (references.empty())
        fail("There are no references.");
    std::vector<double> weights;
    for (const Ensemble& reference : references) {
        if (reference.getNumFrames() == 0)
            fail("An ensemble of references has no frames.");
        for (const double weight : reference.getWeights())
            weights.push_back(weight * reference.getNumFrames());
    }
    state->references = std::move(references);
    state->referenceWeights = std::move(weights);
}

bool EnsembleAnalyzer::isHigherBetter(const std::string& metric) {
    return findMetric(metric).higherIsBetter;
}

int EnsembleAnalyzer::getNumReferences() const {
    return static_cast<int>(state->referenceWeights.size());
}

std::string EnsembleAnalyzer::getPlatformName() const {
    const std::scoped_lock lock(state->mutex);
    return state->candidates.front().platform;
}

std::string EnsembleAnalyzer::getValidation() const {
    const std::scoped_lock lock(state->mutex);
    return formatVerdicts(state->verdicts);
}

void EnsembleAnalyzer::setRegion(const std::string& measured, const std::string& fit) {
    std::tie(state->measured, state->fitted) =
        std::pair(Region(measured), fit.empty() ? std::nullopt : std::optional(Region(fit)));
}

void EnsembleAnalyzer::setAtoms(const std::string& name) {
    if (name != "backbone" && name != "ca" && name != "heavy")
        fail("There is no choice of atoms \"{}\"; the choices are backbone, ca and heavy.", name);
    state->atoms = name;
}

void EnsembleAnalyzer::setUsesMutatedResidues(bool use) {
    state->usesMutated = use;
}

void EnsembleAnalyzer::setCrystalCell(const Tensor& cell) {
    checkTensor(cell, {3, 3}, "The cell");
    state->cell.emplace(cell.values.data());
}

std::vector<ResidueMatch> EnsembleAnalyzer::match(const Ensemble& ensemble) const {
    std::vector<ResidueMatch> results;
    for (const Pairing& pairing : state->pair(ensemble)) {
        const auto& [reference, chain, pairs] = pairing.match;
        ResidueMatch& result = results.emplace_back();
        result.referenceChain = reference.id;
        result.ensembleChain = chain.id;
        result.referenceLength = static_cast<int>(reference.residues.size());
        result.ensembleLength = static_cast<int>(chain.residues.size());
        for (const auto [i, j] : pairs) {
            result.referenceResidues.push_back(reference.residues[i].index);
            result.ensembleResidues.push_back(chain.residues[j].index);
            result.numMeasured += pairing.measured[j] ? 1 : 0;
            if (reference.sequence[i] != chain.sequence[j])
                result.mutations.push_back(
                    formatText("{}{}{}", reference.sequence[i], reference.residues[i].number, chain.sequence[j]));
        }
    }
    return results;
}

Tensor EnsembleAnalyzer::compute(const Ensemble& ensemble, const std::string& metric,
                                 const std::function<void(double)>& progress) {
    const Metric& definition = findMetric(metric);
    const int64_t rows = ensemble.getNumFrames(), columns = getNumReferences();
    if (rows == 0)
        fail("The ensemble has no frames.");
    if (rows * columns > MaxValues)
        fail("{} frames by {} references are past the limit of {} values, so take every nth of one.", rows, columns,
             MaxValues);
    const std::scoped_lock lock(state->mutex);
    const std::vector<Pairing> pairings = state->pair(ensemble);
    Tensor values{{rows, columns}, std::vector<float>(rows * columns)};
    const auto measureAll = [&](CalcMetricsKernel& kernel) {
        std::vector<BlockMeasure> measures;
        measures.reserve(pairings.size());
        for (const Pairing& pairing : pairings)
            measures.push_back(definition.prepare(pairing, kernel, *state->workers));
        forEachBlock(ensemble, [&](const FrameBlock& block) {
            kernel.startBlock(block);
            MetricTable table{&values.values[block.first * columns], static_cast<size_t>(columns)};
            for (size_t i = 0; i < measures.size(); i++) {
                measures[i](block, table);
                table.data += pairings[i].references.getNumFrames();
            }
            if (progress)
                progress(block.first + block.count);
        });
    };
    state->selectPlatform([&](const KernelHost& host) {
        Trial trial{metric};
        if (host.getDeviceKernel() == nullptr)
            trial.run = [&] { measureAll(State::getKernel(host)); };
        else if (definition.staysOnHost)
            trial.run = [&] { measureAll(state->getBaselineKernel()); };
        else
            trial.measureErrors = [&]() -> Errors {
                SpotCheckedMetricsKernel kernel(State::getKernel(host), state->getBaselineKernel());
                measureAll(kernel);
                return {{metric, kernel.getError()}};
            };
        return trial;
    });
    return values;
}

Coverage EnsembleAnalyzer::computeCoverage(const Ensemble& ensemble, const std::string& metric,
                                           const std::vector<int>& discard,
                                           const std::function<void(double)>& progress) {
    return {compute(ensemble, metric, progress), isHigherBetter(metric), ensemble, state->referenceWeights, discard};
}

} // namespace BioEmuPlugin
