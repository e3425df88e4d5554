#include "RotamerClusters.h"
#include "structure/AminoAcids.h"
#include <map>

namespace BioEmuPlugin {

namespace {

struct Shape {
    int numRotamers;
    /** The atom that each chi angle places, and how many of them turn about bonds between tetrahedral atoms. */
    std::vector<int> chiAtoms = {};
    int numStaggered = 0;
    /** Atoms whose names can be swapped, and the middle of the range in which the first one's dihedral is kept. */
    std::vector<std::array<int, 2>> twins = {};
    float middle = 0;
};

const Shape& getShape(int type) {
    static const std::map<char, Shape> shapes = {{'A', {1}},
                                                 {'C', {16, {1}, 1}},
                                                 {'D', {48, {1, 2}, 1, {{2, 3}}}},
                                                 {'E', {80, {1, 2, 3}, 2, {{3, 4}}}},
                                                 {'F', {48, {1, 2}, 1, {{2, 3}, {4, 5}}, 90}},
                                                 {'G', {1}},
                                                 {'H', {64, {1, 2}, 1}},
                                                 {'I', {24, {1, 3}, 2}},
                                                 {'K', {80, {1, 2, 3, 4}, 4}},
                                                 {'L', {32, {1, 2}, 2}},
                                                 {'M', {64, {1, 2, 3}, 3}},
                                                 {'N', {64, {1, 2}, 1}},
                                                 {'P', {4, {1, 2}, 0}},
                                                 {'Q', {96, {1, 2, 3}, 2}},
                                                 {'R', {128, {1, 2, 3, 4}, 3, {{5, 6}}}},
                                                 {'S', {12, {1}, 1}},
                                                 {'T', {12, {1}, 1}},
                                                 {'V', {12, {1}, 1}},
                                                 {'W', {64, {1, 2}, 1}},
                                                 {'Y', {48, {1, 2}, 1, {{2, 3}, {4, 5}}, 90}}};
    return shapes.at(AminoAcids.at(type).code);
}

/** The three atoms that an atom is placed from. N is where a mean angle of 111 degrees at CA puts it. */
std::array<Point, 3> getAncestors(int type, const Eigen::Matrix3Xf& sideChain, int atom) {
    const Point n = -0.146F * Point(std::cos(55.5F * Degree), std::sin(55.5F * Degree), 0);
    std::array<Point, 3> points;
    for (int i = 2; i >= 0; i--) {
        atom = atom < 0 ? atom - 1 : getSideChainAtoms(type)[atom].parent;
        points.at(i) = atom >= 0 ? Point(sideChain.col(atom)) : atom == -1 ? Point::Zero() : n;
    }
    return points;
}

/** CB as it is, and the bond length, angle and dihedral of each atom after it. */
Eigen::Matrix3Xf toInternal(int type, Eigen::Matrix3Xf sideChain) {
    const auto measure = [&](int atom) {
        const auto [a, b, c] = getAncestors(type, sideChain, atom);
        const Point d = sideChain.col(atom);
        return Point((d - c).norm(), getAngle(b, c, d), getDihedral(a, b, c, d));
    };
    const Shape& shape = getShape(type);
    if (!shape.twins.empty() && getAngleDistance(measure(shape.twins[0][0]).z(), shape.middle * Degree) > 90 * Degree)
        for (const auto [first, second] : shape.twins)
            sideChain.col(first).swap(sideChain.col(second));
    Eigen::Matrix3Xf internal = sideChain;
    for (int atom = 1; atom < sideChain.cols(); atom++)
        internal.col(atom) = measure(atom);
    return internal;
}

Eigen::VectorXf wrap(const Eigen::VectorXf& angles) {
    return angles.array() - (angles.array() / (360 * Degree)).round() * (360 * Degree);
}

/** An early chi angle moves more atoms further. */
Eigen::VectorXf getLevers(Eigen::Index count) {
    return Eigen::Vector4f(1, 0.6, 0.4, 0.3).head(count);
}

/** Start from the wells that are not rare, and split the widest cluster until there are enough. */
Eigen::MatrixXf cluster(const Shape& shape, const std::vector<Eigen::VectorXf>& samples) {
    constexpr int leastMembers = 12;
    std::map<int, std::vector<Eigen::VectorXf>> wells;
    for (const Eigen::VectorXf& chis : samples) {
        int well = 0;
        for (int i = 0; i < shape.numStaggered; i++)
            well = 3 * well + (std::abs(chis[i]) > 120 * Degree ? 0 : chis[i] > 0 ? 1 : 2);
        wells[well].push_back(chis);
    }
    std::erase_if(wells, [](const auto& well) { return well.second.size() < leastMembers; });
    struct Well {
        const std::vector<Eigen::VectorXf>* members;
        Eigen::MatrixXf centers, spreads;
    };
    // Lloyd's method, on the circle. A spread is a sum of squares, with large clusters discounted.
    const auto settle = [](Well& well) {
        for (int round = 0; round < 12; round++) {
            Eigen::MatrixXf shifts = 0 * well.centers;
            Eigen::ArrayXf counts = Eigen::ArrayXf::Constant(shifts.cols(), 1e-6);
            well.spreads = shifts;
            for (const Eigen::VectorXf& chis : *well.members) {
                const int nearest = findNearestRotamer(well.centers, chis);
                const Eigen::VectorXf offset = wrap(chis - well.centers.col(nearest));
                shifts.col(nearest) += offset;
                well.spreads.col(nearest) += offset.cwiseProduct(getLevers(chis.size())).cwiseAbs2();
                counts[nearest]++;
            }
            for (int i = 0; i < shifts.cols(); i++) {
                well.centers.col(i) = wrap(well.centers.col(i) + shifts.col(i) / counts[i]);
                well.spreads.col(i) *= counts[i] < 2 * leastMembers ? 0 : std::pow(counts[i], -0.3F);
            }
        }
    };
    std::vector<Well> kept;
    for (const auto& [index, members] : wells)
        settle(kept.emplace_back(&members, members[0]));
    for (auto count = std::ssize(kept); count < shape.numRotamers; count++) {
        Well& well = *std::ranges::max_element(kept, {}, [](const Well& other) { return other.spreads.maxCoeff(); });
        int chi = 0, widest = 0;
        well.spreads.maxCoeff(&chi, &widest);
        well.centers.conservativeResize(Eigen::NoChange, well.centers.cols() + 1);
        well.centers.rightCols(1) = well.centers.col(widest);
        well.centers(chi, widest) -= Degree;
        settle(well);
    }
    Eigen::MatrixXf all(samples[0].size(), 0);
    for (const Well& well : kept)
        all = (Eigen::MatrixXf(all.rows(), all.cols() + well.centers.cols()) << all, well.centers).finished();
    return all;
}

/** The median shrugs off atoms that were given each other's names. */
float findMedian(std::vector<float> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

} // namespace

Eigen::VectorXf measureChis(int type, const Eigen::Matrix3Xf& sideChain) {
    return toInternal(type, sideChain).row(2)(getShape(type).chiAtoms);
}

int findNearestRotamer(const Eigen::MatrixXf& rotamerChis, const Eigen::VectorXf& chis) {
    int nearest = 0;
    const Eigen::ArrayXXf distances =
        180 * Degree - ((rotamerChis.colwise() - chis).array().abs() - 180 * Degree).abs();
    (getLevers(chis.size()).asDiagonal() * distances.matrix()).colwise().squaredNorm().minCoeff(&nearest);
    return nearest;
}

Rotamers findRotamers(int type, std::span<const Crystal> crystals) {
    const Shape& shape = getShape(type);
    const std::vector<SideChainAtom>& atoms = getSideChainAtoms(type);
    std::vector<Eigen::Matrix3Xf> internals;
    std::vector<Eigen::VectorXf> samples;
    for (const Crystal& crystal : crystals) {
        for (size_t i = 0; i < crystal.residues.size(); i++) {
            if (crystal.residues[i].type == type && crystal.sideChains[i].cols() == std::ssize(atoms)) {
                internals.push_back(toInternal(type, crystal.sideChains[i]));
                samples.push_back(measureChis(type, crystal.sideChains[i]));
            }
        }
    }
    Rotamers rotamers;
    rotamers.chis = shape.chiAtoms.empty() ? Eigen::MatrixXf(0, 1) : cluster(shape, samples);
    std::vector<std::vector<const Eigen::Matrix3Xf*>> members(rotamers.chis.cols());
    for (size_t i = 0; i < samples.size(); i++)
        members[shape.chiAtoms.empty() ? 0 : findNearestRotamer(rotamers.chis, samples[i])].push_back(&internals[i]);
    rotamers.atoms.resize(3 * std::ssize(atoms), rotamers.chis.cols());
    for (int index = 0; index < rotamers.getCount(); index++) {
        Eigen::Matrix3Xf built(3, atoms.size());
        Eigen::VectorXf dihedrals(atoms.size());
        for (int atom = 0; atom < std::ssize(atoms); atom++) {
            // A second branch keeps its offset from the first, and a ring stays flat.
            const auto sibling = std::ranges::find(atoms, atoms[atom].parent, &SideChainAtom::parent) - atoms.begin();
            std::array<std::vector<float>, 3> values;
            Eigen::Vector2f direction = Eigen::Vector2f::Zero();
            for (const Eigen::Matrix3Xf* member : members[index]) {
                const Point value = member->col(atom) - Point(0, 0, sibling < atom ? (*member)(2, sibling) : 0);
                for (int i = 0; i < 3; i++)
                    values.at(i).push_back(value[i]);
                direction += Eigen::Vector2f(std::cos(value.z()), std::sin(value.z()));
            }
            const float middle = atom == 0 ? 0 : std::atan2(direction.y(), direction.x());
            for (float& value : values[2])
                value = middle + std::remainder(value - middle, 360 * Degree);
            built.col(atom) << findMedian(values[0]), findMedian(values[1]), findMedian(values[2]);
            if (atom == 0)
                continue;
            dihedrals[atom] = built(2, atom) + (sibling < atom ? dihedrals[sibling] : 0);
            if (const auto chi = std::ranges::find(shape.chiAtoms, atom); chi != shape.chiAtoms.end())
                dihedrals[atom] = rotamers.chis(chi - shape.chiAtoms.begin(), index);
            const auto [a, b, c] = getAncestors(type, built, atom);
            built.col(atom) = placePoint(a, b, c, built(0, atom), built(1, atom), dihedrals[atom]);
        }
        rotamers.atoms.col(index) = built.reshaped();
    }
    return rotamers;
}

} // namespace BioEmuPlugin
