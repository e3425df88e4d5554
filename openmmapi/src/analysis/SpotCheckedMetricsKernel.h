#pragma once

#include "analysis/MetricsKernel.h"

namespace BioEmuPlugin {

/** The largest error that a device's metric may have: absolute up to a value of 1 (nm), and relative above that. */
constexpr double MetricTolerance = 1e-3;

/** Forwards each task to a device's kernel, and repeats a small part of some tasks on the baseline's. */
class SpotCheckedMetricsKernel : public CalcMetricsKernel {
public:
    SpotCheckedMetricsKernel(CalcMetricsKernel& device, CalcMetricsKernel& baseline);
    void startBlock(const FrameBlock& frames) override;
    void compareShapes(const ShapeTask& task, const FrameBlock& frames, Workers& workers, MetricTable results) override;
    void comparePairs(const PairTask& task, const FrameBlock& frames, Workers& workers, MetricTable results) override;
    /** The largest error so far. It is infinite if any result was not finite, whether or not it was repeated. */
    double getError() const { return error; }

private:
    using Repeat = std::function<void(const FrameBlock&, MetricTable)>;
    /** @param pairWeight  one result may differ by this, since rounding can move a pair across a threshold */
    void checkResults(const FrameBlock& frames, MetricTable results, int referenceCount, double pairWeight,
                      const Repeat& repeat);

    CalcMetricsKernel &device, &baseline;
    uint64_t taskCount = 0;
    double error = 0;
};

} // namespace BioEmuPlugin
