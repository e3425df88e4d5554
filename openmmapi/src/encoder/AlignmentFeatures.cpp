// Jumper et al., Nature 596, 583 (2021), supplement 1.2.7 to 1.2.9.

#include "bioemu/Runtime.h"
#include "bioemu/SequenceEncoder.h"
#include "encoder/RowOrder.h"
#include "runtime/Error.h"
#include <cmath>
#include <numbers>

namespace BioEmuPlugin {

namespace {

constexpr int MaxClustered = 512, MaxExtra = 5120;
constexpr uint8_t Unknown = 20, Gap = 21, Masked = 22, NumTypes = 23;
constexpr int TargetWidth = 22, ExtraWidth = NumTypes + 2, ClusteredWidth = ExtraWidth + NumTypes + 1;

using Types = std::vector<uint8_t>;

Types getTypes(const std::string& letters) {
    static constexpr auto table = [] {
        constexpr std::string_view order = "ARNDCQEGHILKMFPSTWYVX-";
        std::array<uint8_t, 128> types{};
        types.fill(Unknown);
        for (size_t type = 0; type < order.size(); type++)
            types[order[type]] = type;
        types['B'] = types['D'];
        types['Z'] = types['E'];
        types['U'] = types['C'];
        return types;
    }();
    Types types(letters.size());
    std::ranges::transform(letters, types.begin(), [](char letter) { return table[letter]; });
    return types;
}

/** A chosen cell becomes any amino acid, a draw from its column, or itself, each one time in ten; else the mask. */
Types maskRow(const std::vector<Types>& rows, int row, uint64_t seed, double fraction) {
    Types masked = rows[row];
    for (uint32_t column = 0; column < masked.size(); column++) {
        const Philox::Block bits =
            RandomStream{seed, static_cast<uint32_t>(row), 0, Purpose::AlignmentMask, 0, column}.getBits(0);
        const auto pick = [&](int word, uint64_t count) { return bits.at(word) * count >> 32; };
        if (bits[0] * 0x1p-32 >= fraction)
            continue;
        const std::array<uint8_t, 4> choices = {static_cast<uint8_t>(pick(2, 20)), rows[pick(2, rows.size())][column],
                                                masked[column], Masked};
        masked[column] = choices.at(std::min<size_t>(pick(1, 10), 3));
    }
    return masked;
}

/** The first of the centres that share the most residues with a row. Gaps do not count. */
size_t findNearest(const std::vector<Types>& centres, Types row) {
    std::ranges::replace(row, Gap, NumTypes);
    size_t nearest = 0;
    uint16_t most = 0;
    for (size_t centre = 0; centre < centres.size(); centre++) {
        uint16_t shared = 0;
        for (size_t column = 0; column < row.size(); column++)
            shared += centres[centre][column] == row[column] ? 1 : 0;
        if (shared > most)
            std::tie(nearest, most) = std::pair(centre, shared);
    }
    return nearest;
}

float squash(float deletions) {
    return deletions == 0 ? 0 : std::atan(deletions / 3) * static_cast<float>(2 / std::numbers::pi);
}

Tensor createZeros(int64_t rows, int64_t length, int64_t width) {
    return {{rows, length, width}, std::vector<float>(rows * length * width)};
}

void describeRow(const Types& types, const std::vector<uint16_t>& deletions, Tensor& features, size_t index) {
    for (size_t column = 0; column < types.size(); column++) {
        float* const cell = &features.values[(index * types.size() + column) * features.shape[2]];
        cell[types[column]] = 1;
        cell[NumTypes] = deletions[column] > 0 ? 1 : 0;
        cell[NumTypes + 1] = squash(deletions[column]);
    }
}

} // namespace

AlignmentFeatures SequenceEncoder::computeFeatures(const Alignment& alignment, uint64_t seed, double maskFraction) {
    if (!(maskFraction >= 0 && maskFraction <= 1))
        fail("The masked fraction must be from 0 to 1, not {}.", maskFraction);
    const int depth = alignment.getNumRows(), numClustered = std::min(depth, MaxClustered);
    const int64_t length = std::ssize(alignment.getQuery());
    std::vector<Types> rows(depth), centres;
    for (int row = 0; row < depth; row++)
        rows[row] = getTypes(alignment.getRow(row));
    AlignmentFeatures features{{{length, TargetWidth}, std::vector<float>(length * TargetWidth)},
                               createZeros(numClustered, length, ClusteredWidth),
                               createZeros(std::min(depth - numClustered, MaxExtra), length, ExtraWidth),
                               shuffleRows(depth, seed, Purpose::AlignmentOrder)};
    for (int column = 0; column < length; column++)
        features.target.values[column * TargetWidth + 1 + rows[0][column]] = 1;

    // Rows past the extra stack's limit still count in their clusters.
    const auto getSums = [&](size_t cluster, int column) {
        return &features.clustered.values[(cluster * length + column) * ClusteredWidth + ExtraWidth];
    };
    std::vector<float> sizes(numClustered, 1e-6F);
    for (int index = 0; index < depth; index++) {
        InterruptScope::poll();
        const int row = features.order[index];
        const bool isCentre = index < numClustered;
        const Types& types = isCentre ? centres.emplace_back(maskRow(rows, row, seed, maskFraction)) : rows[row];
        const std::vector<uint16_t>& deletions = alignment.getDeletions(row);
        if (index < numClustered + MaxExtra)
            describeRow(types, deletions, isCentre ? features.clustered : features.extra,
                        isCentre ? index : index - numClustered);
        const size_t cluster = isCentre ? index : findNearest(centres, types);
        sizes[cluster]++;
        for (int column = 0; column < length; column++) {
            getSums(cluster, column)[types[column]]++;
            getSums(cluster, column)[NumTypes] += deletions[column];
        }
    }
    for (int cluster = 0; cluster < numClustered; cluster++) {
        for (int column = 0; column < length; column++) {
            float* const sums = getSums(cluster, column);
            std::transform(sums, sums + NumTypes + 1, sums, [&](float sum) { return sum / sizes[cluster]; });
            sums[NumTypes] = squash(sums[NumTypes]);
        }
    }
    return features;
}

} // namespace BioEmuPlugin
