#include "bioemu/internal/UngappedMatches.h"
#include "runtime/Workers.h"
#include <algorithm>
#include <array>
#include <ranges>

namespace BioEmuPlugin {

namespace {

/** For each character code, the indices at which it occurs in a sequence. */
using ResidueIndices = std::array<std::vector<int>, 256>;

ResidueIndices indexResidues(const std::string& sequence) {
    ResidueIndices indices;
    for (const auto [index, residue] : std::views::enumerate(sequence))
        if (residue != 'X')
            indices[static_cast<unsigned char>(residue)].push_back(static_cast<int>(index));
    return indices;
}

/** Visits only the pairs of identical residues, which are about 6% of the dot matrix. */
int countBestDiagonal(const ResidueIndices& queryIndices, size_t queryLength, const std::string& target) {
    std::vector<int> diagonalCounts(queryLength + target.size() + 1);
    for (const auto [targetIndex, residue] : std::views::enumerate(target))
        for (const int queryIndex : queryIndices[static_cast<unsigned char>(residue)])
            ++diagonalCounts[target.size() + queryIndex - targetIndex];
    return std::ranges::max(diagonalCounts);
}

} // namespace

Tensor countUngappedMatches(const std::vector<std::string>& queries, const std::vector<std::string>& targets,
                            int threadCount) {
    Tensor counts{{std::ssize(queries), std::ssize(targets)}, std::vector<float>(queries.size() * targets.size())};
    Workers workers(threadCount);
    workers.parallelFor(static_cast<int>(queries.size()), [&](int row, int) {
        const ResidueIndices queryIndices = indexResidues(queries[row]);
        for (const auto [column, target] : std::views::enumerate(targets)) {
            const int count = countBestDiagonal(queryIndices, queries[row].size(), target);
            counts.values[row * targets.size() + column] = static_cast<float>(count);
        }
    });
    return counts;
}

} // namespace BioEmuPlugin
