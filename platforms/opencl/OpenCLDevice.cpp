#include "ComputeKernels.h"
#include "runtime/Error.h"
#include "runtime/PlatformChoice.h"
#include <algorithm>
#include <mutex>
#include <openmm/opencl/OpenCLContext.h>
#include <utility>

#include <clblast.h> // After OpenMM's header, which chooses the version of OpenCL

namespace BioEmuPlugin {

namespace {

// Of one product. CLBlast makes padded copies of all three matrices, which this keeps near 100 MB.
constexpr size_t MostRows = 6144;

// Guards every call to CLBlast, whose process-wide caches are not thread-safe in version 1.5.2. A call only enqueues
// work, so devices still run concurrently.
std::mutex clblastMutex;

void check(clblast::StatusCode status) {
    if (status != clblast::StatusCode::kSuccess)
        fail("CLBlast failed with status {}.", static_cast<int>(status));
}

/** Before CLBlast 1.6.3, one of its kernels gives wrong results with the oblong tiles that some GPUs are tuned for. */
void avoidFaultyTuning(cl_device_id device) {
    std::unordered_map<std::string, size_t> tuning;
    check(clblast::RetrieveParameters(device, "Xgemm", clblast::Precision::kSingle, tuning));
    if (tuning["GEMMK"] == 1 && tuning["MWG"] != tuning["NWG"]) {
        tuning["MWG"] = tuning["NWG"] = std::max(tuning["MWG"], tuning["NWG"]);
        check(clblast::OverrideParameters(device, "Xgemm", clblast::Precision::kSingle, tuning));
    }
}

class OpenCLDevice : public ComputeDevice {
public:
    explicit OpenCLDevice(OpenMM::OpenCLContext& context) : ComputeDevice(context), context(context) {}
    OpenCLDevice(const OpenCLDevice&) = delete;
    OpenCLDevice& operator=(const OpenCLDevice&) = delete;

    // CLBlast's cached programs would keep the context alive, and with it some of the device's memory.
    // Other devices then compile theirs again, so a device that added no program leaves the cache as it is.
    ~OpenCLDevice() override {
        if (hasUsedClblast) {
            const std::scoped_lock lock(clblastMutex);
            clblast::ClearCache();
        }
    }

    std::string getName() const override { return context.getDevice().getInfo<CL_DEVICE_NAME>(); }
    std::string getDriverVersion() const override { return context.getDevice().getInfo<CL_DRIVER_VERSION>(); }

    // OpenCL does not tell how much memory is free. CLBlast's float16 products also sum in float16.
    DeviceLimits getLimits() const override {
        const cl::Device& device = context.getDevice();
        return {static_cast<double>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
                static_cast<double>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
                // NVIDIA's driver keeps a little for itself.
                static_cast<int>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()) - 64, false};
    }

    void multiply(const Multiplication& task) override {
        using enum clblast::Transpose;
        constexpr clblast::Layout layout = clblast::Layout::kRowMajor;
        const std::scoped_lock lock(clblastMutex);
        if (!std::exchange(hasUsedClblast, true))
            avoidFaultyTuning(context.getDevice()());
        const auto getData = [&](OpenMM::ArrayInterface& array) { return context.unwrap(array).getDeviceBuffer()(); };
        cl_command_queue queue = context.getQueue()();
        const size_t inputs = task.inputs, outputs = task.outputs, allRows = task.rows;
        for (size_t first = 0; first < allRows; first += MostRows) {
            const size_t rows = std::min(MostRows, allRows - first);
            size_t bytes = 0;
            check(clblast::GemmTempBufferSize<float>(layout, kNo, kYes, rows, outputs, inputs, first * inputs, inputs,
                                                     0, inputs, first * outputs, outputs, &queue, bytes));
            if (!scratch || scratch->getSize() < bytes)
                resize(scratch, std::max<size_t>(bytes, 1), 1, "productScratch");
            check(clblast::Gemm(layout, kNo, kYes, rows, outputs, inputs, 1.0F, getData(task.input), first * inputs,
                                inputs, getData(task.weights), 0, inputs, 0.0F, getData(task.output), first * outputs,
                                outputs, &queue, nullptr, getData(*scratch)));
        }
    }

    void submit() override { context.getQueue().flush(); }

private:
    OpenMM::OpenCLContext& context;
    DeviceArray scratch;
    bool hasUsedClblast = false;
};

bool hasGpu() {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    return std::ranges::any_of(platforms, [](const cl::Platform& platform) {
        cl_uint count = 0;
        clGetDeviceIDs(platform(), CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR, 0, nullptr, &count);
        return count > 0;
    });
}

} // namespace

} // namespace BioEmuPlugin

// Without this the loader would find the one in OpenMM's platform, and register that a second time.
extern "C" void registerPlatforms() {}

extern "C" void registerKernelFactories() {
    using namespace BioEmuPlugin;
    registerComputeKernels("OpenCL", listDevices<OpenMM::OpenCLPlatform, OpenCLDevice>);
    if (!hasGpu())
        markEmulated("OpenCL");
}
