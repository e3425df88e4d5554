// Each parser gets every input, and has to give a result or an OpenMMException.

#include "bioemu/Alignment.h"
#include "bioemu/Sequence.h"
#include "encoder/ParameterFile.h"
#include "io/Checkpoint.h"
#include <openmm/OpenMMException.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace BioEmuPlugin;

namespace {

template <class Action> bool succeeds(const Action& action) {
    try {
        action();
        return true;
    } catch (const OpenMM::OpenMMException&) {
        return false;
    }
}

void checkAlignment(const std::string& path) {
    std::string text, hash;
    const bool isRead = succeeds([&] {
        const Alignment alignment = Alignment::load(path);
        text = alignment.toA3m();
        hash = alignment.getHash();
    });
    if (isRead && Alignment::parse(text).getHash() != hash)
        throw std::logic_error("An alignment changed when it was written and read again.");
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    static const int file = memfd_create("input", 0);
    static const std::string path = "/proc/self/fd/" + std::to_string(file);
    if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != static_cast<ssize_t>(size))
        throw std::runtime_error("Cannot store the input.");
    succeeds([&] { parseCheckpoint({data, size}, path); });
    succeeds([&] { readNpy(path); });
    succeeds([&] { readSequence(path); });
    succeeds([&] {
        ParameterFile parameters(path);
        parameters.getHash();
        for (int block = 0; block < 2; block++)
            parameters.readNext("weights", {3}, 2);
    });
    checkAlignment(path);
    return 0;
}
