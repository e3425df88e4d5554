#pragma once

#include "KernelSources.h"
#include <algorithm>
#include <openmm/common/ComputeProgram.h>

namespace BioEmuPlugin {

/** Calls a kernel as if it were a function. */
class Launcher {
public:
    Launcher(const OpenMM::ComputeProgram& program, const std::string& name, int groupSize = GroupSize)
        : kernel(program->createKernel(name)), groupSize(groupSize) {}

    /** OpenMM may start fewer threads than are asked for, so each kernel strides over its work. */
    template <class... Arguments> void operator()(int64_t threads, Arguments&&... arguments) {
        for (; numArguments < sizeof...(arguments); numArguments++)
            kernel->addArg();
        int index = 0;
        (kernel->setArg(index++, std::forward<Arguments>(arguments)), ...);
        kernel->execute(static_cast<int>(std::min<int64_t>(threads, 1 << 30)), groupSize);
    }

private:
    OpenMM::ComputeKernel kernel;
    int groupSize;
    size_t numArguments = 0;
};

} // namespace BioEmuPlugin
