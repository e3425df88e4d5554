#pragma once

#include "bioemu/Ensemble.h"

namespace BioEmuPlugin {

/** The values of Dependence::kinds. */
inline const std::string IndependentKind = "independent", AncestorsKind = "ancestors", RunKind = "run";

/** Append an origin with a new unique ID, and one frame of it for each index. */
void appendOrigin(Dependence& dependence, const std::string& kind, double timeStep, const std::vector<int>& indices);

/** Fail unless the lists are consistent with each other and with `numFrames`. */
void checkDependence(const Dependence& dependence, int numFrames);

/** As the accessors of Ensemble with the same names describe them. */
struct RunLayout {
    std::vector<int> runStarts, stepIndices;
    std::vector<double> timeSteps;
};

/** It is empty if there is no MD, or if runs cannot describe the dependence, as for shuffled frames. */
RunLayout findRuns(const Dependence& dependence);

/** A label for each frame, such that frames with different labels are independent. Empty if `runs` say as much. */
std::vector<int> findAncestors(const Dependence& dependence, const RunLayout& runs);

} // namespace BioEmuPlugin
