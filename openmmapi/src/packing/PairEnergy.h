#pragma once

#include "packing/SideChainAtoms.h"
#include "structure/Geometry.h"
#include <array>
#include <span>

namespace BioEmuPlugin {

/** An atom that rotamers are scored against. */
struct Site {
    Point position;
    AtomKind kind;
    /** The rotamer that it belongs to, or 0 if it is fixed. */
    int column = 0;
};

/** One atom of a side chain, in several rotamers that are scored together. */
struct AtomLanes {
    static constexpr int Count = 16;
    std::array<std::array<float, Count>, 3> coordinates;
    AtomKind kind;
    /** The rotamer in lane 0. */
    int first;
    /** A sphere around the lanes. */
    Point center;
    float radius;
};

/**
 * The energy of two atoms in kT, for each pair of kinds: linear in the squared distance between knots, and zero past
 * the last. The fit gives it a steric wall and a contact well, and it gives donors, acceptors and their neighbours the
 * wells and walls that make a hydrogen bond straight.
 */
class PairEnergy {
public:
    /** In nm. */
    static constexpr std::array<float, 10> Knots = {0.19, 0.23, 0.265, 0.295, 0.325, 0.36, 0.40, 0.45, 0.52, 0.62};
    static constexpr int NumKnots = Knots.size();
    static constexpr float Cutoff = Knots.back();

    static int getIndex(AtomKind first, AtomKind second) {
        return static_cast<int>(first) * NumAtomKinds + static_cast<int>(second);
    }
    /** The matrix from the energies at 0 and at each knot but the last to the factors of max(0, knot^2 - d^2). */
    static Eigen::Matrix<float, NumKnots, NumKnots> getConversion();

    /** @param values  those energies, with a column for each getIndex() */
    explicit PairEnergy(const Eigen::MatrixXf& values);
    /** Add to the rows of the atom's rotamers, in each site's column. The table has rows for whole lanes. */
    void add(const AtomLanes& atom, std::span<const Site> sites, Eigen::MatrixXf& table) const;

private:
    /** The factors, and then the energy at 0. */
    Eigen::Matrix<float, NumKnots + 1, Eigen::Dynamic> factors;
};

} // namespace BioEmuPlugin
