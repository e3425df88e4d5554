#include "bioemu/Ensemble.h"
#include "runtime/Error.h"
#include "runtime/Thermal.h"
#include "structure/Dependence.h"
#include "structure/FrameSources.h"
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

namespace BioEmuPlugin {

namespace {

std::vector<int> listIndices(int count) {
    return std::views::iota(0, count) | std::ranges::to<std::vector>();
}

Dependence createSampleDependence(const std::string& kind, const std::vector<int>& indices) {
    Dependence dependence;
    appendOrigin(dependence, kind, NAN, indices);
    return dependence;
}

/** An empty list stays empty. */
template <class Value>
std::vector<Value> gatherValues(const std::vector<Value>& values, const std::vector<int>& frames) {
    if (values.empty())
        return {};
    return frames | std::views::transform([&](int frame) { return values[frame]; }) | std::ranges::to<std::vector>();
}

} // namespace

Ensemble::Ensemble(const Topology& topology, Tensor positions)
    : Ensemble(topology, createMemorySource(topology, std::move(positions))) {}

Ensemble::Ensemble(Topology topology, std::shared_ptr<const FrameSource> source)
    : topology(std::move(topology)), source(std::move(source)), sourceIndices(listIndices(getNumFrames())),
      weights(getNumFrames(), 1), dependence(createSampleDependence(IndependentKind, sourceIndices)) {
    for (const Atom& atom : this->topology.atoms)
        if (atom.residue < 0 || atom.residue >= std::ssize(this->topology.residues))
            fail("The atom {} belongs to residue {}, which the topology does not have.", atom.name, atom.residue);
}

const Topology& Ensemble::getTopology() const {
    return topology;
}

int Ensemble::getNumFrames() const {
    return source->getNumFrames();
}

Tensor Ensemble::getPositions(int first, int count) const {
    if (first < 0 || count < 0 || count > getNumFrames() - first)
        fail("Cannot read {} frames from frame {} of an ensemble of {}.", count, first, getNumFrames());
    Tensor positions{{count, std::ssize(topology.atoms), 3}, std::vector<float>(count * topology.atoms.size() * 3)};
    source->read(first, count, positions.values);
    return positions;
}

Tensor Ensemble::getPositions() const {
    return getPositions(0, getNumFrames());
}

const float* Ensemble::viewPositions(int first) const {
    return source->view() == nullptr ? nullptr : source->view() + 3 * topology.atoms.size() * first;
}

const std::vector<int>& Ensemble::getRunStarts() const {
    return runStarts;
}

const std::vector<double>& Ensemble::getTimeSteps() const {
    return timeSteps;
}

const std::vector<int>& Ensemble::getStepIndices() const {
    return stepIndices;
}

void Ensemble::setRuns(const std::vector<int>& starts, const std::vector<double>& steps) {
    if (!starts.empty() && (starts[0] != 0 || starts.back() >= getNumFrames() ||
                            std::ranges::adjacent_find(starts, std::greater_equal()) != starts.end()))
        fail("The starts of the runs must rise from 0, and stay below the {} frames.", getNumFrames());
    if (steps.size() != starts.size())
        fail("There are {} time steps for {} runs.", steps.size(), starts.size());
    if (starts.empty()) {
        if (!runStarts.empty())
            setDependence(createSampleDependence(IndependentKind, listIndices(getNumFrames())));
        return;
    }
    Dependence runs;
    for (size_t run = 0; run < starts.size(); run++) {
        const int start = starts[run], end = run + 1 < starts.size() ? starts[run + 1] : getNumFrames();
        const std::vector<int> indices = starts == runStarts
                                             ? std::vector(stepIndices.begin() + start, stepIndices.begin() + end)
                                             : listIndices(end - start);
        appendOrigin(runs, RunKind, steps[run], indices);
    }
    setDependence(runs);
}

Dependence Ensemble::getDependence() const {
    return dependence;
}

void Ensemble::setDependence(const Dependence& values) {
    checkDependence(values, getNumFrames());
    dependence = values;
    RunLayout runs = findRuns(dependence);
    steering.ancestors = findAncestors(dependence, runs);
    runStarts = std::move(runs.runStarts);
    stepIndices = std::move(runs.stepIndices);
    timeSteps = std::move(runs.timeSteps);
}

std::vector<double> Ensemble::getWeights() const {
    std::vector<double> shares = weights;
    const double total = std::reduce(weights.begin(), weights.end());
    for (double& share : shares)
        share /= total;
    return shares;
}

void Ensemble::setWeights(const std::vector<double>& values) {
    if (std::ssize(values) != getNumFrames())
        fail("There are {} weights for {} frames.", values.size(), getNumFrames());
    const double total = std::reduce(values.begin(), values.end());
    if (!values.empty() && (!std::isnormal(total) || std::ranges::min(values) < 0))
        fail("Weights must be finite and not negative, and at least one must be positive.");
    weights = values;
    setTotalWeight(getNumFrames());
}

double Ensemble::getTotalWeight() const {
    return weightScale * std::reduce(weights.begin(), weights.end());
}

void Ensemble::setTotalWeight(double totalWeight) {
    if (!std::isfinite(totalWeight) || totalWeight < 0)
        fail("The total weight must be finite and not negative, but it is {}.", totalWeight);
    // The quotient overflows if the weights are near the smallest double.
    if (std::isinf(totalWeight / std::reduce(weights.begin(), weights.end())))
        weights = getWeights();
    weightScale = weights.empty() ? 1 : totalWeight / std::reduce(weights.begin(), weights.end());
}

const std::vector<int>& Ensemble::getSourceIndices() const {
    return sourceIndices;
}

void Ensemble::setSourceIndices(const std::vector<int>& indices) {
    if (std::ssize(indices) != getNumFrames())
        fail("There are {} source indices for {} frames.", indices.size(), getNumFrames());
    sourceIndices = indices;
}

const Steering& Ensemble::getSteering() const {
    return steering;
}

void Ensemble::setSteering(const Steering& values) {
    const auto hasValidSize = [&](const auto& list) { return list.empty() || std::ssize(list) == getNumFrames(); };
    if (!hasValidSize(values.ancestors) || !hasValidSize(values.energies))
        fail("There are {} ancestors and {} energies for {} frames.", values.ancestors.size(), values.energies.size(),
             getNumFrames());
    if (!(values.temperature > 0) || !std::isfinite(std::reduce(values.energies.begin(), values.energies.end())))
        fail("The energies of steering must be finite, and its temperature above 0.");
    if (values.ancestors != steering.ancestors)
        setDependence(values.ancestors.empty() ? createSampleDependence(IndependentKind, listIndices(getNumFrames()))
                                               : createSampleDependence(AncestorsKind, values.ancestors));
    steering.energies = values.energies;
    steering.temperature = values.temperature;
}

double Ensemble::getEffectiveSampleSize() const {
    std::map<int, double> families;
    for (int frame = 0; const double weight : getWeights()) {
        families[steering.ancestors.empty() ? frame : steering.ancestors[frame]] += weight;
        frame++;
    }
    double squares = 0;
    for (const auto& [ancestor, weight] : families)
        squares += weight * weight;
    return families.empty() ? 0 : 1 / squares;
}

Ensemble Ensemble::removeBias() const {
    if (steering.energies.empty())
        fail("The ensemble has no bias to remove. Remove that of steered samples before selecting diverse frames.");
    Ensemble result = *this;
    for (size_t i = 0; i < weights.size(); i++)
        result.weights[i] = std::log(weights[i]) + steering.energies[i] / getThermalEnergy(steering.temperature);
    const double largest = std::ranges::max(result.weights);
    for (double& weight : result.weights)
        weight = std::exp(weight - largest);
    result.setWeights(result.weights);
    std::ranges::fill(result.steering.energies, 0);
    return result;
}

const std::string& Ensemble::getProvenance() const {
    return provenance;
}

void Ensemble::setProvenance(const std::string& json) {
    provenance = json;
}

Ensemble Ensemble::select(const std::vector<int>& frames) const {
    const auto frameList = std::make_shared<FrameList>();
    for (const int frame : frames) {
        if (frame < 0 || frame >= getNumFrames())
            fail("There is no frame {} in an ensemble of {}.", frame, getNumFrames());
        frameList->append(source, frame);
    }
    Ensemble selection(topology, frameList);
    selection.sourceIndices = gatherValues(sourceIndices, frames);
    std::vector<double> selectedWeights = gatherValues(weights, frames);
    const bool hasWeight = std::isnormal(std::reduce(selectedWeights.begin(), selectedWeights.end()));
    if (hasWeight)
        selection.weights = std::move(selectedWeights);
    selection.weightScale = hasWeight ? weightScale : 0;
    selection.steering.energies = gatherValues(steering.energies, frames);
    selection.steering.temperature = steering.temperature;
    selection.setDependence({dependence.ids, dependence.kinds, dependence.timeSteps,
                             gatherValues(dependence.origins, frames), gatherValues(dependence.indices, frames)});
    selection.provenance = provenance;
    return selection;
}

Ensemble Ensemble::copyWithMetadata(const Ensemble& other) const {
    if (other.getNumFrames() != getNumFrames())
        fail("The metadata describes {} frames, but the ensemble has {}.", other.getNumFrames(), getNumFrames());
    Ensemble result = other;
    result.topology = topology;
    result.source = source;
    return result;
}

} // namespace BioEmuPlugin
