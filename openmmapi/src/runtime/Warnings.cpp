#include "bioemu/Runtime.h"
#include "runtime/Error.h"
#include <atomic>
#include <mutex>
#include <print>
#include <set>

namespace BioEmuPlugin {

namespace {
std::atomic<WarningHandler> currentHandler = nullptr;
}

void setWarningHandler(WarningHandler handler) {
    currentHandler = handler;
}

void logWarning(const std::string& message) {
    if (const WarningHandler handler = currentHandler)
        handler(message);
    else
        std::println(stderr, "openmm-bioemu: {}", message);
}

void logWarningOnce(const std::string& message) {
    static std::mutex mutex;
    static std::set<std::string> logged;
    std::unique_lock lock(mutex);
    const bool isNew = logged.insert(message).second;
    lock.unlock();
    if (isNew)
        logWarning(message);
}

} // namespace BioEmuPlugin
