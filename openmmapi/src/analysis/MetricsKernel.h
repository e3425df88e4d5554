#pragma once

#include "analysis/FrameBlocks.h"
#include "analysis/MetricTasks.h"
#include "runtime/Workers.h"
#include <openmm/KernelImpl.h>

namespace BioEmuPlugin {

/** Part of a table with a row for each frame of a block, and a column for each reference. */
struct MetricTable {
    float* data;
    size_t stride;
    float& at(size_t frame, size_t reference = 0) const { return data[frame * stride + reference]; }
};

/** Measures frames against references. */
class CalcMetricsKernel : public OpenMM::KernelImpl {
public:
    static std::string Name() { return "CalcBioEmuMetrics"; }
    using KernelImpl::KernelImpl;
    /** The calls that follow measure these frames. */
    virtual void startBlock(const FrameBlock& /*frames*/) {}
    /** A kernel on a device is given no TM-score. */
    virtual void compareShapes(const ShapeTask& task, const FrameBlock& frames, Workers& workers,
                               MetricTable results) = 0;
    virtual void comparePairs(const PairTask& task, const FrameBlock& frames, Workers& workers,
                              MetricTable results) = 0;
};

} // namespace BioEmuPlugin
