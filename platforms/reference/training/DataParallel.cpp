#include "DataParallel.h"
#include "runtime/Error.h"
#include <torch/csrc/distributed/c10d/ProcessGroupGloo.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>

namespace BioEmuPlugin {

namespace {

/** Long enough for one process to embed a protein that the others do not need. */
constexpr std::chrono::hours Patience{2};

[[noreturn]] void failToReach(const std::exception& error) {
    const std::string_view text = error.what();
    fail("Lost touch with the other training processes: {}", text.substr(0, text.find('\n')));
}

} // namespace

SumOverProcesses connectProcesses(const TrainingSettings& settings) {
    if (settings.numProcesses == 1)
        return [](const at::Tensor& /*tensor*/) {};
    using c10d::ProcessGroupGloo;
    c10::intrusive_ptr<ProcessGroupGloo> group;
    try {
        c10d::TCPStoreOptions meeting;
        meeting.port = settings.port;
        meeting.isServer = settings.rank == 0;
        meeting.numWorkers = settings.numProcesses;
        meeting.timeout = Patience;
        meeting.useLibUV = false;
        const auto options = ProcessGroupGloo::Options::create(Patience);
        const char* const interface = std::getenv("GLOO_SOCKET_IFNAME");
        options->devices.push_back(interface != nullptr ? ProcessGroupGloo::createDeviceForInterface(interface)
                                                        : ProcessGroupGloo::createDefaultDevice());
        group = c10::make_intrusive<ProcessGroupGloo>(c10::make_intrusive<c10d::TCPStore>(settings.host, meeting),
                                                      settings.rank, settings.numProcesses, options);
    } catch (const std::exception& error) {
        failToReach(error);
    }
    return [group](const at::Tensor& tensor) {
        std::vector<at::Tensor> tensors = {tensor.cpu()};
        try {
            group->allreduce(tensors)->wait();
        } catch (const std::exception& error) {
            failToReach(error);
        }
        tensor.copy_(tensors[0]);
    };
}

} // namespace BioEmuPlugin
