#include "NetworkProgram.h"

namespace BioEmuPlugin {

NetworkProgram::NetworkProgram(ComputeDevice& device, const NetworkShape& shape)
    : device(device), shape(shape), program(device.compile(getNetworkSource(shape))),
      convertOperands(program, "convertOperands"), updateState(program, "updateState"), activate(program, "activate"),
      collectScores(program, "collectScores"), finishFeatures(program, "finishFeatures"),
      gateFeatures(program, "gateFeatures"), packPairTerms(program, "packPairTerms"),
      attend(program, "attend", AttentionGroupSize) {}

DeviceArray NetworkProgram::allocateOperands(size_t count, const std::string& name) const {
    return device.allocate(count, shape.getOperandSize(), name);
}

DeviceArray NetworkProgram::uploadOperands(std::span<const float> values, const std::string& name) {
    DeviceArray floats = device.upload(values, name);
    if (!shape.hasHalfOperands)
        return floats;
    DeviceArray halves = allocateOperands(values.size(), name);
    const int numOctets = static_cast<int>(values.size() / 8);
    convertOperands(numOctets, *floats, *halves, numOctets);
    return halves;
}

DeviceLinear NetworkProgram::upload(const Linear& linear) {
    return {linear.outputs, linear.inputs, uploadOperands(linear.weights, "weights"),
            device.upload(linear.bias, "bias")};
}

DeviceGate NetworkProgram::upload(const GateTables& gate) const {
    return gate.scale.empty()
               ? DeviceGate()
               : DeviceGate{device.upload(gate.scale, "gateScale"), device.upload(gate.shift, "gateShift")};
}

void NetworkProgram::multiply(const DeviceLinear& linear, const DeviceArray& input, int rows,
                              const DeviceArray& output) const {
    device.multiply({*input, *linear.weights, *output, rows, linear.inputs, linear.outputs, shape.hasHalfOperands});
}

} // namespace BioEmuPlugin
