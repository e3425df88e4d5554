#include "bioemu/Structures.h"
#include "analysis/Chains.h"
#include "analysis/FrameBlocks.h"
#include "analysis/SecondaryStructure.h"
#include "bioemu/Runtime.h"
#include "io/Tensors.h"
#include "runtime/Error.h"
#include "runtime/Workers.h"
#include "structure/Backbone.h"
#include "structure/Filter.h"
#include "structure/FrameSources.h"
#include <cfloat>
#include <expected>

namespace BioEmuPlugin {

namespace {

/** The atoms that the filter reads. */
struct BackboneLayout {
    std::vector<int> atomIndices;
    /** With `starts`, and without coordinates. */
    Backbone backbone{{}, {0}};
};

/** The error says why the filter does not apply. */
std::expected<BackboneLayout, std::string> findBackboneLayout(const Topology& topology) {
    const std::vector<ProteinChain> chains = findChains(topology);
    if (chains.size() != 1)
        return std::unexpected(
            formatText("The filter needs one protein chain, and the ensemble has {}.", chains.size()));
    BackboneLayout layout;
    for (const ProteinChain::Member& residue : chains[0].residues) {
        if (residue.find("N") < 0 || residue.find("C") < 0)
            return std::unexpected(formatText("The filter needs N, CA and C, which residue {} lacks.", residue.number));
        for (const char* name : {"N", "CA", "C", "CB", "O"})
            if (residue.find(name) >= 0)
                layout.atomIndices.push_back(residue.find(name));
        layout.backbone.starts.push_back(static_cast<int>(layout.atomIndices.size()));
    }
    return layout;
}

/** Round to multiples of `precision`, if rounding could change the filter's verdict, and keep that verdict. */
void roundPreservingVerdict(Backbone& backbone, double precision) {
    constexpr int maxIterationCount = 100'000;
    // Unit conversions in the writer and the reader add float32 errors to the rounding.
    const float conversionError = 8 * FLT_EPSILON * std::max(1.0F, backbone.atoms.cwiseAbs().maxCoeff());
    const std::optional<Defect> originalDefect = findDefect(backbone, Filter::BioEmu);
    const float marginSign = originalDefect ? -1 : 1;
    // Rounding changes a distance by at most sqrt(3) * precision.
    const float riskMargin = 2 * static_cast<float>(precision) + conversionError;
    if (findDefect(backbone, Filter::BioEmu, marginSign * riskMargin).has_value() == originalDefect.has_value())
        return;
    Eigen::Matrix3Xd positions = backbone.atoms.cast<double>();
    for (int iteration = 0; iteration < maxIterationCount; iteration++) {
        backbone.atoms = ((positions / precision).array().round() * precision).cast<float>();
        const std::optional<Defect> defect = findDefect(backbone, Filter::BioEmu, marginSign * conversionError);
        if (defect.has_value() == originalDefect.has_value())
            return;
        // Reduce a new defect, or increase the original one.
        const Defect target = defect.value_or(originalDefect.value_or(Defect{}));
        const auto [first, second] = target.atoms;
        const double distanceChange = (target.isClash ? 1.0 : -1.0) * marginSign * precision / 10;
        const Eigen::Vector3d shift = distanceChange / 2 * (positions.col(second) - positions.col(first)).normalized();
        positions.col(first) -= shift;
        positions.col(second) += shift;
    }
    fail("A frame cannot be rounded to {} nm without changing the filter's verdict. Save it as TRR.", precision);
}

} // namespace

std::vector<int> findValidFrames(const Ensemble& ensemble) {
    const auto layout = findBackboneLayout(ensemble.getTopology());
    if (!layout)
        throwError(layout.error());
    std::vector<int> valid;
    Workers workers(getDefaultThreads());
    std::vector<Backbone> backbones(workers.getCount(), layout->backbone);
    forEachUncheckedBlock(ensemble, [&](const FrameBlock& block) {
        std::vector<char> passes(block.count);
        workers.parallelFor(block.count, [&](int i, int worker) {
            const auto frame = block.getFrame(i);
            backbones[worker].atoms = frame(Eigen::placeholders::all, layout->atomIndices);
            const bool isBounded = hasBoundedCoordinates({frame.data(), static_cast<size_t>(frame.size())});
            passes[i] = isBounded && !findDefect(backbones[worker], Filter::BioEmu) ? 1 : 0;
        });
        for (int i = 0; i < block.count; i++)
            if (passes[i] != 0)
                valid.push_back(block.first + i);
    });
    return valid;
}

Tensor preserveFilterVerdicts(const Topology& topology, Tensor positions, double precision) {
    // Beyond this, in nm, float32 errors are as large as the rounding of any format.
    constexpr float maxAdjustedCoordinate = 1000;
    const int64_t numFrames = positions.shape.size() == 3 ? positions.shape[0] : 1;
    const int64_t numAtoms = std::ssize(topology.atoms);
    checkTensor(positions, {numFrames, numAtoms, 3}, "The positions");
    if (!(precision > 0))
        fail("The precision must be positive, not {}.", precision);
    const auto layout = findBackboneLayout(topology);
    if (!layout)
        return positions;
    Backbone backbone = layout->backbone;
    for (int64_t index = 0; index < numFrames; index++) {
        InterruptScope::poll();
        Eigen::Map<Eigen::Matrix3Xf> frame(&positions.values[3 * numAtoms * index], 3, numAtoms);
        backbone.atoms = frame(Eigen::placeholders::all, layout->atomIndices);
        if (backbone.atoms.cwiseAbs().maxCoeff() > maxAdjustedCoordinate)
            continue;
        roundPreservingVerdict(backbone, precision);
        frame(Eigen::placeholders::all, layout->atomIndices) = backbone.atoms;
    }
    return positions;
}

std::string assignSecondaryStructure(const Ensemble& ensemble, int frame) {
    const std::vector<ProteinChain> chains = findChains(ensemble.getTopology());
    if (chains.empty())
        fail("The ensemble has no amino acids.");
    const Tensor positions = ensemble.getPositions(frame, 1);
    return SecondaryStructure(chains[0]).assign({positions.values.data(), 3, positions.shape[1]});
}

} // namespace BioEmuPlugin
