#include "ComputeKernels.h"
#include "runtime/Error.h"
#include <cublas_v2.h>
#include <openmm/common/ContextSelector.h>
#include <openmm/cuda/CudaContext.h>

namespace BioEmuPlugin {

namespace {

void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        fail("cuBLAS failed: {}.", cublasGetStatusString(status));
}

void check(CUresult result) {
    if (result != CUDA_SUCCESS)
        fail("CUDA failed: {}.", OpenMM::CudaContext::getErrorString(result));
}

class CudaDevice : public ComputeDevice {
public:
    explicit CudaDevice(OpenMM::CudaContext& context) : ComputeDevice(context), context(context) {}
    CudaDevice(const CudaDevice&) = delete;
    CudaDevice& operator=(const CudaDevice&) = delete;

    ~CudaDevice() override {
        const OpenMM::ContextSelector selector(context);
        if (handle != nullptr)
            cublasDestroy(handle);
    }

    std::string getName() const override {
        std::array<char, 256> name{};
        check(cuDeviceGetName(name.data(), name.size(), context.getDevice()));
        return name.data();
    }

    std::string getDriverVersion() const override {
        int driver = 0, cublas = 0;
        check(cuDriverGetVersion(&driver));
        check(cublasGetVersion(nullptr, &cublas));
        return formatText("{}, cuBLAS {}", driver, cublas);
    }

    DeviceLimits getLimits() const override {
        size_t free = 0, total = 0;
        int local = 0;
        check(cuMemGetInfo(&free, &total));
        check(cuDeviceGetAttribute(&local, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, context.getDevice()));
        return {static_cast<double>(free), static_cast<double>(total), local, context.getComputeCapability() >= 7};
    }

    void multiply(const Multiplication& task) override {
        if (handle == nullptr) {
            check(cublasCreate(&handle));
            check(cublasSetStream(handle, context.getCurrentStream()));
            check(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
        }
        const auto getData = [&](OpenMM::ArrayInterface& array) {
            return std::bit_cast<void*>(context.unwrap(array).getDevicePointer());
        };
        const cudaDataType type = task.isHalf ? CUDA_R_16F : CUDA_R_32F;
        const float one = 1, zero = 0;
        // cuBLAS stores by columns, so it sees the transpose of each matrix.
        check(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, task.outputs, task.rows, task.inputs, &one,
                           getData(task.weights), type, task.inputs, getData(task.input), type, task.inputs, &zero,
                           getData(task.output), type, task.outputs, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    }

private:
    OpenMM::CudaContext& context;
    cublasHandle_t handle = nullptr;
};

} // namespace

} // namespace BioEmuPlugin

// Without this the loader would find the one in OpenMM's platform, and register that a second time.
extern "C" void registerPlatforms() {}

extern "C" void registerKernelFactories() {
    using namespace BioEmuPlugin;
    registerComputeKernels("CUDA", listDevices<OpenMM::CudaPlatform, CudaDevice>);
}
