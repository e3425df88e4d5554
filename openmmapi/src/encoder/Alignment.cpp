#include "bioemu/Alignment.h"
#include "bioemu/Sequence.h"
#include "encoder/AlignmentText.h"
#include "encoder/RowOrder.h"
#include "io/Files.h"
#include "runtime/Error.h"
#include "structure/AminoAcids.h"
#include "structure/Text.h"
#include <charconv>
#include <functional>
#include <openmm/OpenMMException.h>
#include <set>
#include <utility>

namespace BioEmuPlugin {

namespace {

constexpr size_t MaxBytes = 1'000'000'000;

bool isGap(char letter) {
    return letter == '-' || letter == '.';
}

/** Leave only letters and gaps. Returns whether every character is a column, as in all formats but A3M. */
bool checkRecords(std::vector<AlignmentRecord>& records) {
    if (records.empty())
        fail("it has no sequences");
    bool rectangular = true;
    for (AlignmentRecord& record : records) {
        std::string& text = record.text;
        if (text.ends_with('*'))
            text.pop_back();
        for (size_t i = 0; i < text.size(); i++) {
            if (text[i] == ':' || text[i] == '/')
                fail("the row on line {} has several chains, but BioEmu samples one", record.line);
            if (!isGap(text[i]) && (toUpper(text[i]) < 'A' || toUpper(text[i]) > 'Z'))
                fail("the row on line {} has {} at position {}", record.line, quoteCharacter(text, i), i + 1);
        }
        if (record.followsNul && text != records[0].text)
            fail("line {} starts the results of a second query, so give one", record.line);
        rectangular = rectangular && text.size() == records[0].text.size();
    }
    // With a plain query the formats agree, except that a small letter can only be A3M's.
    return rectangular &&
           !std::ranges::all_of(records[0].text, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
}

struct Match {
    size_t inFirst = 0, inSecond = 0, length = 0;
};

Match findLongestMatch(std::string_view first, std::string_view second) {
    Match best;
    std::vector<size_t> lengths(second.size() + 1);
    for (size_t i = 1; i <= first.size(); i++) {
        for (size_t j = second.size(); j > 0; j--) {
            lengths[j] = first[i - 1] == second[j - 1] ? lengths[j - 1] + 1 : 0;
            if (lengths[j] > best.length)
                best = {i - lengths[j], j - lengths[j], lengths[j]};
        }
    }
    return best;
}

} // namespace

Alignment::Alignment(const std::string& sequence) {
    const std::string clean = parseSequence(sequence, true);
    rows.push_back({"query", clean, std::vector<uint16_t>(clean.size())});
}

Alignment Alignment::load(const std::string& path) {
    return parse(readMaybeGzipped(path, MaxBytes), path);
}

Alignment Alignment::parse(std::string text, const std::string& source) {
    Alignment alignment;
    int queryLine = 0;
    try {
        std::vector<AlignmentRecord> records = splitAlignment(std::move(text));
        const bool rectangular = checkRecords(records);
        // In A3M a small letter has no column of its own, and a dot stands for nothing.
        const auto hasColumn = [&](char letter) { return rectangular || (letter != '.' && letter == toUpper(letter)); };
        queryLine = records[0].line;
        std::string query = records[0].text;
        if (std::ranges::any_of(query, [&](char letter) { return letter != '.' && !hasColumn(letter); }))
            fail("the query on line {} has small letters, which in A3M are left out of the columns", queryLine);
        std::erase_if(query, std::not_fn(hasColumn));
        for (AlignmentRecord& record : records) {
            if (const auto columns = std::ranges::count_if(record.text, hasColumn); columns != std::ssize(query))
                fail("the row on line {} has {} columns, but the query has {}", record.line, columns, query.size());
            Row& row = alignment.rows.emplace_back(Row{std::move(record.name), {}, {}});
            size_t column = 0;
            int skipped = 0;
            for (const char letter : std::exchange(record.text, {})) {
                if (hasColumn(letter) && !isGap(query[column++])) {
                    row.letters += isGap(letter) ? '-' : toUpper(letter);
                    row.deletions.push_back(std::min(std::exchange(skipped, 0), 0xFFFF));
                } else if (!isGap(letter)) {
                    skipped++;
                }
            }
        }
    } catch (const OpenMM::OpenMMException& error) {
        fail("Cannot read {}: {}.", source, error.what());
    }
    try {
        parseSequence(alignment.getQuery(), true);
    } catch (const OpenMM::OpenMMException& error) {
        fail("The query on line {} of {}: {}", queryLine, source, error.what());
    }
    return alignment;
}

std::string Alignment::toA3m() const {
    std::string text;
    for (const Row& row : rows) {
        text += ">" + row.name + "\n";
        for (size_t i = 0; i < row.letters.size(); i++)
            text.append(row.deletions[i], 'x') += row.letters[i];
        text += "\n";
    }
    return text;
}

const Alignment::Row& Alignment::at(int row) const {
    if (row < 0 || row >= getNumRows())
        fail("There is no row {} in an alignment of {} (they count from 0).", row, getNumRows());
    return rows[row];
}

std::string Alignment::getQuery() const {
    return rows[0].letters;
}

int Alignment::getNumRows() const {
    return static_cast<int>(rows.size());
}

const std::string& Alignment::getName(int row) const {
    return at(row).name;
}

const std::string& Alignment::getRow(int row) const {
    return at(row).letters;
}

const std::vector<uint16_t>& Alignment::getDeletions(int row) const {
    return at(row).deletions;
}

std::string Alignment::getHash() const {
    std::string bytes;
    for (const Row& row : rows)
        (bytes += row.letters + "\n")
            .append(reinterpret_cast<const char*>(row.deletions.data()), 2 * row.deletions.size());
    return computeHash({bytes});
}

Alignment Alignment::select(const std::vector<int>& indices) const {
    Alignment selection;
    selection.rows.push_back(rows[0]);
    for (const int index : indices)
        if (index != 0)
            selection.rows.push_back(at(index));
    return selection;
}

Alignment Alignment::subsample(int depth, uint64_t seed) const {
    if (depth < 1)
        fail("The depth of an alignment must be at least 1, not {}.", depth);
    std::vector<int> indices = shuffleRows(getNumRows(), seed, Purpose::AlignmentDepth);
    indices.resize(std::min(depth, getNumRows()));
    std::ranges::sort(indices);
    return select(indices);
}

Alignment Alignment::mutate(const std::vector<std::string>& mutations) const {
    Alignment mutant = *this;
    std::string& query = mutant.rows[0].letters;
    std::set<size_t> changed;
    for (const std::string& mutation : mutations) {
        size_t position = 0;
        if (mutation.size() < 3 || findAminoAcid(toUpper(mutation.back())) < 0 ||
            std::from_chars(&mutation[1], &mutation.back(), position).ptr != &mutation.back())
            fail("The mutation \"{}\" is not an amino acid, a position and an amino acid, as L23A is.", mutation);
        if (position < 1 || position > query.size())
            fail("The mutation {} is outside the sequence, which has {} residues.", mutation, query.size());
        if (!changed.insert(position).second)
            fail("Position {} is mutated twice.", position);
        if (query[position - 1] != toUpper(mutation[0]))
            fail("The mutation {} does not suit the sequence, which has {} at position {}.", mutation,
                 query[position - 1], position);
        query[position - 1] = toUpper(mutation.back());
    }
    return mutant;
}

Alignment Alignment::fitTo(const std::string& sequence) const {
    // A tag and what it replaces are unlikely to share this many residues by chance.
    constexpr size_t convincing = 6;
    const std::string target = parseSequence(sequence), query = getQuery();
    const auto [inQuery, inTarget, length] = findLongestMatch(query, target);
    const size_t shorter = std::min(query.size(), target.size());
    if (length < std::min(shorter, std::max(convincing, shorter / 2)))
        fail(
            "The sequence and the alignment's query share only {} residues in a row, so they differ by more than a tag "
            "or a truncation.",
            length);
    // What lies beyond the match, read outwards from it, must not be the same protein with some changes.
    const auto isAlike = [](const std::string& first, const std::string& second) {
        const size_t overlap = std::min(first.size(), second.size());
        size_t same = 0;
        for (size_t i = 0; i < overlap; i++)
            same += first[i] == second[i] ? 1 : 0;
        return (same >= 2 && 2 * same >= overlap) || findLongestMatch(first, second).length >= convincing;
    };
    const auto getBefore = [](const std::string& text, size_t end) {
        return std::string(text.rend() - end, text.rend());
    };
    const bool matchesBefore = isAlike(getBefore(query, inQuery), getBefore(target, inTarget));
    if (matchesBefore || isAlike(query.substr(inQuery + length), target.substr(inTarget + length)))
        fail("The sequence differs from the alignment's query at position {}, which is not in a tag or a truncation.",
             matchesBefore ? inTarget : inTarget + length + 1);
    Alignment fitted;
    for (const Row& row : rows) {
        Row& copy = fitted.rows.emplace_back(
            Row{row.name, std::string(target.size(), '-'), std::vector<uint16_t>(target.size())});
        std::copy_n(&row.letters[inQuery], length, &copy.letters[inTarget]);
        std::copy_n(&row.deletions[inQuery], length, &copy.deletions[inTarget]);
    }
    fitted.rows[0].letters = target;
    return fitted;
}

} // namespace BioEmuPlugin
