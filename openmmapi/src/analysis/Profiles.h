#pragma once

#include "analysis/SecondaryStructure.h"
#include "bioemu/EnsembleComparison.h"
#include <Eigen/Core>

namespace BioEmuPlugin {

/** An ensemble in a comparison, and the L residues that all members share. */
struct ComparisonMember {
    const Ensemble& ensemble;
    ProteinChain chain;
    /** Each shared residue's index in `chain`, and the index of its CA atom. */
    std::vector<int> residueIndices = {}, atomIndices = {};
};

/** The columns of FrameProfile::residues. Each is in nm, nm^2, or a count. */
namespace ProfileColumn {
constexpr int SquaredDisplacement = 0, Helix = 1, Strand = 2, ContactCount = 3;
/** The columns above are the observables that a comparison tests. The displacement's x, y and z follow them. */
constexpr int ObservableCount = 4, Displacement = 4, Count = 7;
} // namespace ProfileColumn

/** A contact map is the packed lower triangle of an L x L matrix. Requires first < second. */
constexpr int getContactIndex(int first, int second) {
    return second * (second - 1) / 2 + first;
}

/** What a comparison measures in one frame. */
struct FrameProfile {
    /** (L, ProfileColumn::Count) */
    Eigen::ArrayXXf residues;
    std::vector<int> contactIndices;
    float radius = 0;
};

class FrameProfiler {
public:
    /** @param meanStructure  (3, L): the CA positions on which frames are superposed */
    FrameProfiler(const ComparisonMember& member, const Eigen::Matrix3Xf& meanStructure);
    bool hasSecondaryStructure() const { return dssp.isPossible(); }
    FrameProfile measureFrame(const Eigen::Map<const Eigen::Matrix3Xf>& frame) const;

private:
    const ComparisonMember& member;
    const Eigen::Matrix3Xf& meanStructure;
    SecondaryStructure dssp;
};

/** Weighted averages of FrameProfiles. */
struct Profiles {
    Eigen::ArrayXf rmsf, helix, strand, contacts;
};

/** Weighted sums of FrameProfiles. */
class ProfileSums {
public:
    explicit ProfileSums(int residueCount);
    void addFrame(const FrameProfile& frame, double frameWeight);
    void addSums(const ProfileSums& other);
    double getWeight() const { return weight; }
    /** Without `hasSecondaryStructure`, helix and strand are NaN. */
    Profiles computeMeans(bool hasSecondaryStructure) const;

private:
    double weight = 0;
    Eigen::ArrayXXd residues;
    Eigen::ArrayXd contacts;
};

/** A contact or a secondary structure is compared only if either ensemble has it at least this often. */
constexpr float MinComparedFrequency = 0.05F;

/** Sets `rmsf`, `contacts` and `secondaryStructure`. */
Differences compareProfiles(const Profiles& first, const Profiles& second);

/**
 * The Wasserstein distance between two distributions on a line.
 *
 * @param steps  (value, weight) in ascending order, with weights that sum to 1 for one distribution and -1 for the
 * other
 */
double computeWassersteinDistance(const std::vector<std::pair<float, double>>& steps);

/** The mean CA structure of a few hundred frames, which is precise enough to superpose on. */
Eigen::Matrix3Xf computeMeanStructure(const ComparisonMember& member);

} // namespace BioEmuPlugin
