#pragma once

#include "KernelSources.h"
#include <memory>
#include <openmm/common/ComputeContext.h>
#include <span>

namespace BioEmuPlugin {

using DeviceArray = std::unique_ptr<OpenMM::ArrayInterface>;

struct DeviceLimits {
    double freeBytes, largestBuffer;
    int localBytes;
    /** Whether products can take and give float16, and still sum in float32. */
    bool hasHalfProducts;
};

/** output = input * transpose(weights), all by rows, and all in float16 or all in float32. */
struct Multiplication {
    OpenMM::ArrayInterface &input, &weights, &output;
    int rows, inputs, outputs;
    bool isHalf;
};

/** One device of an OpenMM Context. A platform adds what the common compute interface lacks. */
class ComputeDevice {
public:
    explicit ComputeDevice(OpenMM::ComputeContext& context) : context(context) {}
    virtual ~ComputeDevice() = default;
    ComputeDevice(const ComputeDevice&) = delete;
    ComputeDevice& operator=(const ComputeDevice&) = delete;
    OpenMM::ComputeContext& getContext() const { return context; }

    // For all of these, the caller has selected the context.
    virtual std::string getName() const = 0;
    virtual std::string getDriverVersion() const = 0;
    virtual DeviceLimits getLimits() const = 0;
    virtual void multiply(const Multiplication& task) = 0;
    /** Have the device start on the work that is queued, if it would otherwise wait. */
    virtual void submit() {}

    OpenMM::ComputeProgram compile(const KernelSource& source) const {
        return context.compileProgram(source.text, source.defines);
    }

    DeviceArray allocate(size_t count, int elementSize, const std::string& name) const {
        DeviceArray array(context.createArray());
        array->initialize(context, count, elementSize, name);
        return array;
    }

    /** Give an array exactly this size, and lose its contents if it had another. */
    void resize(DeviceArray& array, size_t count, int elementSize, const std::string& name) const {
        if (array && array->getSize() == count)
            return;
        array.reset();
        array = allocate(count, elementSize, name);
    }

    template <class Range> void upload(DeviceArray& array, const Range& values, const std::string& name) const {
        resize(array, values.size(), sizeof(values[0]), name);
        array->upload(values.data());
    }

    template <class Range> DeviceArray upload(const Range& values, const std::string& name) const {
        DeviceArray array;
        upload(array, values, name);
        return array;
    }

private:
    OpenMM::ComputeContext& context;
};

} // namespace BioEmuPlugin
