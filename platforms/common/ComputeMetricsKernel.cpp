#include "ComputeKernels.h"
#include "Launcher.h"
#include "analysis/MetricsKernel.h"
#include "bioemu/Runtime.h"
#include <openmm/common/ContextSelector.h>
#include <utility>

using OpenMM::ContextSelector;

namespace BioEmuPlugin {

namespace {

// Of one launch. They bound its memory and its time.
constexpr int MostResults = 1 << 22, MostReferenceAtoms = 1 << 22;

/** Only the first device works, since reading the frames takes longer than measuring them. */
class ComputeMetricsKernel : public CalcMetricsKernel, public ComputeKernelBase {
public:
    ComputeMetricsKernel(const OpenMM::Platform& platform, Devices devices)
        : CalcMetricsKernel(Name(), platform), ComputeKernelBase(std::move(devices)), device(*getDevices()[0]),
          program(device.compile(getMetricsSource())), gatherShapes(program, "gatherShapes"),
          measureShapes(program, "compareShapes"), measurePairs(program, "comparePairs") {}

    void startBlock(const FrameBlock& frames) override {
        const ContextSelector selector(device.getContext());
        device.upload(positions, std::span(frames.data, size_t{3} * frames.count * frames.numAtoms), "positions");
    }

    void compareShapes(const ShapeTask& task, const FrameBlock& frames, Workers& /*workers*/,
                       MetricTable results) override {
        const ContextSelector selector(device.getContext());
        std::vector<int> chosen = task.fitAtoms;
        chosen.insert(chosen.end(), task.atoms.begin(), task.atoms.end());
        const int numFitted = static_cast<int>(task.fitAtoms.size()), numAtoms = static_cast<int>(chosen.size());
        device.upload(atoms, chosen, "atoms");
        device.resize(shapes, chosen.size() * frames.count, sizeof(OpenMM::mm_float4), "shapes");
        gatherShapes(frames.count, *positions, frames.count, frames.numAtoms, *atoms, numFitted, numAtoms, *shapes);

        const int most = std::max(1, std::min(MostResults / frames.count, MostReferenceAtoms / numAtoms));
        for (int first = 0; first < task.numReferences; first += most) {
            InterruptScope::poll();
            const int count = std::min(most, task.numReferences - first);
            device.upload(references, std::span(task.getReference(first), 3 * chosen.size() * count), "references");
            device.resize(values, size_t{1} * frames.count * count, sizeof(float), "values");
            measureShapes(int64_t{frames.count} * count, *shapes, frames.count, *references, count, numFitted,
                          task.kind == ShapeTask::Kind::Rmsd ? 0 : numFitted, numAtoms,
                          int{task.kind == ShapeTask::Kind::MeanDistance}, *values);
            values->download(downloaded);
            for (size_t frame = 0; std::cmp_less(frame, frames.count); frame++)
                std::copy_n(&downloaded[frame * count], count, &results.at(frame, first));
        }
    }

    void comparePairs(const PairTask& task, const FrameBlock& frames, Workers& /*workers*/,
                      MetricTable results) override {
        InterruptScope::poll();
        const ContextSelector selector(device.getContext());
        // Each reference has a list of its own size, and allocating takes longer than measuring.
        if (!pairs || pairs->getSize() < task.pairs.size())
            device.resize(pairs, task.pairs.size(), sizeof(PairTask::Pair), "pairs");
        const int numPairs = static_cast<int>(task.pairs.size());
        pairs->uploadSubArray(task.pairs.data(), 0, numPairs);
        device.resize(values, frames.count, sizeof(float), "values");
        measurePairs(int64_t{frames.count} * GroupSize, *positions, frames.count, frames.numAtoms, *pairs, numPairs,
                     static_cast<int>(task.kind), *values);
        values->download(downloaded);
        for (int frame = 0; frame < frames.count; frame++)
            results.at(frame) = static_cast<float>(task.scale * downloaded[frame]);
    }

private:
    ComputeDevice& device;
    OpenMM::ComputeProgram program;
    Launcher gatherShapes, measureShapes, measurePairs;
    DeviceArray positions, atoms, shapes, references, pairs, values;
    std::vector<float> downloaded;
};

} // namespace

OpenMM::KernelImpl* createMetricsKernel(const OpenMM::Platform& platform, Devices devices) {
    const ContextSelector selector(devices[0]->getContext());
    return new ComputeMetricsKernel(platform, std::move(devices));
}

} // namespace BioEmuPlugin
