#pragma once

#include "bioemu/Ensemble.h"

namespace BioEmuPlugin {

/**
 * A free energy in kJ/mol with its 95% interval. If a state was never seen, the value is NaN and one end is infinite.
 * If the data support no interval, both ends are infinite.
 */
struct FreeEnergy {
    double value = 0, lower = 0, upper = 0;
    /** The difference from an independent estimate. */
    FreeEnergy minus(const FreeEnergy& other) const;
};

struct Stability {
    /** G(folded) - G(unfolded), which is negative for a stable protein. */
    FreeEnergy folding;
    /** From the mean foldedness, which is finite even when a state was never seen, as the BioEmu paper has it. */
    double paperValue = 0;
    /** In kelvin. */
    double temperature = 0;
    /** Frames with more, and with no more, than half of the native contacts. */
    int numFolded = 0, numUnfolded = 0;
    /** The number of independent frames behind the interval, given the weights, ancestors and correlation time. */
    double effectiveFrames = 0;

    /** @param contacts  each frame's "soft-contacts" Q; its foldedness is sigmoid(20 (Q - 0.5)) */
    static Stability compute(const Tensor& contacts, const Ensemble& ensemble, double temperature = 295);
};

} // namespace BioEmuPlugin
