#include "FaultyPlatform.h"
#include "analysis/MetricsKernel.h"
#include "runtime/Error.h"
#include <gtest/gtest.h>
#include <openmm/reference/ReferencePlatform.h>

namespace BioEmuPlugin {

namespace {

const std::string PlatformName = "Faulty";

class FaultyPlatform : public OpenMM::ReferencePlatform {
public:
    const std::string& getName() const override { return PlatformName; }
    double getSpeed() const override { return 1000; }
};

// They outlive the faulty kernels, which are destroyed while the lock on Contexts is held.
std::vector<std::unique_ptr<KernelHost>> cpuHosts;

/** A Context is being created while a kernel's constructor runs, so the CPU's kernel is created on first use. */
template <class Kernel> class FaultyKernel : public Kernel, public DeviceKernel {
public:
    FaultyKernel(const std::string& name, const OpenMM::Platform& platform) : Kernel(name, platform) {
        if (!faults.initializationError.empty())
            throwError(faults.initializationError);
    }
    bool isOnCpu() const override { return false; }
    int getDeviceCount() const override { return faults.deviceCount; }
    std::string identifyDevices() const override { return faults.driverVersion; }
    double getFreeMemory() const override { return 4 * Gigabyte; }

protected:
    Kernel& getCpuKernel() {
        if (cpuKernel == nullptr) {
            cpuHosts.push_back(KernelHost::create(Kernel::Name(), {"CPU"}, {}));
            cpuKernel = &dynamic_cast<Kernel&>(cpuHosts.back()->getKernel());
        }
        return *cpuKernel;
    }

private:
    Kernel* cpuKernel = nullptr;
};

class FaultyScoreKernel : public FaultyKernel<CalcScoreKernel> {
public:
    using FaultyKernel::FaultyKernel;

    int prepare(const Model& model, const Embedding& embedding, const KernelOptions& options) override {
        length = embedding.getNumResidues();
        isFast = options.fast;
        faults.preparedLengths.push_back(length);
        return getCpuKernel().prepare(model, embedding, {false, 1, options.memoryBudget, options.batchSize});
    }

    void evaluate(const NetworkInput& input, std::span<Score> outputs) override {
        faults.evaluationCount++;
        getCpuKernel().evaluate(input, outputs);
        for (int sample = 0; faults.corruptScores && sample * length < std::ssize(outputs); sample++)
            faults.corruptScores(input, sample, isFast, outputs.subspan(sample * length, length));
    }

    std::string describe(const KernelOptions& options) const override { return options.fast ? "16 bits" : "32 bits"; }

private:
    int length = 0;
    bool isFast = false;
};

class FaultyMetricsKernel : public FaultyKernel<CalcMetricsKernel> {
public:
    using FaultyKernel::FaultyKernel;

    void compareShapes(const ShapeTask& task, const FrameBlock& frames, Workers& workers,
                       MetricTable results) override {
        getCpuKernel().compareShapes(task, frames, workers, results);
        if (faults.corruptMetric)
            faults.corruptMetric(results.at(frames.count - 1, task.numReferences - 1));
    }

    void comparePairs(const PairTask& task, const FrameBlock& frames, Workers& workers, MetricTable results) override {
        getCpuKernel().comparePairs(task, frames, workers, results);
        if (faults.corruptMetric)
            faults.corruptMetric(results.at(frames.count - 1));
    }
};

struct Registration : testing::Environment {
    void SetUp() override {
        OpenMM::Platform::registerPlatform(new FaultyPlatform);
        registerKernel<FaultyScoreKernel>(PlatformName);
        registerKernel<FaultyMetricsKernel>(PlatformName);
    }
    void TearDown() override { cpuHosts.clear(); }
};

[[maybe_unused]] const testing::Environment* const registration = testing::AddGlobalTestEnvironment(new Registration);

} // namespace

} // namespace BioEmuPlugin
