#include "seeding/Molecule.h"
#include "io/Tensors.h"
#include "runtime/Error.h"
#include <map>

namespace BioEmuPlugin {

namespace {

/** Extend a path of atoms above its first, and keep each ring in one of its two directions. */
void findRings(Molecule& molecule, std::vector<int>& path) {
    for (const int next : molecule.neighbors[path.back()]) {
        if (next == path[0] && path.size() >= 5 && path[1] < path.back())
            molecule.rings.push_back(path);
        if (next > path[0] && path.size() < 6 && std::ranges::count(path, next) == 0) {
            path.push_back(next);
            findRings(molecule, path);
            path.pop_back();
        }
    }
}

/** How far from N an atom lies along its side chain, by the Greek letter in its name. */
size_t getRemoteness(const Atom& atom) {
    return atom.name == "N" ? 1 : atom.name.size() < 2 ? 0 : std::string_view("ABGDEZH").find(atom.name[1]) + 2;
}

/** The directions of an atom's bonds that are still free. */
std::vector<Point> findFreeDirections(const Molecule& molecule, const std::vector<bool>& isPlaced,
                                      const Eigen::Matrix3Xf& positions, int atom) {
    constexpr float tetrahedral = 109.5F * Degree;
    const bool isFlat = molecule.neighbors[atom].size() == 3;
    const Point center = positions.col(atom);
    std::vector<int> placed;
    Point away = Point::Zero();
    for (const int neighbor : molecule.neighbors[atom]) {
        if (isPlaced[neighbor]) {
            placed.push_back(neighbor);
            away += (center - positions.col(neighbor)).normalized();
        }
    }
    away.normalize();
    if (placed.size() > 2 || (placed.size() == 2 && isFlat))
        return {away};
    if (placed.size() == 2) {
        // In this order HB2 and HB3, and the like, get the hands that IUPAC gives them.
        const bool isReversed = getRemoteness(molecule.getAtom(placed[1])) == getRemoteness(molecule.getAtom(atom)) - 1;
        const int before = placed[isReversed ? 1 : 0], after = placed[isReversed ? 0 : 1];
        const Point side = (positions.col(after) - center).cross(positions.col(before) - center).normalized();
        return {std::cos(tetrahedral / 2) * away + std::sin(tetrahedral / 2) * side,
                std::cos(tetrahedral / 2) * away - std::sin(tetrahedral / 2) * side};
    }
    const Point parent = positions.col(placed.at(0));
    const std::vector<int>& beyond = molecule.neighbors[placed[0]];
    const auto other = std::ranges::find_if(beyond, [&](int index) { return index != atom && isPlaced[index]; });
    const Point reference = other == beyond.end() ? Point(parent + away.unitOrthogonal()) : positions.col(*other);
    std::vector<Point> directions;
    for (int dihedral = 180; dihedral > -180; dihedral -= isFlat ? 180 : 120)
        directions.emplace_back(
            placePoint(reference, parent, center, 1, isFlat ? 120 * Degree : tetrahedral, dihedral * Degree) - center);
    return directions;
}

} // namespace

Molecule::Molecule(Topology topology, IndexPairs bonds)
    : topology(std::move(topology)), bonds(std::move(bonds)), neighbors(this->topology.atoms.size()) {
    for (const auto& [first, second] : this->bonds) {
        if (std::min(first, second) < 0 || std::max(first, second) >= std::ssize(neighbors) || first == second)
            fail("There can be no bond from atom {} to atom {} of {}.", first, second, neighbors.size());
        neighbors[first].push_back(second);
        neighbors[second].push_back(first);
    }
    for (std::vector<int>& list : neighbors)
        std::ranges::sort(list, {}, [&](int atom) {
            return std::tuple(-std::ssize(neighbors[atom]), !getAtom(atom).isHeavy(), getAtom(atom).name);
        });
    for (std::vector<int> path = {0}; path[0] < std::ssize(neighbors); path[0]++)
        findRings(*this, path);
}

std::string Molecule::getLabel(int atom) const {
    return getAtom(atom).name + " of " + topology.residues[getAtom(atom).residue].getLabel();
}

float Molecule::getBondLength(int first, int second) const {
    static const std::map<std::string, float> radii = {{"H", 0.033}, {"D", 0.033}, {"C", 0.075}, {"N", 0.068},
                                                       {"O", 0.063}, {"F", 0.060}, {"P", 0.095}, {"S", 0.103}};
    const auto getRadius = [&](int atom) {
        const auto entry = radii.find(getAtom(atom).element);
        return entry == radii.end() ? 0.125F : entry->second;
    };
    return getRadius(first) + getRadius(second);
}

std::vector<int> Molecule::findBranch(int start, const std::vector<int>& excludedAtoms) const {
    std::vector<int> branch = {start};
    for (size_t next = 0; next < branch.size(); next++)
        for (const int neighbor : neighbors[branch[next]])
            if (getAtom(neighbor).residue == getAtom(start).residue && !std::ranges::contains(branch, neighbor) &&
                !std::ranges::contains(excludedAtoms, neighbor))
                branch.push_back(neighbor);
    return branch;
}

void growAtoms(const Molecule& molecule, std::vector<bool> isPlaced, Eigen::Matrix3Xf& positions) {
    std::vector<int> queue;
    for (int atom = 0; atom < positions.cols(); atom++)
        if (isPlaced[atom])
            queue.push_back(atom);
    for (size_t next = 0; next < queue.size(); next++) {
        const int atom = queue[next];
        const std::vector<int>& neighbors = molecule.neighbors[atom];
        const auto count = std::ranges::count_if(neighbors, [&](int other) { return isPlaced[other]; });
        if (count == std::ssize(neighbors))
            continue;
        if (count == 0 || neighbors.size() > 4)
            fail("Cannot place the atoms around {}, which has {} bonds.", molecule.getLabel(atom), neighbors.size());
        const std::vector<Point> directions = findFreeDirections(molecule, isPlaced, positions, atom);
        auto direction = directions.begin();
        for (const int other : neighbors) {
            if (!isPlaced[other]) {
                positions.col(other) = positions.col(atom) + molecule.getBondLength(atom, other) * *direction++;
                isPlaced[other] = true;
                queue.push_back(other);
            }
        }
    }
    if (const auto lost = std::ranges::find(isPlaced, false); lost != isPlaced.end())
        fail("The topology has no bond that ties {} to the protein.",
             molecule.getLabel(static_cast<int>(lost - isPlaced.begin())));
}

Eigen::Map<const Eigen::Matrix3Xf> asPoints(const Tensor& positions, int64_t numAtoms) {
    if (numAtoms < 0)
        numAtoms = std::max<int64_t>(1, std::ssize(positions.values) / 3);
    checkTensor(positions, {numAtoms, 3}, "The positions");
    return {positions.values.data(), 3, numAtoms};
}

Tensor toTensor(const Eigen::Matrix3Xf& points) {
    return {{points.cols(), 3}, {points.data(), points.data() + points.size()}};
}

} // namespace BioEmuPlugin
