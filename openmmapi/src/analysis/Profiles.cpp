#include "analysis/Profiles.h"
#include "analysis/FrameBlocks.h"
#include "analysis/MeanEstimator.h"
#include "analysis/MetricTasks.h"
#include "structure/Backbone.h"
#include "structure/ClosePairs.h"

using Eigen::ArrayXd;
using Eigen::ArrayXf;
using Eigen::Matrix3Xf;

namespace BioEmuPlugin {

FrameProfiler::FrameProfiler(const ComparisonMember& member, const Matrix3Xf& meanStructure)
    : member(member), meanStructure(meanStructure), dssp(member.chain) {}

FrameProfile FrameProfiler::measureFrame(const Eigen::Map<const Matrix3Xf>& frame) const {
    using namespace ProfileColumn;
    Matrix3Xf positions = frame(Eigen::placeholders::all, member.atomIndices);
    superpose(positions, meanStructure);
    const Eigen::Index residueCount = positions.cols();
    FrameProfile profile{Eigen::ArrayXXf::Zero(residueCount, Count), {}};
    const Eigen::Vector3f centroid = positions.rowwise().mean();
    profile.radius = std::sqrt((positions.colwise() - centroid).colwise().squaredNorm().mean());
    profile.residues.middleCols<3>(Displacement) = (positions - meanStructure).transpose();
    profile.residues.col(SquaredDisplacement) = profile.residues.middleCols<3>(Displacement).square().rowwise().sum();
    const std::string states = dssp.assign(frame);
    for (int i = 0; i < residueCount; i++) {
        profile.residues(i, Helix) = states[member.residueIndices[i]] == 'H' ? 1 : 0;
        profile.residues(i, Strand) = states[member.residueIndices[i]] == 'E' ? 1 : 0;
    }
    findClosePair(positions, PairTask::ContactDistance, 3, [&](int i, int j) {
        profile.contactIndices.push_back(getContactIndex(i, j));
        profile.residues(i, ContactCount)++;
        profile.residues(j, ContactCount)++;
        return false;
    });
    return profile;
}

ProfileSums::ProfileSums(int residueCount)
    : residues(Eigen::ArrayXXd::Zero(residueCount, ProfileColumn::Count)),
      contacts(ArrayXd::Zero(getContactIndex(0, residueCount))) {}

void ProfileSums::addFrame(const FrameProfile& frame, double frameWeight) {
    weight += frameWeight;
    // The compiler vectorizes this loop, which is several times faster than Eigen's cast from float to double.
    const std::span sums(residues.data(), residues.size());
    const std::span values(frame.residues.data(), sums.size());
    for (size_t i = 0; i < sums.size(); i++)
        sums[i] += frameWeight * values[i];
    for (const int index : frame.contactIndices)
        contacts[index] += frameWeight;
}

void ProfileSums::addSums(const ProfileSums& other) {
    weight += other.weight;
    residues += other.residues;
    contacts += other.contacts;
}

Profiles ProfileSums::computeMeans(bool hasSecondaryStructure) const {
    using namespace ProfileColumn;
    const Eigen::ArrayXXd means = residues / weight;
    const ArrayXd variances =
        means.col(SquaredDisplacement) - means.middleCols<3>(Displacement).square().rowwise().sum();
    const float mask = hasSecondaryStructure ? 1 : std::numeric_limits<float>::quiet_NaN();
    return {variances.max(0).sqrt().cast<float>(), mask * means.col(Helix).cast<float>(),
            mask * means.col(Strand).cast<float>(), (contacts * (1 / weight)).cast<float>()};
}

Differences compareProfiles(const Profiles& first, const Profiles& second) {
    const ArrayXf isCompared = (first.contacts.max(second.contacts) >= MinComparedFrequency).cast<float>();
    const ArrayXf helix = first.helix - second.helix, strand = first.strand - second.strand;
    Differences differences;
    differences.rmsf = std::sqrt((first.rmsf - second.rmsf).square().mean());
    differences.contacts =
        ((first.contacts - second.contacts).abs() * isCompared).sum() / std::max(1.0F, isCompared.sum());
    differences.secondaryStructure = (helix.abs() + strand.abs() + (helix + strand).abs()).mean() / 2;
    return differences;
}

double computeWassersteinDistance(const std::vector<std::pair<float, double>>& steps) {
    double area = 0, cumulativeDifference = 0;
    for (size_t i = 0; i + 1 < steps.size(); i++) {
        cumulativeDifference += steps[i].second;
        area += std::abs(cumulativeDifference) * (steps[i + 1].first - steps[i].first);
    }
    return area;
}

Matrix3Xf computeMeanStructure(const ComparisonMember& member) {
    std::vector<Matrix3Xf> frames;
    const Ensemble selection = member.ensemble.select(resampleSystematically(member.ensemble.getWeights(), 200));
    forEachBlock(selection, [&](const FrameBlock& block) {
        for (int i = 0; i < block.count; i++)
            frames.emplace_back(block.getFrame(i)(Eigen::placeholders::all, member.atomIndices));
    });
    Matrix3Xf mean = frames[0].colwise() - frames[0].rowwise().mean();
    for (int iteration = 0; iteration < 3; iteration++) {
        Matrix3Xf sum = Matrix3Xf::Zero(3, mean.cols());
        for (Matrix3Xf& frame : frames) {
            superpose(frame, mean);
            sum += frame;
        }
        mean = sum / frames.size();
    }
    return mean;
}

} // namespace BioEmuPlugin
