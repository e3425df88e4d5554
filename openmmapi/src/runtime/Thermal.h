#pragma once

#include "runtime/Error.h"
#include <cmath>

namespace BioEmuPlugin {

/** kT in kJ/mol. A temperature that is not positive is an error. */
inline double getThermalEnergy(double temperature) {
    constexpr double gasConstant = 0.00831446261815324;
    if (!(temperature > 0 && std::isfinite(temperature)))
        fail("The temperature must be above 0 K, not {}.", temperature);
    return gasConstant * temperature;
}

} // namespace BioEmuPlugin
