#pragma once

#include "bioemu/Tensor.h"
#include "bioemu/Topology.h"
#include "structure/Geometry.h"

namespace BioEmuPlugin {

using AtomQuadruple = std::array<int, 4>;
using PointsView = Eigen::Ref<const Eigen::Matrix3Xf>;

/** The triple product of the vectors from `origin` to `a`, `b` and `c`. */
inline float getVolume(const Point& origin, const Point& a, const Point& b, const Point& c) {
    return (a - origin).dot((b - origin).cross(c - origin));
}

/** Atoms and their bonds. */
struct Molecule {
    Molecule(Topology topology, IndexPairs bonds);
    const Atom& getAtom(int atom) const { return topology.atoms.at(atom); }
    /** Such as "CA of LEU 23". */
    std::string getLabel(int atom) const;
    /** From covalent radii, so about right for a single bond. */
    float getBondLength(int first, int second) const;
    /** `start`, followed by the atoms of its residue that it reaches without passing through `excludedAtoms`. */
    std::vector<int> findBranch(int start, const std::vector<int>& excludedAtoms) const;

    Topology topology;
    IndexPairs bonds;
    /** Each atom's, those with the most bonds of their own first. */
    std::vector<std::vector<int>> neighbors;
    /** Of five and of six atoms, in order around. */
    std::vector<std::vector<int>> rings;
};

/** Place the atoms that are not yet placed, from their bonds alone: tetrahedral, flat or bent, and staggered. */
void growAtoms(const Molecule& molecule, std::vector<bool> isPlaced, Eigen::Matrix3Xf& positions);

/** The columns of an array of shape (atoms, 3), which is checked. */
Eigen::Map<const Eigen::Matrix3Xf> asPoints(const Tensor& positions, int64_t numAtoms = -1);
Tensor toTensor(const Eigen::Matrix3Xf& points);

} // namespace BioEmuPlugin
