#include "bioemu/Ensemble.h"
#include "runtime/Error.h"
#include "structure/FrameSources.h"
#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>
#include <set>

namespace BioEmuPlugin {

namespace {

using Json = nlohmann::ordered_json;

void checkCompatibility(const std::vector<Ensemble>& ensembles) {
    if (ensembles.empty())
        fail("There are no ensembles to concatenate.");
    const auto isSameAtom = [](const Atom& first, const Atom& second) {
        return first.name == second.name && first.residue == second.residue;
    };
    const Topology& expected = ensembles[0].getTopology();
    int64_t numFrames = 0;
    for (size_t i = 0; i < ensembles.size(); i++) {
        const Topology& topology = ensembles[i].getTopology();
        if (topology.getSequence() != expected.getSequence() ||
            !std::ranges::equal(topology.atoms, expected.atoms, isSameAtom))
            fail("Ensemble {} (from 0) has other residues or atoms than ensemble 0.", i);
        numFrames += ensembles[i].getNumFrames();
    }
    if (numFrames > INT_MAX)
        fail("The ensembles have {} frames in total, and the limit is {}.", numFrames, INT_MAX);
}

Dependence concatenateDependence(const std::vector<Ensemble>& ensembles) {
    Dependence result;
    for (const Ensemble& ensemble : ensembles) {
        const Dependence part = ensemble.getDependence();
        for (const int origin : part.origins)
            result.origins.push_back(static_cast<int>(result.ids.size()) + origin);
        result.indices.append_range(part.indices);
        result.ids.append_range(part.ids);
        result.kinds.append_range(part.kinds);
        result.timeSteps.append_range(part.timeSteps);
    }
    return result;
}

/** The energies and the temperature. Unsteered frames among steered ones have zero energy. */
Steering concatenateBias(const std::vector<Ensemble>& ensembles) {
    Steering result;
    bool isBiased = false;
    for (const Ensemble& ensemble : ensembles) {
        const Steering& part = ensemble.getSteering();
        if (part.energies.empty()) {
            result.energies.insert(result.energies.end(), ensemble.getNumFrames(), 0);
            continue;
        }
        if (isBiased && part.temperature != result.temperature)
            fail("Ensembles steered at different temperatures, {} K and {} K, cannot be concatenated.",
                 result.temperature, part.temperature);
        isBiased = true;
        result.temperature = part.temperature;
        result.energies.append_range(part.energies);
    }
    return isBiased ? result : Steering();
}

std::string concatenateProvenance(const std::vector<Ensemble>& ensembles) {
    const std::string& first = ensembles[0].getProvenance();
    if (std::ranges::count(ensembles, first, &Ensemble::getProvenance) == std::ssize(ensembles))
        return first;
    Json parts = Json::array();
    for (const Ensemble& ensemble : ensembles) {
        // Python writes NaN and Infinity, which strict JSON lacks. Such a provenance is kept as a string.
        const Json provenance = Json::parse(ensemble.getProvenance(), nullptr, false);
        if (provenance.contains("parts") && provenance["parts"].is_array())
            parts.insert(parts.end(), provenance["parts"].begin(), provenance["parts"].end());
        else
            parts.push_back(provenance.is_discarded() ? Json(ensemble.getProvenance()) : provenance);
    }
    return Json{{"parts", parts}}.dump();
}

} // namespace

Ensemble concatenateEnsembles(const std::vector<Ensemble>& ensembles) {
    checkCompatibility(ensembles);
    const auto frames = std::make_shared<FrameList>();
    std::vector<double> weights;
    std::vector<int> sourceIndices;
    double totalWeight = 0;
    for (const Ensemble& ensemble : ensembles) {
        for (int frame = 0; frame < ensemble.getNumFrames(); frame++) {
            frames->append(ensemble.source, frame);
            weights.push_back(ensemble.weights[frame] * ensemble.weightScale);
        }
        sourceIndices.append_range(ensemble.sourceIndices);
        totalWeight += ensemble.getTotalWeight();
    }
    Ensemble result(ensembles[0].topology, frames);
    if (totalWeight > 0)
        result.setWeights(weights);
    result.setTotalWeight(totalWeight);
    if (std::set(std::from_range, sourceIndices).size() == sourceIndices.size())
        result.sourceIndices = std::move(sourceIndices);
    result.steering = concatenateBias(ensembles);
    result.setDependence(concatenateDependence(ensembles));
    result.provenance = concatenateProvenance(ensembles);
    return result;
}

} // namespace BioEmuPlugin
