#pragma once

#include "DevicePlan.h"
#include "Launcher.h"
#include "network/FusedNetwork.h"

namespace BioEmuPlugin {

struct DeviceLinear {
    int outputs = 0, inputs = 0;
    DeviceArray weights, bias;
};

/** Both are empty in a model without gates. */
struct DeviceGate {
    DeviceArray scale, shift;
};

/** The network's kernels on one device, and arrays in the number format that its products take. */
class NetworkProgram {
    ComputeDevice& device;
    NetworkShape shape;
    OpenMM::ComputeProgram program;

public:
    NetworkProgram(ComputeDevice& device, const NetworkShape& shape);
    ComputeDevice& getDevice() const { return device; }
    DeviceArray allocateOperands(size_t count, const std::string& name) const;
    DeviceArray uploadOperands(std::span<const float> values, const std::string& name);
    DeviceLinear upload(const Linear& linear);
    DeviceGate upload(const GateTables& gate) const;
    /** This leaves the bias to the kernel that reads the output. */
    void multiply(const DeviceLinear& linear, const DeviceArray& input, int rows, const DeviceArray& output) const;

    Launcher convertOperands, updateState, activate, collectScores, finishFeatures, gateFeatures, packPairTerms, attend;
};

} // namespace BioEmuPlugin
