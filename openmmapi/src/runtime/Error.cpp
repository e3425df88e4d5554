#include "runtime/Error.h"
#include <openmm/OpenMMException.h>

namespace BioEmuPlugin {

std::string formatArguments(std::string_view pattern, std::format_args arguments) {
    return std::vformat(pattern, arguments);
}

void throwError(const std::string& message) {
    throw OpenMM::OpenMMException(message);
}

} // namespace BioEmuPlugin
