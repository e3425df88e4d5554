#include "runtime/KernelHost.h"
#include "bioemu/Runtime.h"
#include "network/ScoreKernel.h"
#include "runtime/Error.h"
#include "runtime/PlatformChoice.h"
#include <algorithm>
#include <charconv>
#include <fstream>
#include <mutex>
#include <openmm/Context.h>
#include <openmm/Integrator.h>
#include <openmm/KernelFactory.h>
#include <openmm/internal/ContextImpl.h>

namespace BioEmuPlugin {

namespace {

// The rest is left to the user's own work, such as MD on the same GPU.
constexpr double ShareOfMemory = 0.6, MostHostMemory = 12 * Gigabyte;

// The CPU platform keeps its Contexts in a map that has no lock.
std::mutex contextMutex;

template <class Number> Number parsePositive(const std::string& name, const std::string& text, Number most) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !(value > 0 && value <= most))
        fail("{} must be a {} above 0 and at most {}, not \"{}\".", name,
             std::is_integral_v<Number> ? "whole number" : "number", most, text);
    return value;
}

/** Returns the options, and leaves in `properties` what is for the platform. */
KernelOptions takeOptions(const OpenMM::Platform& platform, KernelHost::Properties& properties) {
    std::vector<std::string> known = platform.getPropertyNames();
    const bool hasThreads = std::ranges::count(known, "Threads") > 0;
    for (const char* name : {"Precision", "MemoryBudget", "BatchSize", "Threads"})
        if (std::ranges::count(known, name) == 0)
            known.emplace_back(name);
    for (const auto& [name, value] : properties)
        if (std::ranges::count(known, name) == 0)
            fail("There is no property \"{}\" on the {} platform; the choices are {}.", name, platform.getName(),
                 join(known));

    KernelOptions options;
    properties.erase("Precision"); // It decides the candidates.
    if (const auto entry = properties.extract("MemoryBudget"))
        options.memoryBudget = Gigabyte * parsePositive(entry.key(), entry.mapped(), 10000.0);
    if (const auto entry = properties.extract("BatchSize"))
        options.batchSize = parsePositive(entry.key(), entry.mapped(), 100000);
    const auto entry = properties.extract("Threads");
    options.threads = entry ? parsePositive(entry.key(), entry.mapped(), MaxThreads) : getDefaultThreads();
    if (hasThreads)
        properties["Threads"] = std::to_string(options.threads);
    return options;
}

} // namespace

int getDefaultThreads() {
    const char* const limit = std::getenv("OPENMM_CPU_THREADS");
    return std::min(getAvailableCores(), limit == nullptr || *limit == 0
                                             ? MaxThreads
                                             : parsePositive("OPENMM_CPU_THREADS", limit, MaxThreads));
}

bool isFastPrecision(const std::string& name) {
    if (name != "fast" && name != "single" && name != "mixed" && name != "double")
        fail(R"(The precision must be "fast" or "single", not "{}".)", name);
    return name == "fast";
}

bool isFastPrecision(const KernelHost::Properties& properties) {
    return !properties.contains("Precision") || isFastPrecision(properties.at("Precision"));
}

void checkPlatform(const std::string& name, const KernelHost::Properties& properties) {
    selectCandidate("", 0, KernelHost::listCandidates(name, properties), [&](const Candidate& candidate) {
        const bool isUsable = KernelHost::create(CalcScoreKernel::Name(), candidate, properties) != nullptr;
        return isUsable ? std::optional(Trial{candidate.platform}) : std::nullopt;
    });
}

std::string identifyCpu() {
    std::ifstream file("/proc/cpuinfo");
    std::string identity;
    for (std::string line; std::getline(file, line) && !line.empty();)
        if (line.starts_with("model") || line.starts_with("cpu family") || line.starts_with("CPU part"))
            identity += line;
    return identity;
}

void registerKernel(const std::string& platformName, const std::string& kernelName,
                    std::function<OpenMM::KernelImpl*(OpenMM::ContextImpl&)> create) {
    struct Factory : OpenMM::KernelFactory {
        OpenMM::KernelImpl* createKernelImpl(std::string /*name*/, const OpenMM::Platform& /*platform*/,
                                             OpenMM::ContextImpl& context) const override {
            return create(context);
        }
        std::function<OpenMM::KernelImpl*(OpenMM::ContextImpl&)> create;
    };
    auto* const factory = new Factory;
    factory->create = std::move(create);
    // By name, since a cast would also match the CPU platform for Reference, from which it derives.
    OpenMM::Platform::getPlatform(platformName).registerKernelFactory(kernelName, factory);
}

class KernelHost::IdleIntegrator : public OpenMM::Integrator {
public:
    explicit IdleIntegrator(std::string kernelName) : kernelName(std::move(kernelName)) {}
    void step(int /*steps*/) override {}
    OpenMM::KernelImpl& getKernel() { return kernel.getImpl(); }

protected:
    void initialize(OpenMM::ContextImpl& impl) override { kernel = impl.getPlatform().createKernel(kernelName, impl); }
    void cleanup() override { kernel = OpenMM::Kernel(); }
    std::vector<std::string> getKernelNames() override { return {kernelName}; }
    double computeKineticEnergy() override { return 0; }

private:
    std::string kernelName;
    OpenMM::Kernel kernel;
};

std::vector<Candidate> KernelHost::listCandidates(const std::string& platformName, const Properties& properties) {
    const bool isRequested = !platformName.empty();
    return BioEmuPlugin::listCandidates(isRequested ? std::vector{platformName} : listDefaultPlatforms(),
                                        isFastPrecision(properties), isRequested);
}

std::unique_ptr<KernelHost> KernelHost::create(const std::string& kernelName, const Candidate& candidate,
                                               const Properties& properties) {
    if (!candidate.isRequested && isEmulated(candidate.platform))
        return nullptr;
    std::unique_ptr<KernelHost> host(new KernelHost);
    host->open(kernelName, candidate, properties);
    if (!candidate.isRequested && host->getDeviceKernel() != nullptr && host->getDeviceKernel()->isOnCpu())
        return nullptr;
    return host;
}

void KernelHost::open(const std::string& kernelName, const Candidate& candidate, Properties properties) {
    OpenMM::Platform& platform = loadPlatform(candidate.platform);
    options = takeOptions(platform, properties);
    options.fast = candidate.isFast;
    system.addParticle(1);
    integrator = std::make_unique<IdleIntegrator>(kernelName);
    const std::scoped_lock lock(contextMutex);
    context = std::make_unique<OpenMM::Context>(system, *integrator, platform, properties);
    if (options.memoryBudget == 0)
        options.memoryBudget =
            getDeviceKernel() != nullptr
                ? ShareOfMemory * getDeviceKernel()->getFreeMemory()
                : std::min(MostHostMemory, ShareOfMemory * static_cast<double>(getAvailableMemory()));
}

KernelHost::~KernelHost() {
    if (isForked()) { // Freeing the device's memory would fail, and abort the process.
        std::ignore = context.release();
        std::ignore = integrator.release();
    }
    const std::scoped_lock lock(contextMutex);
    context.reset();
}

const DeviceKernel* KernelHost::getDeviceKernel() const {
    return dynamic_cast<const DeviceKernel*>(&integrator->getKernel());
}

std::string KernelHost::identifyDevices() const {
    return getDeviceKernel() != nullptr ? getDeviceKernel()->identifyDevices() : identifyCpu();
}

bool KernelHost::isForked() const {
    return process != getpid() && getDeviceKernel() != nullptr;
}

OpenMM::KernelImpl& KernelHost::getKernel() const {
    if (isForked())
        fail("A GPU cannot be used after fork(), so start processes with \"spawn\", or use the CPU platform.");
    return integrator->getKernel();
}

OpenMM::Platform& KernelHost::getPlatform() const {
    return context->getPlatform();
}

KernelHost::Properties KernelHost::getProperties() const {
    Properties properties = {{"Precision", options.fast ? "fast" : "single"},
                             {"MemoryBudget", formatText("{:.3g}", options.memoryBudget / Gigabyte)},
                             {"Threads", std::to_string(options.threads)}};
    const std::scoped_lock lock(contextMutex);
    for (const std::string& name : getPlatform().getPropertyNames())
        properties.try_emplace(name, getPlatform().getPropertyValue(*context, name));
    return properties;
}

} // namespace BioEmuPlugin
