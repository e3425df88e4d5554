#pragma once

#include "analysis/Chains.h"

namespace BioEmuPlugin {

/** Ranges of a reference's residue numbers, such as "5-40,52", or "all". A "?" after a range makes it optional. */
class Region {
public:
    explicit Region(const std::string& text = "all");
    bool isWhole() const { return ranges.empty(); }
    /**
     * For each residue of the ensemble's chain, whether it lies within a range. It is an error if none does. Unless a
     * range is optional, the reference must have both of its ends, and it must contain a matched residue.
     */
    std::vector<bool> select(const ChainMatch& match) const;

private:
    struct Range {
        int first, last;
        bool isOptional;
    };
    void checkRange(const Range& range, const ChainMatch& match) const;

    std::string text;
    std::vector<Range> ranges;
};

} // namespace BioEmuPlugin
