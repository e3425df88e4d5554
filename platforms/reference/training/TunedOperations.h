#pragma once

#include "ScoreNetwork.h"

namespace BioEmuPlugin {

/** Operations that are differentiated in less time and memory than the plain ones. */
NetworkOperations getTunedOperations(at::Device device);

} // namespace BioEmuPlugin
