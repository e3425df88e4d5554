#include "seeding/SeedChecks.h"
#include "packing/Packer.h"
#include "runtime/Error.h"

namespace BioEmuPlugin {

namespace {

using Points = Eigen::Matrix3Xf;

// In nm. The shortest hydrogen bonds put heavy atoms 0.24 apart, and a bond at rest is within 0.015 of our estimate.
constexpr float ClashDistance = 0.22, BondSlack = 0.03;

SeedDefect blame(const Molecule& molecule, std::string reason, std::initializer_list<int> atoms) {
    SeedDefect defect{std::move(reason), {}};
    for (const int atom : atoms)
        defect.residues.push_back(molecule.getAtom(atom).residue);
    return defect;
}

SeedDefect checkChirality(const Molecule& molecule, const std::vector<Stereocenter>& stereocenters,
                          const Points& positions) {
    for (const Stereocenter& center : stereocenters)
        if (isInverted(center, positions))
            return blame(molecule, molecule.getLabel(center.atoms[0]) + " has the wrong chirality", {center.atoms[0]});
    // A carbon lies inside its four neighbours, unless one of them was pushed through.
    for (int atom = 0; atom < positions.cols(); atom++) {
        const std::vector<int>& around = molecule.neighbors[atom];
        if (around.size() != 4 || molecule.getAtom(atom).element != "C")
            continue;
        Eigen::Array4f volumes;
        for (int i = 0; i < 4; i++)
            volumes[i] = (i % 2 == 0 ? 1 : -1) * getVolume(positions.col(atom), positions.col(around[i]),
                                                           positions.col(around[(i + 1) % 4]),
                                                           positions.col(around[(i + 2) % 4]));
        if (volumes.minCoeff() * volumes.maxCoeff() <= 0)
            return blame(molecule, molecule.getLabel(atom) + " is not tetrahedral", {atom});
    }
    return {};
}

bool crossesTriangle(const Point& from, const Point& to, const Point& a, const Point& b, const Point& c) {
    const Eigen::Array3f sides(getVolume(from, to, a, b), getVolume(from, to, b, c), getVolume(from, to, c, a));
    return getVolume(from, a, b, c) * getVolume(to, a, b, c) < 0 && sides.minCoeff() * sides.maxCoeff() >= 0;
}

SeedDefect checkRings(const Molecule& molecule, const Points& positions) {
    for (const std::vector<int>& ring : molecule.rings) {
        const Point center = positions(Eigen::placeholders::all, ring).rowwise().mean();
        for (const auto& [first, second] : molecule.bonds) {
            if ((positions.col(first) - center).squaredNorm() > 0.4F * 0.4F || std::ranges::count(ring, first) > 0 ||
                std::ranges::count(ring, second) > 0)
                continue;
            for (size_t i = 0; i < ring.size(); i++)
                if (crossesTriangle(positions.col(first), positions.col(second), center, positions.col(ring[i]),
                                    positions.col(ring[(i + 1) % ring.size()])))
                    return blame(molecule,
                                 formatText("a bond of {} passes through the ring of {}", molecule.getLabel(first),
                                            molecule.topology.residues[molecule.getAtom(ring[0]).residue].getLabel()),
                                 {first, ring[0]});
        }
    }
    return {};
}

SeedDefect describePair(const Molecule& molecule, const Points& positions, const char* what, int first, int second) {
    return blame(molecule,
                 formatText("{} and {} {} {:.2f} nm", molecule.getLabel(first), molecule.getLabel(second), what,
                            (positions.col(first) - positions.col(second)).norm()),
                 {first, second});
}

SeedDefect checkBonds(const Molecule& molecule, const Points& positions) {
    for (const auto& [first, second] : molecule.bonds)
        if ((positions.col(first) - positions.col(second)).norm() > molecule.getBondLength(first, second) + BondSlack)
            return describePair(molecule, positions, "have their bond stretched to", first, second);
    return {};
}

SeedDefect checkClashes(const Molecule& molecule, const Points& positions) {
    std::vector<int> atoms;
    for (int atom = 0; atom < positions.cols(); atom++)
        if (getObstacleKind(molecule.getAtom(atom).element))
            atoms.push_back(atom);
    std::ranges::sort(atoms, {}, [&](int atom) { return positions(0, atom); });
    for (auto a = atoms.begin(); a != atoms.end(); ++a) {
        for (auto b = a + 1; b != atoms.end() && positions(0, *b) < positions(0, *a) + ClashDistance; ++b) {
            const std::vector<int>&ofFirst = molecule.neighbors[*a], &ofSecond = molecule.neighbors[*b];
            if ((positions.col(*a) - positions.col(*b)).squaredNorm() < ClashDistance * ClashDistance &&
                std::ranges::count(ofFirst, *b) == 0 && std::ranges::find_first_of(ofFirst, ofSecond) == ofFirst.end())
                return describePair(molecule, positions, "clash at", std::min(*a, *b), std::max(*a, *b));
        }
    }
    return {};
}

} // namespace

SeedDefect findStructureDefect(const Molecule& molecule, const std::vector<Stereocenter>& stereocenters,
                               const Points& positions) {
    for (const SeedDefect& defect :
         {checkRings(molecule, positions), checkChirality(molecule, stereocenters, positions),
          checkBonds(molecule, positions), checkClashes(molecule, positions)})
        if (!defect.reason.empty())
            return defect;
    return {};
}

} // namespace BioEmuPlugin
