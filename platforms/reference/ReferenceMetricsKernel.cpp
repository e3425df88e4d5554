#include "ReferenceMetricsKernel.h"
#include <Eigen/Geometry>
#include <numeric>
#include <utility>

using Eigen::ArrayXd;
using Eigen::Matrix3Xd;
using Eigen::placeholders::all;

namespace BioEmuPlugin {

namespace {

/** The distances of all atoms, after superposing the chosen ones. */
ArrayXd superposeOn(const Matrix3Xd& atoms, const Matrix3Xd& reference, const std::vector<int>& chosen) {
    const Eigen::Isometry3d motion(
        Eigen::umeyama(Matrix3Xd(atoms(all, chosen)), Matrix3Xd(reference(all, chosen)), false));
    return (motion * atoms - reference).colwise().norm();
}

std::vector<int> getRange(int first, size_t count) {
    std::vector<int> indices(count);
    std::ranges::iota(indices, first);
    return indices;
}

double getTmScore(const ShapeTask& task, const ArrayXd& distances) {
    return (1 + (distances / task.d0).square()).inverse().sum() / task.length;
}

double searchTmScore(const ShapeTask& task, const Matrix3Xd& atoms, const Matrix3Xd& reference) {
    double best = 0;
    for (const auto [first, size] : TmSearch::getFragments(static_cast<int>(atoms.cols()))) {
        std::vector<int> chosen = getRange(first, size);
        for (int round = 0; round < TmSearch::MostRounds; round++) {
            const ArrayXd distances = superposeOn(atoms, reference, chosen);
            best = std::max(best, getTmScore(task, distances));
            std::vector<int> near;
            float cutoff = TmSearch::getCutoff(task.d0, round);
            for (int tries = 0; tries < TmSearch::MostWidenings && (distances < cutoff).count() < TmSearch::LeastAtoms;
                 tries++)
                cutoff += TmSearch::Widening;
            for (int i = 0; i < distances.size(); i++)
                if (distances[i] < cutoff)
                    near.push_back(i);
            if (near.size() < TmSearch::LeastAtoms || (std::exchange(chosen, near) == near && round > 0))
                break;
        }
    }
    return best;
}

double compareShape(const ShapeTask& task, const Matrix3Xd& atoms, const Matrix3Xd& reference) {
    using enum ShapeTask::Kind;
    if (task.kind == TmScore)
        return searchTmScore(task, atoms, reference);
    const ArrayXd distances = superposeOn(atoms, reference, getRange(0, task.fitAtoms.size()))
                                  .tail(task.kind == Rmsd ? task.fitAtoms.size() : task.atoms.size());
    if (task.kind == FittedTmScore)
        return getTmScore(task, distances);
    return task.kind == MeanDistance ? distances.mean() : std::sqrt(distances.square().mean());
}

double scorePair(PairTask::Kind kind, double distance, double inReference) {
    using enum PairTask::Kind;
    const bool isContact = distance < PairTask::ContactDistance;
    if (kind == SoftContact)
        return 1 / (1 + std::exp(PairTask::SoftSteepness * (distance - PairTask::SoftSlack * inReference)));
    if (kind == Lddt)
        return (std::abs(distance - inReference) < PairTask::LeastTolerance * Eigen::Array4d(1, 2, 4, 8))
            .cast<double>()
            .mean();
    return (kind == KeptContact ? isContact : isContact != (inReference < PairTask::ContactDistance)) ? 1 : 0;
}

} // namespace

void ReferenceMetricsKernel::compareShapes(const ShapeTask& task, const FrameBlock& frames, Workers& workers,
                                           MetricTable results) {
    std::vector<int> both = task.fitAtoms;
    both.insert(both.end(), task.atoms.begin(), task.atoms.end());
    workers.parallelFor(frames.count, [&](int frame, int /*worker*/) {
        const Matrix3Xd atoms = frames.getFrame(frame)(all, both).cast<double>();
        for (int index = 0; index < task.numReferences; index++) {
            const Eigen::Map<const Eigen::Matrix3Xf> reference(task.getReference(index), 3, atoms.cols());
            results.at(frame, index) = static_cast<float>(compareShape(task, atoms, reference.cast<double>()));
        }
    });
}

void ReferenceMetricsKernel::comparePairs(const PairTask& task, const FrameBlock& frames, Workers& workers,
                                          MetricTable results) {
    workers.parallelFor(frames.count, [&](int frame, int /*worker*/) {
        const Matrix3Xd atoms = frames.getFrame(frame).cast<double>();
        double sum = 0;
        for (const auto [first, second, distance] : task.pairs)
            sum += scorePair(task.kind, (atoms.col(first) - atoms.col(second)).norm(), distance);
        results.at(frame) = static_cast<float>(task.scale * sum);
    });
}

} // namespace BioEmuPlugin
