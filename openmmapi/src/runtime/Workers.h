#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <sys/types.h>

namespace OpenMM {
class ThreadPool;
}

namespace BioEmuPlugin {

/** Whether this thread's InterruptScope threw an exception, which must then not be taken for a failure of the work. */
bool isInterrupt(const std::exception_ptr& exception);

/** The plugin's one way of running work in parallel. The calling thread is worker 0. */
class Workers {
public:
    explicit Workers(int count);
    ~Workers();
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    int getCount() const { return count; }
    /**
     * Call task(index, worker) for each index, starting them in order. The first exception cancels the tasks that have
     * not started and those that poll, and is rethrown. Between tasks the caller polls its InterruptScope. Calls must
     * not nest.
     */
    void parallelFor(int numTasks, const std::function<void(int, int)>& task);

private:
    int count;
    pid_t process;
    std::unique_ptr<OpenMM::ThreadPool> pool;
};

} // namespace BioEmuPlugin
