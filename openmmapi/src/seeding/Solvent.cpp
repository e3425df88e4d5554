#include "bioemu/Solvent.h"
#include "analysis/FrameBlocks.h"
#include "bioemu/Runtime.h"
#include "io/Tensors.h"
#include "runtime/Error.h"
#include "runtime/Random.h"
#include "seeding/Molecule.h"

namespace BioEmuPlugin {

namespace {

using Points = Eigen::Matrix3Xf;

// In nm: how near a water's O may be to an atom of the solute and to another O, and how far away it is not crowded.
constexpr float SoluteGap = 0.22, WaterGap = 0.235, EasyGap = 0.3, IonGap = 0.5;

/** With a box vector in each column. */
Eigen::Matrix3f asBox(const Tensor& box) {
    checkTensor(box, {3, 3}, "The box");
    const Eigen::Matrix3f vectors(box.values.data());
    if (!vectors.isUpperTriangular() || vectors.diagonal().minCoeff() <= 0 || vectors.determinant() > 1e6)
        fail("The box vectors are not in OpenMM's reduced form, or the box is past a million cubic nm.");
    return vectors;
}

/** One of each opposite pair of the 26 nearest images. */
std::vector<Point> listShifts(const Eigen::Matrix3f& box) {
    std::vector<Point> shifts;
    shifts.reserve(13);
    for (int i = 0; i < 13; i++)
        shifts.emplace_back(box * Eigen::Vector3i(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1).cast<float>());
    return shifts;
}

/** Finds the nearest point in a periodic box, up to a limit. */
class PeriodicGrid {
public:
    PeriodicGrid(const Eigen::Matrix3f& box, float limit)
        : box(box), inverse(box.inverse()), limit(limit),
          sizes((inverse.rowwise().norm().array() * limit).inverse().cast<int>().max(1)), cells(sizes.prod()) {}

    void add(Point point) {
        const Eigen::Array3i cell = wrap(point);
        cells[getIndex(cell)].push_back(point);
    }

    float findDistance(Point point) const {
        const Eigen::Array3i home = wrap(point);
        float least = limit * limit;
        for (int i = 0; i < 27; i++) {
            const Eigen::Array3i cell = home + Eigen::Array3i(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
            const Eigen::Array3i image = (cell + sizes) / sizes - 1;
            const Point shifted = point - box * image.cast<float>().matrix();
            for (const Point& other : cells[getIndex(cell - image * sizes)])
                least = std::min(least, (other - shifted).squaredNorm());
        }
        return std::sqrt(least);
    }

private:
    /** Move a point into the box, and give its cell. */
    Eigen::Array3i wrap(Point& point) const {
        const Eigen::Array3f fractions = inverse * point, image = fractions.floor();
        point -= box * image.matrix();
        return ((fractions - image) * sizes.cast<float>()).cast<int>().min(sizes - 1);
    }
    int getIndex(const Eigen::Array3i& cell) const { return (cell.z() * sizes.y() + cell.y()) * sizes.x() + cell.x(); }

    Eigen::Matrix3f box, inverse;
    float limit;
    Eigen::Array3i sizes;
    std::vector<std::vector<Point>> cells;
};

struct WaterSite {
    Eigen::Matrix3f atoms;
    /** From the solute. */
    float distance;
    uint32_t lot = 0;
};

/** Tile the brick that a reduced box also repeats, with the molecules' centres brought closer by `scale`. */
std::vector<WaterSite> findSites(const Eigen::Matrix3f& box, const PeriodicGrid& solute, const Tensor& water,
                                 float width, const Point& offset, float scale) {
    std::vector<WaterSite> sites;
    PeriodicGrid taken(box, 2 * WaterGap);
    const Eigen::Array3i tiles = (box.diagonal().array() / (scale * width)).ceil().cast<int>();
    for (int tile = 0; tile < tiles.prod(); tile++) {
        InterruptScope::poll();
        const Eigen::Array3i corner(tile % tiles.x(), tile / tiles.x() % tiles.y(), tile / tiles.x() / tiles.y());
        for (size_t start = 0; start < water.values.size(); start += 9) {
            const Eigen::Matrix3f atoms(&water.values[start]);
            const Eigen::Array3f fractions = (atoms.col(0) / width + offset).array();
            const Point oxygen = scale * width * (fractions - fractions.floor() + corner.cast<float>());
            if ((oxygen.array() >= box.diagonal().array()).any())
                continue;
            const float distance = solute.findDistance(oxygen);
            if (distance < SoluteGap || taken.findDistance(oxygen) < scale * WaterGap)
                continue;
            taken.add(oxygen);
            sites.push_back({atoms.colwise() + (oxygen - atoms.col(0)), distance});
        }
    }
    return sites;
}

} // namespace

double findDiameter(const Ensemble& ensemble) {
    float diameter = 0;
    forEachBlock(ensemble, [&](const FrameBlock& block) {
        for (int index = 0; index < block.count; index++) {
            const Points points = block.getFrame(index).colwise() - block.getFrame(index).rowwise().mean();
            const Eigen::ArrayXf radii = points.colwise().norm();
            const float largest = radii.maxCoeff();
            for (int i = 0; i < points.cols(); i++)
                if (radii[i] + largest > diameter)
                    diameter = std::max(diameter, (points.colwise() - points.col(i)).colwise().norm().maxCoeff());
        }
    });
    return diameter;
}

Tensor placeInBox(const Tensor& positions, const Tensor& box) {
    constexpr uint32_t numTurns = 300;
    const Points points = asPoints(positions);
    const std::vector<Point> shifts = listShifts(asBox(box));
    Eigen::Matrix3f best = Eigen::Matrix3f::Identity();
    float widest = -INFINITY;
    for (uint32_t turn = 0; turn < numTurns; turn++) {
        const Eigen::Matrix3f rotation =
            Eigen::Quaternionf(RandomStream{.purpose = Purpose::Solvent}.getNormals(turn).data()).normalized().matrix();
        // The gap between the slabs that hold the molecule and an image is at most their distance.
        float gap = INFINITY;
        for (auto shift = shifts.begin(); shift != shifts.end() && gap > widest; ++shift) {
            const Eigen::RowVectorXf heights = (shift->normalized().transpose() * rotation) * points;
            gap = std::min(gap, shift->norm() - heights.maxCoeff() + heights.minCoeff());
        }
        if (gap > widest)
            std::tie(widest, best) = std::tie(gap, rotation);
    }
    const Points turned = best * points;
    return toTensor(turned.colwise() +
                    (asBox(box).diagonal() - turned.rowwise().minCoeff() - turned.rowwise().maxCoeff()) / 2);
}

double findImageDistance(const Tensor& positions, const Tensor& box, double limit) {
    const auto points = asPoints(positions);
    auto least = static_cast<float>(limit);
    for (const Point& shift : listShifts(asBox(box))) {
        const Eigen::RowVectorXf heights = shift.normalized().transpose() * points;
        const float top = heights.maxCoeff();
        for (int i = 0; i < points.cols(); i++)
            if (heights[i] + shift.norm() - top < least)
                least = std::min(least, (points.colwise() - (points.col(i) + shift)).colwise().norm().minCoeff());
    }
    return least < static_cast<float>(limit) ? least : limit;
}

Tensor solvate(const Tensor& solute, const Tensor& box, const Tensor& water, double width, int numWaters, int numIons,
               uint64_t seed) {
    constexpr float leastScale = 0.93, scaleStep = 0.005;
    checkTensor(water, {std::ssize(water.values) / 9, 3, 3}, "The water");
    if (numWaters < 0 || numIons < 0 || !(width > 0.5))
        fail("Cannot place {} waters and {} ions from a cube of {} nm.", numWaters, numIons, width);
    const Eigen::Matrix3f vectors = asBox(box);
    PeriodicGrid grid(vectors, IonGap);
    const auto atoms = asPoints(solute);
    for (int i = 0; i < atoms.cols(); i++)
        grid.add(atoms.col(i));
    const RandomStream stream{.seed = seed, .purpose = Purpose::Solvent};
    const size_t wanted = static_cast<size_t>(numWaters) + numIons;
    // The seams between the tiles lose some molecules, so a box at the liquid's density needs the rest a little closer.
    std::vector<WaterSite> sites;
    for (int step = 0; sites.size() < wanted; step++) {
        if (1 - step * scaleStep < leastScale)
            fail("the box has room for only {} of its {} waters and ions", sites.size(), wanted);
        sites = findSites(vectors, grid, water, width, Point(stream.getNormals(0).data()), 1 - step * scaleStep);
    }
    for (uint32_t i = 0; i < sites.size(); i++)
        sites[i].lot = RandomStream{.seed = seed, .call = i, .purpose = Purpose::Solvent}.getBits(1)[0];
    const auto sortByRoom = [&](float enough) {
        std::ranges::sort(sites, std::greater(),
                          [&](const WaterSite& site) { return std::pair(std::min(site.distance, enough), site.lot); });
    };
    // The spare ones go from where it is most crowded, which also keeps water out of small holes in the protein.
    sortByRoom(EasyGap);
    sites.resize(wanted);
    sortByRoom(IonGap - 1e-3F);
    PeriodicGrid ions(vectors, IonGap);
    for (auto ion = sites.begin(), next = ion; ion != sites.begin() + numIons; ++ion) {
        next = std::find_if(next, sites.end(),
                            [&](auto& site) { return ions.findDistance(site.atoms.col(0)) > 0.99F * IonGap; });
        if (next != sites.end())
            std::iter_swap(ion, next++);
        ions.add(ion->atoms.col(0));
    }
    Points result(3, 3L * numWaters + numIons);
    for (int i = 0; i < numIons; i++)
        result.col(3L * numWaters + i) = sites[i].atoms.col(0);
    // Neighbours in space that are neighbours in memory make for faster forces.
    std::ranges::sort(sites.begin() + numIons, sites.end(), {}, [](const WaterSite& site) {
        return std::tuple(static_cast<int>(site.atoms(2, 0)), static_cast<int>(site.atoms(1, 0)), site.atoms(0, 0));
    });
    for (int i = 0; i < numWaters; i++)
        result.middleCols<3>(3L * i) = sites[numIons + i].atoms;
    return toTensor(result);
}

} // namespace BioEmuPlugin
