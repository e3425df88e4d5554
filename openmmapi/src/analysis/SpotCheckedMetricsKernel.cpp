#include "analysis/SpotCheckedMetricsKernel.h"
#include <bit>
#include <cmath>

namespace BioEmuPlugin {

namespace {
// The last frames and references of a task are repeated, since a wrong stride or a partial tile shows there.
constexpr int MaxRepeatedFrames = 16, MaxRepeatedReferences = 4;
} // namespace

SpotCheckedMetricsKernel::SpotCheckedMetricsKernel(CalcMetricsKernel& device, CalcMetricsKernel& baseline)
    : CalcMetricsKernel(Name(), device.getPlatform()), device(device), baseline(baseline) {}

void SpotCheckedMetricsKernel::startBlock(const FrameBlock& frames) {
    device.startBlock(frames);
}

void SpotCheckedMetricsKernel::compareShapes(const ShapeTask& task, const FrameBlock& frames, Workers& workers,
                                             MetricTable results) {
    device.compareShapes(task, frames, workers, results);
    checkResults(frames, results, task.numReferences, 0, [&](const FrameBlock& repeated, MetricTable expected) {
        const auto count = static_cast<int>(expected.stride);
        const std::span references(task.getReference(task.numReferences - count),
                                   std::to_address(task.references.end()));
        const ShapeTask part{task.kind, task.fitAtoms, task.atoms, count, {std::from_range, references},
                             task.d0,   task.length};
        baseline.compareShapes(part, repeated, workers, expected);
    });
}

void SpotCheckedMetricsKernel::comparePairs(const PairTask& task, const FrameBlock& frames, Workers& workers,
                                            MetricTable results) {
    device.comparePairs(task, frames, workers, results);
    // A pair of lDDT has four thresholds.
    const double pairWeight = task.kind == PairTask::Kind::Lddt ? task.scale / 4 : task.scale;
    checkResults(frames, results, 1, pairWeight, [&](const FrameBlock& repeated, MetricTable expected) {
        baseline.comparePairs(task, repeated, workers, expected);
    });
}

void SpotCheckedMetricsKernel::checkResults(const FrameBlock& frames, MetricTable results, int referenceCount,
                                            double pairWeight, const Repeat& repeat) {
    for (int frame = 0; frame < frames.count; frame++)
        if (!Eigen::ArrayXf::Map(&results.at(frame), referenceCount).allFinite())
            error = std::numeric_limits<double>::infinity();
    // Tasks 1, 2, 4, 8 and so on, which keeps the cost logarithmic.
    if (!std::has_single_bit(++taskCount))
        return;
    const int rowCount = std::min(frames.count, MaxRepeatedFrames), firstRow = frames.count - rowCount;
    const int columnCount = std::min(referenceCount, MaxRepeatedReferences), firstColumn = referenceCount - columnCount;
    const FrameBlock repeated{frames.getFrame(firstRow).data(), frames.first + firstRow, rowCount, frames.numAtoms};
    std::vector<float> values(static_cast<size_t>(rowCount) * columnCount);
    const MetricTable expected{values.data(), static_cast<size_t>(columnCount)};
    baseline.startBlock(repeated);
    repeat(repeated, expected);

    for (int row = 0; row < rowCount; row++) {
        for (int column = 0; column < columnCount; column++) {
            const double value = expected.at(row, column);
            const double difference = std::abs(results.at(firstRow + row, firstColumn + column) - value);
            if (difference > MetricTolerance && std::abs(difference - pairWeight) < MetricTolerance)
                pairWeight = 0;
            else
                error = std::max(error, difference / std::max(1.0, std::abs(value)));
        }
    }
}

} // namespace BioEmuPlugin
