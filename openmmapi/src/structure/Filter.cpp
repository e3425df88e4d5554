#include "structure/Filter.h"
#include "runtime/Error.h"
#include "structure/Backbone.h"
#include "structure/ClosePairs.h"
#include <Eigen/Geometry>
#include <numbers>

namespace BioEmuPlugin {

namespace {

// The strict filter's. A cis peptide has a CA step of 0.29 nm. The model's peptide bonds scatter widely around the
// ideal 0.133 nm and the plane, so a crystallographer's limits would reject every sample.
constexpr float MinCaStep = 0.27, IdealPeptideBond = 0.133, PeptideBondTolerance = 0.05;
constexpr float MaxTwist = 40 * std::numbers::pi_v<float> / 180;

std::optional<Defect> findClash(const Backbone& backbone, int first, int second, float clashDistance) {
    for (int a = backbone.starts[first]; a < backbone.starts[first + 1]; a++)
        for (int b = backbone.starts[second]; b < backbone.starts[second + 1]; b++)
            if ((backbone.atoms.col(a) - backbone.atoms.col(b)).norm() <= clashDistance)
                return Defect{"clash", first, {a, b}, true};
    return {};
}

/** Whether omega is far from both 180 and 0 degrees. */
bool isTwisted(const Backbone& backbone, int residue) {
    const Eigen::Vector3f bond = backbone.n(residue + 1) - backbone.c(residue);
    const Eigen::Vector3f before = (backbone.c(residue) - backbone.ca(residue)).cross(bond).normalized();
    const Eigen::Vector3f after = bond.cross(backbone.ca(residue + 1) - backbone.n(residue + 1)).normalized();
    return std::abs(before.dot(after)) < std::cos(MaxTwist);
}

} // namespace

Filter parseFilter(const std::string& name) {
    if (name == "bioemu")
        return Filter::BioEmu;
    if (name == "strict")
        return Filter::Strict;
    if (name != "none")
        fail("There is no filter \"{}\"; the choices are bioemu, strict and none.", name);
    return Filter::None;
}

std::optional<Defect> findDefect(const Backbone& backbone, Filter filter, float margin) {
    if (!backbone.atoms.allFinite())
        return Defect{"not finite", 0};
    if (filter == Filter::None)
        return {};
    const int length = backbone.getNumResidues();
    const auto caStep = [&](int i) { return (backbone.ca(i + 1) - backbone.ca(i)).norm(); };
    const auto peptideBond = [&](int i) { return (backbone.n(i + 1) - backbone.c(i)).norm(); };
    for (int i = 0; i + 1 < length; i++)
        if (caStep(i) >= MaxCaStep - margin)
            return Defect{"long CA-CA step", i, {backbone.starts[i] + 1, backbone.starts[i + 1] + 1}};
    for (int i = 0; i + 1 < length; i++)
        if (peptideBond(i) >= MaxPeptideBond - margin)
            return Defect{"long peptide bond", i, {backbone.starts[i] + 2, backbone.starts[i + 1]}};
    Eigen::Matrix3Xf centres(3, length);
    for (int i = 0; i < length; i++)
        centres.col(i) = backbone.ca(i);
    constexpr float reach = 0.28; // O is the farthest from its CA.
    std::optional<Defect> clash;
    findClosePair(centres, ClashDistance + margin + 2 * reach, ClashSeparation, [&](int i, int j) {
        clash = findClash(backbone, i, j, ClashDistance + margin);
        return clash.has_value();
    });
    if (clash)
        return clash;
    for (int i = 0; filter == Filter::Strict && i + 1 < length; i++) {
        if (caStep(i) < MinCaStep)
            return Defect{"short CA-CA step", i};
        if (std::abs(peptideBond(i) - IdealPeptideBond) > PeptideBondTolerance)
            return Defect{peptideBond(i) < IdealPeptideBond ? "short peptide bond" : "long peptide bond", i};
        if (isTwisted(backbone, i))
            return Defect{"twisted peptide bond", i};
    }
    return {};
}

} // namespace BioEmuPlugin
