#include "analysis/Chains.h"
#include "bioemu/Structures.h"
#include "runtime/Error.h"
#include <algorithm>
#include <cmath>
#include <set>

namespace BioEmuPlugin {

namespace {

using Pairs = std::vector<std::array<int, 2>>;

std::string getStandardName(const Atom& atom, char code) {
    if (atom.name == "OT1" || atom.name == "OC1" || atom.name == "O1")
        return "O";
    if (code == 'I' && atom.name == "CD")
        return "CD1";
    return code == 'M' && atom.name == "SE" ? "SD" : atom.name;
}

/** Global alignment with affine gaps (Gotoh, J. Mol. Biol. 162, 705, 1982), in tenths of a point. */
Pairs align(const ProteinChain& first, const ProteinChain& second) {
    constexpr int identical = 50, different = -20, extension = -1, impossible = -1'000'000'000;
    // A gap is free at the ends, and cheap where the numbering shows that residues are missing.
    const auto opening = [](const ProteinChain& chain, size_t after) {
        if (after == 0 || after == chain.residues.size())
            return 0;
        return chain.residues[after].number - chain.residues[after - 1].number > 1 ? -10 : -120;
    };
    enum Step : uint8_t { Both, FirstOnly, SecondOnly };
    const size_t rows = first.residues.size() + 1, columns = second.residues.size() + 1;
    using Scores = std::array<int, 3>;
    std::vector<Scores> above(columns), current(columns);
    std::vector<std::array<Step, 3>> origins(rows * columns);
    for (size_t i = 0; i < rows; i++, std::swap(above, current)) {
        for (size_t j = 0; j < columns; j++) {
            current[j] = {i + j == 0 ? 0 : impossible, impossible, impossible};
            const auto arrive = [&](Step step, const Scores& from, int open, int gain) {
                for (const Step before : {Both, FirstOnly, SecondOnly}) {
                    if (const int score = from[before] + gain + (before == step ? 0 : open); score > current[j][step]) {
                        current[j][step] = score;
                        origins[i * columns + j][step] = before;
                    }
                }
            };
            if (i > 0 && j > 0) {
                const char a = first.sequence[i - 1], b = second.sequence[j - 1];
                arrive(Both, above[j - 1], 0, a == 'X' || b == 'X' ? 0 : a == b ? identical : different);
            }
            if (i > 0)
                arrive(FirstOnly, above[j], opening(second, j), extension);
            if (j > 0)
                arrive(SecondOnly, current[j - 1], opening(first, i), extension);
        }
    }
    Pairs pairs;
    auto step = static_cast<Step>(std::ranges::max_element(above.back()) - above.back().begin());
    for (int i = static_cast<int>(rows) - 1, j = static_cast<int>(columns) - 1; i > 0 && j > 0;) {
        const Step before = origins[i * columns + j][step];
        i -= step == SecondOnly ? 0 : 1;
        j -= step == FirstOnly ? 0 : 1;
        if (step == Both)
            pairs.push_back({i, j});
        step = before;
    }
    std::ranges::reverse(pairs);
    return pairs;
}

/** Enough of the shorter chain is identical, with a margin for chance in peptides; or two constructs overlap. */
bool isRelated(const ChainMatch& match) {
    const auto same = static_cast<double>(std::ranges::count_if(match.pairs, [&](const auto& pair) {
        return match.reference.sequence[pair[0]] == match.ensemble.sequence[pair[1]];
    }));
    const auto shorter = static_cast<double>(std::min(match.reference.sequence.size(), match.ensemble.sequence.size()));
    return same >= std::min(std::ceil(0.8 * shorter - 0.01), 0.4 * shorter + 4) ||
           (same >= 25 && same >= 0.9 * static_cast<double>(match.pairs.size()));
}

std::string describe(const std::vector<ProteinChain>& chains) {
    std::vector<std::string> parts;
    parts.reserve(chains.size());
    for (const ProteinChain& chain : chains)
        parts.push_back(formatText("{:.12}{}, {} residues", chain.sequence, chain.sequence.size() > 12 ? "..." : "",
                                   chain.sequence.size()));
    return chains.empty() ? "no amino acids" : join(parts);
}

/** Copies of one sequence need no choice, so only the first of them stays. */
std::vector<ProteinChain> findDistinctChains(const Topology& topology) {
    std::vector<ProteinChain> chains;
    for (ProteinChain& chain : findChains(topology))
        if (std::ranges::find(chains, chain.sequence, &ProteinChain::sequence) == chains.end())
            chains.push_back(std::move(chain));
    return chains;
}

} // namespace

int ProteinChain::Member::find(const std::string& name) const {
    const auto entry = atoms.find(name);
    return entry == atoms.end() ? -1 : entry->second;
}

std::vector<ProteinChain> findChains(const Topology& topology) {
    std::vector<ProteinChain::Member> members;
    std::string codes;
    for (const Residue& residue : topology.residues) {
        members.push_back(
            {static_cast<int>(members.size()), static_cast<int>(std::strtol(residue.id.c_str(), nullptr, 10)), {}});
        codes += (getResidueCode(residue.name) + "X")[0];
    }
    for (int i = 0; i < std::ssize(topology.atoms); i++) {
        const Atom& atom = topology.atoms[i];
        if (atom.element != "H" && atom.element != "D")
            members[atom.residue].atoms.emplace(getStandardName(atom, codes[atom.residue]), i);
    }
    std::vector<ProteinChain> chains;
    for (ProteinChain::Member& member : members) {
        if (member.find("CA") < 0 || (codes[member.index] == 'X' && (member.find("N") < 0 || member.find("C") < 0)))
            continue;
        const std::string& id = topology.residues[member.index].chainId;
        if (chains.empty() || chains.back().id != id)
            chains.push_back({id, {}, {}});
        chains.back().sequence += codes[member.index];
        chains.back().residues.push_back(std::move(member));
    }
    return chains;
}

ChainMatch matchChains(const Topology& reference, const Topology& ensemble, const std::string& name) {
    const std::vector<ProteinChain> ofReference = findDistinctChains(reference),
                                    ofEnsemble = findDistinctChains(ensemble);
    std::vector<ChainMatch> matches;
    std::set<std::string> referenceIds, ensembleIds;
    for (const ProteinChain& first : ofReference) {
        for (const ProteinChain& second : ofEnsemble) {
            if (ChainMatch match{first, second, align(first, second)}; isRelated(match)) {
                matches.push_back(std::move(match));
                referenceIds.insert(first.id);
                ensembleIds.insert(second.id);
            }
        }
    }
    if (matches.empty())
        fail("The ensemble ({}) and {} ({}) are not the same protein.", describe(ofEnsemble), name,
             describe(ofReference));
    if (matches.size() > 1)
        fail("The chains {} of {} differ, and each matches, so choose one by adding \":{}\" to the file's name.",
             join(referenceIds.size() > 1 ? referenceIds : ensembleIds),
             referenceIds.size() > 1 ? name : "the ensemble",
             *(referenceIds.size() > 1 ? referenceIds : ensembleIds).begin());
    return std::move(matches[0]);
}

} // namespace BioEmuPlugin
