#include "packing/PairEnergy.h"
#include <Eigen/LU>

// The loader picks the widest copy. It does so before the thread sanitizer is ready.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define FOR_EACH_VECTOR_WIDTH [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define FOR_EACH_VECTOR_WIDTH
#endif

namespace BioEmuPlugin {

namespace {

constexpr int NumKnots = PairEnergy::NumKnots;
constexpr auto Knots = PairEnergy::Knots;

FOR_EACH_VECTOR_WIDTH void addSites(const AtomLanes& atom, std::span<const Site> sites, const float* allFactors,
                                    float* __restrict table, ptrdiff_t stride) {
    constexpr size_t batch = 128;
    const float reach = (atom.radius + PairEnergy::Cutoff) * (atom.radius + PairEnergy::Cutoff);
    const auto lanes = atom.coordinates;
    for (size_t start = 0; start < sites.size(); start += batch) {
        // Listed first, since a branch on the distance could not be predicted.
        std::array<const Site*, batch> near;
        int count = 0;
        for (const Site& site : sites.subspan(start, std::min(batch, sites.size() - start))) {
            near[count] = &site;
            count += (site.position - atom.center).squaredNorm() < reach ? 1 : 0;
        }
        for (int i = 0; i < count; i++) {
            const Site& site = *near[i];
            const float* const factors = allFactors + (NumKnots + 1) * static_cast<int>(site.kind);
            float* const column = table + stride * site.column;
#pragma omp simd simdlen(16)
            for (int lane = 0; lane < AtomLanes::Count; lane++) {
                const float x = lanes[0][lane] - site.position.x(), y = lanes[1][lane] - site.position.y(),
                            z = lanes[2][lane] - site.position.z(), square = x * x + y * y + z * z;
                float energy = factors[NumKnots];
#pragma GCC unroll 16
                for (int k = 0; k < NumKnots; k++) {
                    const float knot = Knots[k] * Knots[k];
                    energy -= factors[k] * (square < knot ? square : knot);
                }
                column[lane] += energy;
            }
        }
    }
}

} // namespace

Eigen::Matrix<float, NumKnots, NumKnots> PairEnergy::getConversion() {
    Eigen::Matrix<double, NumKnots, NumKnots> hinges;
    for (int place = 0; place < NumKnots; place++) {
        const float distance = place == 0 ? 0 : Knots.at(place - 1);
        for (int k = 0; k < NumKnots; k++)
            hinges(place, k) = std::max(0.0F, Knots.at(k) * Knots.at(k) - distance * distance);
    }
    return hinges.inverse().cast<float>();
}

PairEnergy::PairEnergy(const Eigen::MatrixXf& values) : factors(NumKnots + 1, values.cols()) {
    factors << getConversion() * values, values.row(0);
}

void PairEnergy::add(const AtomLanes& atom, std::span<const Site> sites, Eigen::MatrixXf& table) const {
    addSites(atom, sites, &factors(0, getIndex(atom.kind, AtomKind{})), &table(atom.first, 0), table.rows());
}

} // namespace BioEmuPlugin
