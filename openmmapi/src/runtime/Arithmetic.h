#pragma once

namespace BioEmuPlugin {

constexpr int divideUp(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

constexpr int roundUp(int value, int multiple) {
    return divideUp(value, multiple) * multiple;
}

} // namespace BioEmuPlugin
