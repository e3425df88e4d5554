// Compiles the kernels as OpenMM's CUDA platform would. It needs no GPU.

#include "KernelSources.h"
#include <array>
#include <gtest/gtest.h>
#include <nvrtc.h>
#include <regex>

namespace OpenMM {
/** Exported by the platform, which installs no header for it. */
class CudaKernelSources {
public:
    static const std::string common, vectorOps;
};
} // namespace OpenMM

namespace BioEmuPlugin {

namespace {

void expectNoSpills(const KernelSource& source, const std::string& architecture) {
    std::string text = "typedef float real;\n#define SQRT sqrtf\n" + OpenMM::CudaKernelSources::common;
    for (const auto& [name, value] : source.defines)
        text.append("\n#define ").append(name).append(" ").append(value);
    text += "\n" + OpenMM::CudaKernelSources::vectorOps + source.text;
    const std::string target = "-arch=" + architecture;
    const std::array options = {target.c_str(), "--use_fast_math", "--ptxas-options=-v", "--no-cache"};
    nvrtcProgram program = nullptr;
    ASSERT_EQ(nvrtcCreateProgram(&program, text.c_str(), "kernels", 0, nullptr, nullptr), NVRTC_SUCCESS);
    const nvrtcResult result = nvrtcCompileProgram(program, options.size(), options.data());
    size_t size = 0;
    nvrtcGetProgramLogSize(program, &size);
    std::string log(size, 0);
    nvrtcGetProgramLog(program, log.data());
    nvrtcDestroyProgram(&program);
    ASSERT_EQ(result, NVRTC_SUCCESS) << log;

    const auto count = [](const std::string& where, const char* pattern) {
        const std::regex expression(pattern);
        return std::distance(std::sregex_iterator(where.begin(), where.end(), expression), {});
    };
    EXPECT_EQ(count(log, R"(\b0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads)"),
              count(source.text, "KERNEL void"))
        << log;
}

class Kernels : public testing::TestWithParam<std::string> {};

TEST_P(Kernels, OfTheNetworkStayInRegisters) {
    for (const bool fast : {true, false})
        expectNoSpills(getNetworkSource({NetworkConfig(), fast, fast, 48 * 1024}), GetParam());
}

TEST_P(Kernels, OfTheMetricsStayInRegisters) {
    expectNoSpills(getMetricsSource(), GetParam());
}

INSTANTIATE_TEST_SUITE_P(, Kernels, testing::Values("sm_75", "sm_80", "sm_90"),
                         [](const auto& info) { return info.param; });

} // namespace

} // namespace BioEmuPlugin
