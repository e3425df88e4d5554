#pragma once

#include "analysis/MetricsKernel.h"

namespace BioEmuPlugin {

/** Each metric as it is defined, one frame at a time and in double precision. */
class ReferenceMetricsKernel : public CalcMetricsKernel {
public:
    using CalcMetricsKernel::CalcMetricsKernel;
    void compareShapes(const ShapeTask& task, const FrameBlock& frames, Workers& workers, MetricTable results) override;
    void comparePairs(const PairTask& task, const FrameBlock& frames, Workers& workers, MetricTable results) override;
};

} // namespace BioEmuPlugin
