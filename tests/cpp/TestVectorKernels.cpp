// Each kernel against plain loops. This file needs neither OpenMM nor oneDNN, so it also runs under emulation.

#include "vectors/VectorKernels.h"
#include <algorithm>
#include <bit>
#include <cmath>
#include <gtest/gtest.h>
#include <random>
#include <utility>

namespace BioEmuPlugin {

namespace {

class VectorWidths : public testing::TestWithParam<int> {
protected:
    std::vector<float> draw(size_t count) {
        std::vector<float> values(count);
        for (float& value : values)
            value = std::normal_distribution<float>()(random);
        return values;
    }

    const VectorKernels& kernels = VectorKernels::choose(GetParam());
    std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed): the test should repeat
};

TEST_P(VectorWidths, NormalizeOnlyTheUsedColumns) {
    std::vector<float> row(48), result(48);
    for (int i = 0; i < 34; i++)
        row[i] = i % 2 == 0 ? 1003 : 997;
    kernels.normalize(row.data(), 34, 48, {result.data()});
    for (int i = 0; i < 34; i++)
        EXPECT_NEAR(result[i], i % 2 == 0 ? 1 : -1, 1e-5);
}

TEST_P(VectorWidths, RoundToTheNearestBfloat16) {
    const std::vector<float> row = draw(64);
    std::vector<uint16_t> result(64);
    kernels.store(row.data(), 64, {result.data(), 0, true});
    for (int i = 0; i < 64; i++)
        EXPECT_EQ(result[i], (std::bit_cast<uint32_t>(row[i]) + 0x8000) >> 16);
}

TEST_P(VectorWidths, Activate) {
    std::vector<float> inputs(1600);
    for (size_t i = 0; i < inputs.size(); i++)
        inputs[i] = static_cast<float>(i) / 40 - 20;
    std::vector<float> gelu = inputs, relu = inputs;
    kernels.activate(gelu.data(), 1600, Activation::Gelu);
    kernels.activate(relu.data(), 1600, Activation::Relu);
    for (size_t i = 0; i < inputs.size(); i++) {
        const double x = inputs[i];
        EXPECT_NEAR(gelu[i], x * std::erfc(-x / std::sqrt(2)) / 2, 3e-7 * std::max(1.0, std::abs(x))) << x;
        EXPECT_EQ(relu[i], std::max(0.0, x));
    }
}

TEST_P(VectorWidths, DropOutByTheScalarStream) {
    const RandomStream stream{0x123456789ABCDEF0, 2, 3, Purpose::HiddenDropout, 5, 6};
    std::vector<float> row(1040, 3);
    kernels.dropOut(row.data(), 1040, stream, 0.25);
    for (int i = 0; i < 1040; i++) {
        const uint32_t bits = stream.getBits(i / 8).at(i % 8 / 2) >> (i % 2 * 16) & 0xFFFF;
        EXPECT_FLOAT_EQ(row[i], bits < 0x4000 ? 0 : 4) << i;
    }
}

TEST_P(VectorWidths, PlacePoints) {
    const Frame quarterTurn{{1, 2, 3}, {0, -1, 0, 1, 0, 0, 0, 0, 1}};
    const std::vector<float> local = draw(48);
    std::vector<float> points = local;
    kernels.placePoints({points.data()}, {&quarterTurn, 1});
    for (int i = 0; i < 16; i++) {
        EXPECT_FLOAT_EQ(points[i], 1 - local[16 + i]);
        EXPECT_FLOAT_EQ(points[16 + i], 2 + local[i]);
        EXPECT_FLOAT_EQ(points[32 + i], 3 + local[32 + i]);
    }
}

/** One query's results. The pair terms of key j are the values and then the bias at terms[j * stride]. */
std::vector<double> attendSlowly(const AttentionTask& task, int lane, const float* terms, size_t stride) {
    const HeadLayout layout{task.pairTerms.headWidth};
    const float* const query = task.projections[task.firstQuery + lane];
    std::vector<double> results(layout.getResultSize());
    double total = 0;
    for (int j = 0; j < task.pairTerms.length; j++, terms += stride) {
        const float* const key = task.projections[j];
        double logit = terms[layout.width];
        for (int c = 0; c < layout.width; c++)
            logit += query[c] * key[layout.getKey() + c];
        for (int p = 0; p < 4; p++) {
            const auto offset = [&](int axis) {
                return query[layout.getPoints(axis) + p] - key[layout.getPoints(axis) + 4 + p];
            };
            logit -= task.distanceWeight * std::hypot(offset(0), offset(1), offset(2));
        }
        const double weight = std::exp2(logit);
        total += weight;
        for (int c = 0; c < layout.width; c++) {
            results[c] += weight * key[layout.getValue() + c];
            results[layout.getPairResult() + c] += weight * terms[c];
        }
        for (int c = 0; c < 24; c++)
            results[layout.getPointResults(0) + c] +=
                weight * (key[layout.getPoints(c / 8) + 8 + c % 8] - task.frames[c / 8][lane]);
    }
    for (double& result : results)
        result /= total;
    for (int p = 0; p < 8; p++) {
        double* const point = &results[layout.getPointResults(0) + p];
        const std::array global = {point[0], point[8], point[16]};
        for (ptrdiff_t axis = 0; axis < 3; axis++)
            point[8 * axis] = task.frames[3 + axis][lane] * global[0] + task.frames[6 + axis][lane] * global[1] +
                              task.frames[9 + axis][lane] * global[2];
        point[24] = std::hypot(point[0], point[8], point[16]);
    }
    return results;
}

TEST_P(VectorWidths, Attend) {
    const size_t lanes = kernels.getLanes();
    for (const auto& [length, width, fast] :
         {std::tuple{1, 16, false}, {37, 16, false}, {37, 16, true}, {18, 32, false}, {18, 32, true}}) {
        const HeadLayout layout{width};
        const size_t projectionSize = layout.getProjectionSize(), resultSize = layout.getResultSize(),
                     termSize = width + 16;
        std::vector<float> projections = draw(length * projectionSize), frames = draw(12 * lanes);
        std::vector<float> terms = draw(length * lanes * termSize), results(lanes * resultSize, 99);
        alignas(64) std::array<float, 16000> tileData{}, scratch{};
        const PairTile tile{tileData.data(), length, width, fast};
        for (int key = 0; key < length; key++) {
            const Rows rows{&terms[key * lanes * termSize], termSize};
            kernels.packPairTerms(rows, rows.from(0, width), key, {&tile, 1});
        }
        for (int first = 0; first < length; first += static_cast<int>(lanes)) {
            std::ranges::fill(results, 99);
            const AttentionTask task{
                {projections.data(), projectionSize}, first,         tile, 0.7, {frames.data(), lanes},
                {results.data(), resultSize},         scratch.data()};
            kernels.attend(task);
            for (int lane = 0; std::cmp_less(lane, lanes); lane++) {
                const std::vector<double> expected =
                    first + lane < length ? attendSlowly(task, lane, &terms[lane * termSize], lanes * termSize)
                                          : std::vector<double>(resultSize, 99);
                // Values reach 5. Fast rounds them to 8 bits, and single sums logits of up to 30 in float32.
                for (size_t c = 0; c < resultSize; c++)
                    ASSERT_NEAR(task.results[lane][c], expected[c], fast ? 2e-2 : 5e-5)
                        << length << " " << fast << " " << c;
            }
        }
    }
}

TEST_P(VectorWidths, AttendPlainly) {
    constexpr int length = 19, width = 64;
    const int lanes = kernels.getLanes(), numVectors = (length + lanes - 1) / lanes;
    for (const auto& [headWidth, biased] : {std::pair{8, true}, {32, true}, {32, false}}) {
        std::vector<float> inputs = draw(length * 3 * width), results(length * width);
        alignas(64) std::array<float, 8 * 32 * length> biases{}, scratch{};
        if (biased)
            std::ranges::copy(draw(biases.size()), biases.begin());
        const Rows rows{inputs.data(), 3 * width};
        kernels.attendPlainly({rows,
                               rows.from(0, width),
                               rows.from(0, 2 * width),
                               {results.data(), width},
                               length,
                               width / headWidth,
                               headWidth,
                               biased ? biases.data() : nullptr,
                               false,
                               scratch.data()});
        for (int i = 0; i < length * width; i++) {
            const int query = i / width, head = i % width / headWidth;
            double sum = 0, total = 0;
            for (int key = 0; key < length; key++) {
                double logit = biases.at(((head * numVectors + query / lanes) * length + key) * lanes + query % lanes);
                for (int c = head * headWidth; c < (head + 1) * headWidth; c++)
                    logit += rows[query][c] * rows[key][width + c];
                total += std::exp2(logit);
                sum += std::exp2(logit) * rows[key][2 * width + i % width];
            }
            ASSERT_NEAR(results[i], sum / total, 2e-5) << headWidth << " " << i;
        }
    }
}

TEST_P(VectorWidths, Transpose) {
    std::vector<float> input = draw(35 * 19), output(35 * 19);
    kernels.transposeRows({input.data(), 19}, 35, 19, {output.data(), 35});
    for (int i = 0; i < 35 * 19; i++)
        ASSERT_EQ(output[i % 19 * 35 + i / 19], input[i]);
}

INSTANTIATE_TEST_SUITE_P(, VectorWidths, testing::Values(128, 256, 512));

} // namespace

} // namespace BioEmuPlugin
