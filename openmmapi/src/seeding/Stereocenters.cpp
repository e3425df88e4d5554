#include "seeding/Stereocenters.h"
#include <ranges>
#include <set>

namespace BioEmuPlugin {

namespace {

// A carbon with ideal geometry has bonds of about 0.15 nm and a signed volume of about 0.0025 nm^3.
constexpr float MaxBondLength = 0.2, MinVolume = 0.001;

struct NaturalCenter {
    /** The amino acid's one-letter code, or '*' for any. */
    char code;
    /** In an order that makes the signed volume positive. */
    std::array<const char*, 4> atomNames;
};

// L-amino acids, (3S)-isoleucine, (3R)-threonine and (4R)-hydroxyproline.
constexpr std::array<NaturalCenter, 4> NaturalCenters = {{{'*', {"CA", "N", "C", "CB"}},
                                                          {'I', {"CB", "CA", "CG1", "CG2"}},
                                                          {'T', {"CB", "CA", "OG1", "CG2"}},
                                                          {'P', {"CG", "OD1", "CB", "CD"}}}};

float getSignedVolume(const PointsView& positions, const AtomQuadruple& atoms) {
    return getVolume(positions.col(atoms[0]), positions.col(atoms[1]), positions.col(atoms[2]),
                     positions.col(atoms[3]));
}

/** Whether two substituents of `atom` are separate groups with the same formula, like the methyls of valine. */
bool hasEquivalentSubstituents(const Molecule& molecule, int atom) {
    std::set<std::vector<std::string>> formulas;
    for (const int neighbor : molecule.neighbors[atom]) {
        const std::vector<int> branch = molecule.findBranch(neighbor, {atom});
        const bool isInRing =
            std::ranges::find_first_of(branch | std::views::drop(1), molecule.neighbors[atom]) != branch.end();
        std::vector<std::string> formula;
        formula.reserve(branch.size());
        for (const int member : branch)
            formula.push_back(molecule.getAtom(member).isHeavy() ? molecule.getAtom(member).element : "H");
        std::ranges::sort(formula);
        if (!isInRing && !formulas.insert(formula).second)
            return true;
    }
    return false;
}

} // namespace

int measureChirality(const PointsView& positions, const AtomQuadruple& atoms) {
    if (std::ranges::contains(atoms, -1))
        return 0;
    // A residue that is split across a periodic boundary has a volume of arbitrary sign.
    for (const int atom : atoms)
        if ((positions.col(atom) - positions.col(atoms[0])).norm() > MaxBondLength)
            return 0;
    const float volume = getSignedVolume(positions, atoms);
    if (!(std::abs(volume) >= MinVolume))
        return 0;
    return volume > 0 ? 1 : -1;
}

AtomQuadruple findNaturalCenter(char code, const ProteinChain::Member& residue, std::string_view centerName) {
    AtomQuadruple atoms = {-1, -1, -1, -1};
    for (const NaturalCenter& natural : NaturalCenters)
        if ((natural.code == '*' || natural.code == code) && natural.atomNames[0] == centerName)
            std::ranges::transform(natural.atomNames, atoms.begin(),
                                   [&](const char* name) { return residue.find(name); });
    return atoms;
}

std::vector<Stereocenter> findStereocenters(const Molecule& molecule, const ProteinChain& chain,
                                            const Eigen::Matrix3Xf& pose) {
    std::vector<Stereocenter> centers;
    std::set<int> naturalCenterAtoms;
    for (const auto& [code, residue] : std::views::zip(chain.sequence, chain.residues)) {
        // The order is outward from the backbone, because inverting a center also inverts those beyond it.
        for (const char* centerName : {"CA", "CB", "CG"}) {
            const AtomQuadruple atoms = findNaturalCenter(code, residue, centerName);
            if (!std::ranges::contains(atoms, -1)) {
                centers.push_back({.atoms = atoms, .expectedSign = 1});
                naturalCenterAtoms.insert(atoms[0]);
            }
        }
    }
    // Modified residues and ligands have further centers. Hydrogens come last among an atom's neighbors.
    for (int atom = 0; atom < std::ssize(molecule.neighbors); atom++) {
        const std::vector<int>& neighbors = molecule.neighbors[atom];
        const bool isTetrahedralCarbon = molecule.getAtom(atom).element == "C" && neighbors.size() == 4;
        if (isTetrahedralCarbon && molecule.getAtom(neighbors[2]).isHeavy() && !naturalCenterAtoms.contains(atom) &&
            !hasEquivalentSubstituents(molecule, atom))
            centers.push_back({.atoms = {atom, neighbors[0], neighbors[1], neighbors[2]}});
    }
    if (pose.size() == 0)
        return centers;
    for (Stereocenter& center : centers) {
        if (const int sign = measureChirality(pose, center.atoms); sign != 0) {
            center.expectedSign = sign;
            center.isFromPose = true;
        }
    }
    return centers;
}

bool isInverted(const Stereocenter& center, const PointsView& positions) {
    return center.expectedSign * getSignedVolume(positions, center.atoms) < 0;
}

void invertStereocenter(const Molecule& molecule, const Stereocenter& center, Eigen::Matrix3Xf& positions) {
    const int carbon = center.atoms[0];
    const auto isBackbone = [&](int atom) {
        const std::string& name = molecule.getAtom(atom).name;
        return name == "N" || name == "CA" || name == "C";
    };
    // The mirror plane contains the carbon and the two neighbors that are the most constrained.
    std::vector<int> neighbors = molecule.neighbors[carbon];
    std::ranges::stable_sort(neighbors, std::greater(), [&](int neighbor) {
        const std::vector<int> branch = molecule.findBranch(neighbor, {carbon});
        return std::tuple(isBackbone(neighbor), std::ranges::any_of(branch, isBackbone), branch.size());
    });
    const int first = neighbors.at(0), second = neighbors.at(1);
    const Point origin = positions.col(carbon);
    const Point normal = (positions.col(first) - origin).cross(positions.col(second) - origin).normalized();
    for (const int atom : molecule.findBranch(carbon, {first, second}))
        positions.col(atom) -= 2 * normal.dot(positions.col(atom) - origin) * normal;
}

} // namespace BioEmuPlugin
