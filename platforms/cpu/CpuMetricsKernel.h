#pragma once

#include "analysis/MetricsKernel.h"

namespace BioEmuPlugin {

/** The metrics with a frame in each vector lane. */
class CpuMetricsKernel : public CalcMetricsKernel {
public:
    using CalcMetricsKernel::CalcMetricsKernel;
    void compareShapes(const ShapeTask& task, const FrameBlock& frames, Workers& workers, MetricTable results) override;
    void comparePairs(const PairTask& task, const FrameBlock& frames, Workers& workers, MetricTable results) override;
};

} // namespace BioEmuPlugin
