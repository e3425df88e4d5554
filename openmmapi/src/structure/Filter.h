#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace BioEmuPlugin {

struct Backbone;

// The bioemu package's limits, in nm.
constexpr float MaxCaStep = 0.45, MaxPeptideBond = 0.2, ClashDistance = 0.1;
constexpr int ClashSeparation = 3;

enum class Filter : uint8_t { None, BioEmu, Strict };

Filter parseFilter(const std::string& name);

struct Defect {
    std::string reason;
    /** The first residue involved, from 0. */
    int residue;
    /** For a defect of the bioemu filter, the two backbone atoms whose distance is out of range. */
    std::array<int, 2> atoms = {};
    /** Whether that distance is too short, as opposed to too long. */
    bool isClash = false;
};

/**
 * Why a sample does not pass a filter, if it does not. Coordinates that are not finite pass none.
 *
 * @param margin  in nm. It tightens the bioemu filter's three limits, or loosens them if it is negative.
 */
std::optional<Defect> findDefect(const Backbone& backbone, Filter filter, float margin = 0);

} // namespace BioEmuPlugin
