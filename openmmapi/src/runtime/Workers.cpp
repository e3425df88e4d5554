#include "runtime/Workers.h"
#include "bioemu/Runtime.h"
#include <atomic>
#include <chrono>
#include <openmm/internal/ThreadPool.h>
#include <unistd.h>
#include <utility>

namespace BioEmuPlugin {

namespace {
thread_local InterruptScope* currentScope = nullptr;
thread_local std::chrono::steady_clock::time_point nextPoll;
thread_local std::exception_ptr lastInterrupt;
} // namespace

bool isInterrupt(const std::exception_ptr& exception) {
    return exception == lastInterrupt;
}

InterruptScope::InterruptScope(std::function<void()> check)
    : check(std::move(check)), outer(std::exchange(currentScope, this)) {}

InterruptScope::~InterruptScope() {
    currentScope = outer;
}

void InterruptScope::poll() {
    const auto now = std::chrono::steady_clock::now();
    if (currentScope == nullptr || now < nextPoll)
        return;
    nextPoll = now + std::chrono::milliseconds(50);
    try {
        currentScope->check();
    } catch (...) {
        lastInterrupt = std::current_exception();
        throw;
    }
}

Workers::Workers(int count) : count(count), process(getpid()) {}

Workers::~Workers() {
    if (process != getpid())
        std::ignore = pool.release();
}

void Workers::parallelFor(int numTasks, const std::function<void(int, int)>& task) {
    std::atomic<int> next = 0;
    std::atomic_flag failed;
    std::exception_ptr failure;
    const auto work = [&](int worker) {
        try {
            for (int index = next++; index < numTasks; index = next++) {
                if (worker == 0)
                    InterruptScope::poll();
                task(index, worker);
            }
        } catch (...) {
            next = numTasks;
            if (!failed.test_and_set())
                failure = std::current_exception();
        }
    };
    if (count == 1 || numTasks == 1) {
        work(0);
    } else {
        // fork() copies no threads, so a child can neither use nor join its parent's pool.
        if (std::exchange(process, getpid()) != getpid())
            std::ignore = pool.release();
        if (!pool)
            pool = std::make_unique<OpenMM::ThreadPool>(count - 1);
        pool->execute([&](OpenMM::ThreadPool&, int thread) {
            const InterruptScope scope([&] {
                if (failed.test())
                    throw std::runtime_error("Another task has failed.");
            });
            work(thread + 1);
        });
        work(0);
        pool->waitForThreads();
    }
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace BioEmuPlugin
