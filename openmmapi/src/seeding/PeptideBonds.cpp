#include "seeding/PeptideBonds.h"
#include <ranges>

namespace BioEmuPlugin {

namespace {

// In nm: the range of distances that count as a bond, and the longest CA-CA distance across a cis bond.
constexpr float MinBondLength = 0.1, MaxBondLength = 0.2, MaxCisSpan = 0.33;

/** The carbon that is bonded to `atom`, other than `excludedAtom`. Prefers CA. Returns -1 if there is none. */
int findAlphaCarbon(const Molecule& molecule, int atom, int excludedAtom) {
    int alphaCarbon = -1;
    for (const int neighbor : molecule.neighbors[atom]) {
        const Atom& candidate = molecule.getAtom(neighbor);
        if (neighbor != excludedAtom && candidate.element == "C" && (alphaCarbon < 0 || candidate.name == "CA"))
            alphaCarbon = neighbor;
    }
    return alphaCarbon;
}

/** Excludes a lactam such as pyroglutamate, whose ring determines its isomer. */
bool isAmideBond(const Molecule& molecule, int carbon, int nitrogen) {
    if (molecule.getAtom(carbon).element != "C" || molecule.getAtom(nitrogen).element != "N")
        return false;
    const auto isCarbonylOxygen = [&](int atom) {
        return molecule.getAtom(atom).element == "O" && molecule.neighbors[atom].size() == 1;
    };
    const auto containsBond = [&](const std::vector<int>& ring) {
        return std::ranges::contains(ring, carbon) && std::ranges::contains(ring, nitrogen);
    };
    return std::ranges::any_of(molecule.neighbors[carbon], isCarbonylOxygen) &&
           std::ranges::none_of(molecule.rings, containsBond);
}

/** False for an open bond, for placeholder coordinates, and across a periodic boundary. */
bool isBonded(const PointsView& positions, const AtomQuadruple& atoms) {
    return std::ranges::all_of(atoms | std::views::pairwise, [&](const auto& pair) {
        const float length = (positions.col(std::get<0>(pair)) - positions.col(std::get<1>(pair))).norm();
        return length > MinBondLength && length < MaxBondLength;
    });
}

/** A secondary amide is cis only if it is planar and closed. Anything else is a defect of the frame. */
bool measureIsCis(const PointsView& positions, const AtomQuadruple& atoms, bool isTertiary) {
    const float omega = std::abs(getOmega(positions, atoms));
    if (isTertiary)
        return omega < 90 * Degree;
    return omega < 45 * Degree && (positions.col(atoms[0]) - positions.col(atoms[3])).norm() < MaxCisSpan;
}

} // namespace

bool PeptideBond::isExpectedCis(const PointsView& frame, const AtomQuadruple& frameAtoms) const {
    if (std::ranges::contains(frameAtoms, -1) || !(isSequential || isBonded(frame, frameAtoms)))
        return isCisInPose;
    return measureIsCis(frame, frameAtoms, isTertiary);
}

std::vector<PeptideBond> findPeptideBonds(const Molecule& molecule, int chainLength, const Eigen::Matrix3Xf& pose) {
    std::vector<PeptideBond> peptideBonds;
    for (const auto& [first, second] : molecule.bonds) {
        for (const auto& [carbon, nitrogen] : {std::pair(first, second), {second, first}}) {
            const int carbonResidue = molecule.getAtom(carbon).residue;
            const int nitrogenResidue = molecule.getAtom(nitrogen).residue;
            if (std::min(carbonResidue, nitrogenResidue) >= chainLength || !isAmideBond(molecule, carbon, nitrogen))
                continue;
            PeptideBond bond{.atoms = {findAlphaCarbon(molecule, carbon, nitrogen), carbon, nitrogen,
                                       findAlphaCarbon(molecule, nitrogen, carbon)}};
            if (std::ranges::contains(bond.atoms, -1))
                continue;
            const auto isHeavy = [&](int atom) { return molecule.getAtom(atom).isHeavy(); };
            bond.isTertiary = std::ranges::count_if(molecule.neighbors[nitrogen], isHeavy) == 3;
            bond.isSequential = nitrogenResidue == carbonResidue + 1 && molecule.getAtom(bond.atoms[0]).name == "CA" &&
                                molecule.getAtom(bond.atoms[3]).name == "CA";
            bond.isCisInPose =
                pose.size() > 0 && isBonded(pose, bond.atoms) && measureIsCis(pose, bond.atoms, bond.isTertiary);
            peptideBonds.push_back(bond);
        }
    }
    return peptideBonds;
}

float getOmega(const PointsView& positions, const AtomQuadruple& atoms) {
    return getDihedral(positions.col(atoms[0]), positions.col(atoms[1]), positions.col(atoms[2]),
                       positions.col(atoms[3]));
}

void setIsomer(const Molecule& molecule, const PeptideBond& bond, bool isCis, const std::vector<bool>& isFixed,
               Eigen::Matrix3Xf& positions) {
    const auto [before, carbon, nitrogen, after] = bond.atoms;
    const bool hasIsomer = (std::abs(getOmega(positions, bond.atoms)) < 90 * Degree) == isCis;
    if (hasIsomer || (isFixed[before] && isFixed[after]))
        return;
    const Point origin = positions.col(carbon);
    const Eigen::AngleAxisf rotation(180 * Degree, (positions.col(nitrogen) - origin).normalized());
    const std::vector<int> branch =
        isFixed[before] ? molecule.findBranch(nitrogen, {carbon}) : molecule.findBranch(carbon, {nitrogen});
    for (const int atom : branch)
        positions.col(atom) = origin + rotation * (positions.col(atom) - origin);
}

} // namespace BioEmuPlugin
