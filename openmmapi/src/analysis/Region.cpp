#include "analysis/Region.h"
#include "runtime/Error.h"
#include <algorithm>
#include <sstream>

namespace BioEmuPlugin {

Region::Region(const std::string& text) : text(text) {
    if (text == "all")
        return;
    std::istringstream parts(text);
    for (std::string part; std::getline(parts, part, ',');) {
        const bool isOptional = part.ends_with('?');
        std::istringstream words(part.substr(0, part.size() - (isOptional ? 1 : 0)));
        int first = 0, last = 0;
        char sign = 0;
        const bool hasFirst = static_cast<bool>(words >> first), isSingle = !(words >> sign);
        if (!hasFirst || !(isSingle || (sign == '-' && words >> last && last >= first && !(words >> sign))))
            fail(R"(The region "{}" is not residue numbers and rising ranges of them, as "5-40,52" is.)", text);
        ranges.push_back({first, isSingle ? first : last, isOptional});
    }
    if (ranges.empty())
        fail("The region is empty.");
}

void Region::checkRange(const Range& range, const ChainMatch& match) const {
    const std::vector<ProteinChain::Member>& residues = match.reference.residues;
    for (const int number : {range.first, range.last})
        if (!std::ranges::contains(residues, number, &ProteinChain::Member::number))
            fail("The region {} names residue {}, which the first reference lacks. Its residues are numbered from {} "
                 "to {}.",
                 text, number, residues.front().number, residues.back().number);
    const auto isInside = [&](const std::array<int, 2>& pair) {
        return residues[pair[0]].number >= range.first && residues[pair[0]].number <= range.last;
    };
    if (std::ranges::none_of(match.pairs, isInside))
        fail("The region {} names residues {} to {}, which the ensemble lacks.", text, range.first, range.last);
}

std::vector<bool> Region::select(const ChainMatch& match) const {
    std::vector<bool> selected(match.ensemble.residues.size(), isWhole());
    for (const Range& range : ranges) {
        // A loop that this reference lacks belongs to the range too, since another reference may have it.
        int previous = -1;
        for (const auto [inReference, inEnsemble] : match.pairs) {
            const int number = match.reference.residues[inReference].number;
            const bool isInside = number >= range.first && number <= range.last;
            if (isInside)
                std::fill(selected.begin() + (previous < 0 ? inEnsemble : previous), selected.begin() + inEnsemble + 1,
                          true);
            previous = isInside ? inEnsemble : -1;
        }
    }
    if (std::ranges::count(selected, true) == 0)
        fail("The region {} has none of the matched residues, which the first reference numbers from {} to {}.", text,
             match.reference.residues[match.pairs.front()[0]].number,
             match.reference.residues[match.pairs.back()[0]].number);
    for (const Range& range : ranges)
        if (!range.isOptional)
            checkRange(range, match);
    return selected;
}

} // namespace BioEmuPlugin
