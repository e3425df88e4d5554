// Runs the tests of scores with the float16 products that only the CUDA platform has, on an OpenCL device. The host
// does each product, and rounds as cuBLAS does.

#include "ComputeKernels.h"
#include "Support.h"
#include "runtime/PlatformChoice.h"
#include <Eigen/Core>
#include <openmm/opencl/OpenCLContext.h>

namespace BioEmuPlugin {

namespace {

template <class Number> void multiplyOnHost(const Multiplication& task) {
    using Matrix = Eigen::MatrixX<Number>;
    const auto download = [&](OpenMM::ArrayInterface& array, int count) -> Eigen::MatrixXf {
        std::vector<Number> values(array.getSize());
        array.download(values.data());
        return Matrix::Map(values.data(), task.inputs, count).template cast<float>();
    };
    const Matrix output =
        (download(task.weights, task.outputs).transpose() * download(task.input, task.rows)).template cast<Number>();
    task.output.uploadSubArray(output.data(), 0, static_cast<int>(output.size()));
}

class HalfDevice : public ComputeDevice {
public:
    using ComputeDevice::ComputeDevice;
    std::string getName() const override { return "A stand-in"; }
    std::string getDriverVersion() const override { return ""; }
    DeviceLimits getLimits() const override { return {4e9, 1e9, 32 * 1024, true}; }
    void multiply(const Multiplication& task) override {
        (task.isHalf ? multiplyOnHost<Eigen::half> : multiplyOnHost<float>)(task);
    }
};

struct Registration : testing::Environment {
    void SetUp() override {
        loadPlatform("OpenCL");
        registerComputeKernels("OpenCL", listDevices<OpenMM::OpenCLPlatform, HalfDevice>);
    }
};

[[maybe_unused]] const testing::Environment* const registration = testing::AddGlobalTestEnvironment(new Registration);

TEST(FragileWeights, FallBackToFloat32) {
    for (const auto& [model, problem] : {std::pair{"overflow", "is not finite"}, {"cancellation", "differs from"}}) {
        const Generator generator(getSeededModel(model), Embedding::loadDemo(Chignolin), "OpenCL");
        EXPECT_EQ(generator.getProperties().at("Precision"), "single");
        EXPECT_TRUE(generator.getValidation().contains(problem)) << generator.getValidation();
    }
}

TEST(FragileWeights, LoseNoAttemptToARareOverflow) {
    const auto sample = [](const Model& model, const std::string& platform) {
        Generator generator(model, Embedding::loadDemo(Chignolin), platform);
        EXPECT_EQ(generator.getProperties().at("Precision"), "fast");
        generator.setSampler("multistep");
        return generator.sample(12, 3);
    };
    const Ensemble samples = sample(getSeededModel("rare-overflow"), "OpenCL");
    EXPECT_TRUE(samples.getProvenance().contains("isForOverflow"));
    const Ensemble expected = sample(Model("demo"), "CPU");
    EXPECT_EQ(samples.getSourceIndices(), expected.getSourceIndices());
    EXPECT_LT(getRelativeError(samples.getPositions(), expected.getPositions()), 0.02);
}

} // namespace

} // namespace BioEmuPlugin
