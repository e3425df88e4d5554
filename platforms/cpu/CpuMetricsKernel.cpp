#include "CpuMetricsKernel.h"
#include "product/PackedMatrix.h"
#include "runtime/Arithmetic.h"
#include "vectors/VectorKernels.h"

namespace BioEmuPlugin {

namespace {

const VectorKernels& getVectors() {
    static const VectorKernels& vectors = VectorKernels::choose(getProductHardware().vectorBits);
    return vectors;
}

/**
 * Call measure(columns, reference, values) for each vector of frames and each reference.
 *
 * @param prepare  may rearrange the columns first, into room for `extraAtoms` more
 */
template <class Prepare, class Measure>
void forEachVector(const FrameBlock& frames, Workers& workers, int numReferences, int referencesPerTask,
                   size_t extraAtoms, MetricTable results, const Prepare& prepare, const Measure& measure) {
    const int lanes = getVectors().getLanes(), numGroups = divideUp(numReferences, referencesPerTask);
    const size_t width = 3L * frames.numAtoms;
    std::vector<PageBuffer> scratches(workers.getCount());
    for (PageBuffer& scratch : scratches)
        scratch = PageBuffer(sizeof(float) * lanes * (width + 3 * extraAtoms + 1));
    workers.parallelFor(divideUp(frames.count, lanes) * numGroups, [&](int task, int worker) {
        const int first = task / numGroups * lanes, count = std::min(lanes, frames.count - first);
        const Rows columns{scratches[worker].get<float>(), static_cast<size_t>(lanes)};
        getVectors().transposeRows({const_cast<float*>(frames.getFrame(first).data()), width}, count, width, columns);
        for (size_t row = 0; row < width && count < lanes; row++)
            std::fill(columns[row] + count, columns[row] + lanes, *columns[row]);
        const float* const prepared = prepare(columns[0], columns[width]);
        std::array<float, WidthMultiple> values{};
        const int firstReference = task % numGroups * referencesPerTask;
        for (int index = firstReference; index < std::min(numReferences, firstReference + referencesPerTask); index++) {
            measure(prepared, index, values.data());
            for (int lane = 0; lane < count; lane++)
                results.at(first + lane, index) = values.at(lane);
        }
    });
}

} // namespace

void CpuMetricsKernel::compareShapes(const ShapeTask& task, const FrameBlock& frames, Workers& workers,
                                     MetricTable results) {
    std::vector<float> squares(task.numReferences);
    for (int index = 0; index < task.numReferences; index++)
        squares[index] = static_cast<float>(
            Eigen::Map<const Eigen::VectorXf>(task.getReference(index), 3 * std::ssize(task.fitAtoms))
                .cast<double>()
                .squaredNorm());
    forEachVector(
        frames, workers, task.numReferences, task.kind == ShapeTask::Kind::TmScore ? 1 : 256,
        task.fitAtoms.size() + task.atoms.size(), results,
        [&](const float* columns, float* room) {
            getVectors().gatherShape(task, columns, room);
            return room;
        },
        [&](const float* shape, int index, float* values) {
            getVectors().compareShape(task, shape, index, squares[index], values);
        });
}

void CpuMetricsKernel::comparePairs(const PairTask& task, const FrameBlock& frames, Workers& workers,
                                    MetricTable results) {
    forEachVector(
        frames, workers, 1, 1, 0, results, [](const float* columns, float* /*room*/) { return columns; },
        [&](const float* columns, int /*index*/, float* values) { getVectors().comparePairs(task, columns, values); });
}

} // namespace BioEmuPlugin
