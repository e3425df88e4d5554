#include "encoder/AlignmentText.h"
#include "runtime/Error.h"
#include "structure/Text.h"
#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

namespace BioEmuPlugin {

namespace {

bool hasOnly(std::string_view text, std::string_view allowed) {
    return text.find_first_not_of(allowed) == std::string_view::npos;
}

/** ColabFold lists the chains' lengths in the first line, and their numbers in the query's header. */
void refuseComplex(std::string_view line, int number) {
    const bool listsChains =
        line.starts_with('#') ? line.contains(',') && hasOnly(line, "#0123456789, \t") : line.starts_with(">101\t102");
    if (listsChains)
        fail("line {} is the header of a paired alignment of several chains, but BioEmu samples one", number);
}

std::string getFirstWord(const AlignmentRecord& record) {
    return record.name.substr(0, record.name.find_first_of(Blanks));
}

/** Remove the rows in which HH-suite keeps secondary structure, accessibility and a consensus. */
void removeAnnotations(std::vector<AlignmentRecord>& records) {
    static constexpr std::array names = {"ss_pred", "ss_conf", "ss_dssp", "sa_dssp", "aa_dssp", "aa_pred"};
    std::erase_if(records,
                  [](const AlignmentRecord& record) { return std::ranges::count(names, getFirstWord(record)) > 0; });
    // A designed protein may well be called a consensus. HH-suite's is named after the next row, or has x for doubt.
    if (records.size() > 1) {
        const std::string word = getFirstWord(records[0]);
        const bool hasDoubt = records[0].text.contains('x');
        if (word == getFirstWord(records[1]) + "_consensus" ||
            (hasDoubt && (word == "Consensus" || word.ends_with("_consensus"))))
            records.erase(records.begin());
    }
}

std::vector<AlignmentRecord> splitFasta(const std::vector<std::string_view>& lines) {
    std::vector<AlignmentRecord> records;
    bool followsNul = false;
    for (int number = 1; number <= std::ssize(lines); number++) {
        std::string line(lines[number - 1]);
        const bool startsWithNul = line.starts_with('\0'), hasNul = std::erase(line, '\0') > 0;
        followsNul = followsNul || startsWithNul;
        line = trim(line);
        if (records.empty())
            refuseComplex(line, number);
        if (line.starts_with('>')) {
            records.push_back({line.substr(1), "", number, std::exchange(followsNul, false)});
        } else if (!line.empty() && !line.starts_with('#') && !line.starts_with(';')) {
            if (records.empty())
                fail("line {} comes before any header (>), so this is not A3M, FASTA or Stockholm", number);
            records.back().text += withoutBlanks(line);
            followsNul = followsNul || hasNul;
        }
    }
    removeAnnotations(records);
    return records;
}

std::vector<AlignmentRecord> splitStockholm(const std::vector<std::string_view>& lines) {
    std::vector<AlignmentRecord> records;
    std::unordered_map<std::string_view, size_t> indices;
    bool ended = false;
    for (int number = 1; number <= std::ssize(lines); number++) {
        const std::string_view line = trim(lines[number - 1]), name = line.substr(0, line.find_first_of(Blanks));
        if (line.empty() || line.starts_with('#'))
            continue;
        if (ended)
            fail("line {} belongs to a second alignment, so give one", number);
        ended = line == "//";
        if (ended)
            continue;
        const auto [entry, isNew] = indices.try_emplace(name, records.size());
        if (isNew)
            records.push_back({std::string(name), "", number});
        records[entry->second].text += withoutBlanks(line.substr(name.size()));
    }
    if (!ended)
        fail("line {} is its last, and is not \"//\", so it is cut short", lines.size());
    return records;
}

} // namespace

std::vector<AlignmentRecord> splitAlignment(std::string text) {
    if (isUtf16(text))
        fail("it is UTF-16, so save it as UTF-8");
    const std::vector<std::string_view> lines = splitLines(text);
    return trim(text).starts_with("# STOCKHOLM") ? splitStockholm(lines) : splitFasta(lines);
}

} // namespace BioEmuPlugin
