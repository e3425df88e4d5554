#include "analysis/Metrics.h"
#include "analysis/SecondaryStructure.h"
#include "runtime/Error.h"
#include <Eigen/LU>

namespace BioEmuPlugin {

namespace {

/** Atoms that both sides have. */
struct AtomPairs {
    std::vector<int> ofReference, ofEnsemble;
    /** Each atom's position in the ensemble's chain. */
    std::vector<int> residues;
};

/** @param region  empty for every residue */
AtomPairs pairAtoms(const Pairing& pairing, const std::vector<bool>& region, const std::string& selection) {
    AtomPairs atoms;
    const ChainMatch& match = pairing.match;
    for (const auto [inReference, inEnsemble] : match.pairs) {
        if (!region.empty() && !region[inEnsemble])
            continue;
        const bool isSameType = match.reference.sequence[inReference] == match.ensemble.sequence[inEnsemble];
        for (const auto& [name, index] : match.reference.residues[inReference].atoms) {
            const bool isWanted = name == "CA" || (selection != "ca" && (name == "N" || name == "C" || name == "O")) ||
                                  (selection == "heavy" && isSameType);
            if (const int partner = match.ensemble.residues[inEnsemble].find(name); isWanted && partner >= 0) {
                atoms.ofReference.push_back(index);
                atoms.ofEnsemble.push_back(partner);
                atoms.residues.push_back(inEnsemble);
            }
        }
    }
    return atoms;
}

BlockMeasure measureShapes(ShapeTask task, const Pairing& pairing, const AtomPairs& fitted, const AtomPairs& measured,
                           CalcMetricsKernel& kernel, Workers& workers) {
    if (fitted.residues.size() < 3)
        fail("A superposition needs three atoms, and only {} are matched.", fitted.residues.size());
    task.fitAtoms = fitted.ofEnsemble;
    task.atoms = measured.ofEnsemble;
    task.numReferences = pairing.references.getNumFrames();
    std::vector<int> both = fitted.ofReference;
    both.insert(both.end(), measured.ofReference.begin(), measured.ofReference.end());
    forEachBlock(pairing.references, [&](const FrameBlock& block) {
        for (int i = 0; i < block.count; i++) {
            Eigen::Matrix3Xf positions = block.getFrame(i)(Eigen::placeholders::all, both);
            positions.colwise() -=
                positions.leftCols(task.fitAtoms.size()).cast<double>().rowwise().mean().cast<float>().eval();
            task.references.insert(task.references.end(), positions.data(), positions.data() + positions.size());
        }
    });
    return [task = std::move(task), &kernel, &workers](const FrameBlock& block, MetricTable results) {
        kernel.compareShapes(task, block, workers, results);
    };
}

const std::vector<bool>& getFitted(const Pairing& pairing) {
    return pairing.fitted.empty() ? pairing.measured : pairing.fitted;
}

template <ShapeTask::Kind Kind>
BlockMeasure prepareDeviation(const Pairing& pairing, CalcMetricsKernel& kernel, Workers& workers) {
    ShapeTask task;
    task.kind = Kind == ShapeTask::Kind::FittedRmsd && pairing.fitted.empty() ? ShapeTask::Kind::Rmsd : Kind;
    return measureShapes(task, pairing, pairAtoms(pairing, getFitted(pairing), pairing.atoms),
                         task.kind == ShapeTask::Kind::Rmsd ? AtomPairs()
                                                            : pairAtoms(pairing, pairing.measured, pairing.atoms),
                         kernel, workers);
}

/** The paper's package neither searches on a region, nor keeps d0 from falling through zero. */
template <bool AsInPaper>
BlockMeasure prepareTmScore(const Pairing& pairing, CalcMetricsKernel& kernel, Workers& workers) {
    const AtomPairs measured = pairAtoms(pairing, pairing.measured, "ca");
    ShapeTask task;
    task.length = static_cast<float>(pairing.isWhole && !AsInPaper ? std::min(pairing.match.reference.residues.size(),
                                                                              pairing.match.ensemble.residues.size())
                                                                   : measured.residues.size());
    task.d0 = 0.124F * std::cbrt(task.length - 15) - 0.18F;
    if (!AsInPaper)
        task.d0 = std::max(0.05F, task.d0);
    task.kind = AsInPaper || !pairing.fitted.empty() ? ShapeTask::Kind::FittedTmScore : ShapeTask::Kind::TmScore;
    if (task.kind == ShapeTask::Kind::TmScore)
        return measureShapes(task, pairing, measured, {}, kernel, workers);
    return measureShapes(task, pairing, pairAtoms(pairing, getFitted(pairing), pairing.atoms), measured, kernel,
                         workers);
}

float findNearestCopy(const Eigen::Vector3f& offset, const Eigen::Matrix3f& cell) {
    const Eigen::Vector3f wrapped = offset - cell * (cell.inverse() * offset).array().round().matrix();
    float square = offset.squaredNorm();
    for (int copy = 0; copy < 27; copy++)
        square = std::min(square,
                          (wrapped + cell * Eigen::Vector3i(copy % 3 - 1, copy / 3 % 3 - 1, copy / 9 - 1).cast<float>())
                              .squaredNorm());
    return square;
}

template <PairTask::Kind Kind>
BlockMeasure preparePairs(const Pairing& pairing, CalcMetricsKernel& kernel, Workers& workers) {
    using enum PairTask::Kind;
    constexpr bool isNative = Kind == KeptContact || Kind == SoftContact;
    constexpr int separation = Kind == KeptContact ? 3 : Kind == SoftContact ? PairTask::SoftSeparation : 1;
    constexpr float reach = Kind == Lddt          ? 1.5F
                            : Kind == KeptContact ? PairTask::ContactDistance
                            : Kind == SoftContact ? PairTask::SoftReach
                                                  : 1e9F;
    const AtomPairs atoms =
        pairAtoms(pairing, isNative ? std::vector<bool>() : pairing.measured, Kind == Lddt ? pairing.atoms : "ca");
    const int count = static_cast<int>(atoms.residues.size());
    std::vector<Eigen::Matrix3Xf> references;
    forEachBlock(pairing.references, [&](const FrameBlock& block) {
        for (int i = 0; i < block.count; i++)
            references.emplace_back(block.getFrame(i)(Eigen::placeholders::all, atoms.ofReference));
    });
    // The lists of a whole trajectory of references would not fit in memory, so each is made anew for each block.
    return [=, references = std::move(references), &pairing, &kernel, &workers](const FrameBlock& block,
                                                                                MetricTable results) {
        PairTask task{Kind, {}};
        for (size_t index = 0; index < references.size(); index++) {
            task.pairs.clear();
            for (int i = 0; i < count; i++) {
                const bool isInside = pairing.measured[atoms.residues[i]];
                for (int j = i + 1; j < count; j++) {
                    const Eigen::Vector3f offset = references[index].col(i) - references[index].col(j);
                    const float square = pairing.cell ? findNearestCopy(offset, *pairing.cell) : offset.squaredNorm();
                    if (square < reach * reach && atoms.residues[j] - atoms.residues[i] >= separation &&
                        (isInside || pairing.measured[atoms.residues[j]]))
                        task.pairs.push_back({atoms.ofEnsemble[i], atoms.ofEnsemble[j], std::sqrt(square)});
                }
            }
            if (task.pairs.empty())
                fail("A reference has no {} among the residues that are measured.",
                     isNative ? "native contacts" : "pairs of residues");
            task.scale = Kind == ChangedContact ? 2.0 / count : 1 / static_cast<double>(task.pairs.size());
            kernel.comparePairs(task, block, workers, {&results.at(0, index), results.stride});
        }
    };
}

BlockMeasure prepareDssp(const Pairing& pairing, CalcMetricsKernel& /*kernel*/, Workers& workers) {
    const SecondaryStructure ofReference(pairing.match.reference), ofEnsemble(pairing.match.ensemble);
    if (!ofReference.isPossible() || !ofEnsemble.isPossible())
        fail("DSSP needs N, CA, C and O, which the {} lacks.", ofEnsemble.isPossible() ? "reference" : "ensemble");
    std::array<std::vector<int>, 2> positions;
    for (const auto& pair : pairing.match.pairs)
        for (int side = 0; side < 2 && pairing.measured[pair[1]]; side++)
            positions.at(side).push_back(pair.at(side));
    const auto pick = [](const std::string& states, const std::vector<int>& chosen) {
        std::string picked(chosen.size(), 0);
        std::ranges::transform(chosen, picked.begin(), [&](int position) { return states[position]; });
        return picked;
    };
    std::vector<std::string> references;
    forEachBlock(pairing.references, [&](const FrameBlock& block) {
        for (int i = 0; i < block.count; i++)
            references.push_back(pick(ofReference.assign(block.getFrame(i)), positions[0]));
    });
    return [=, references = std::move(references), &workers](const FrameBlock& block, MetricTable results) {
        workers.parallelFor(block.count, [&](int frame, int /*worker*/) {
            const std::string states = pick(ofEnsemble.assign(block.getFrame(frame)), positions[1]);
            for (size_t index = 0; index < references.size(); index++) {
                int same = 0, known = 0;
                for (size_t i = 0; i < states.size(); i++) {
                    const int isKnown = states[i] != '?' && references[index][i] != '?' ? 1 : 0;
                    known += isKnown;
                    same += states[i] == references[index][i] ? isKnown : 0;
                }
                if (known == 0)
                    fail("DSSP needs N, CA, C and O, which no residue that is measured has.");
                results.at(frame, index) = static_cast<float>(static_cast<double>(same) / known);
            }
        });
    };
}

constexpr std::array<Metric, 9> Metrics = {{{"rmsd", false, prepareDeviation<ShapeTask::Kind::FittedRmsd>},
                                            {"tm-score", true, prepareTmScore<false>, true},
                                            {"lddt", true, preparePairs<PairTask::Kind::Lddt>},
                                            {"contact-distance", false, preparePairs<PairTask::Kind::ChangedContact>},
                                            {"dssp", true, prepareDssp, true},
                                            {"native-contacts", true, preparePairs<PairTask::Kind::KeptContact>},
                                            {"soft-contacts", true, preparePairs<PairTask::Kind::SoftContact>},
                                            {"mean-distance", false, prepareDeviation<ShapeTask::Kind::MeanDistance>},
                                            {"paper-tm-score", true, prepareTmScore<true>, true}}};

} // namespace

const Metric& findMetric(const std::string& name) {
    std::vector<std::string_view> names;
    for (const Metric& metric : Metrics) {
        if (metric.name == name)
            return metric;
        names.push_back(metric.name);
    }
    fail("There is no metric \"{}\"; the choices are {}.", name, join(names));
}

} // namespace BioEmuPlugin
