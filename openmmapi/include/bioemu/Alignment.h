#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace BioEmuPlugin {

/**
 * A multiple sequence alignment with a column for each residue of its first row, the query. The methods that change
 * something return a new Alignment.
 */
class Alignment {
public:
    /** The sequence alone. */
    explicit Alignment(const std::string& sequence);
    /** Read A3M, aligned FASTA or Stockholm, gzipped or not, of at most 1 GB of text. */
    static Alignment load(const std::string& path);
    /** @param source  what messages call the text */
    static Alignment parse(std::string text, const std::string& source = "the alignment");
    std::string toA3m() const;

    std::string getQuery() const;
    int getNumRows() const;
    /** The text of the row's header. */
    const std::string& getName(int row) const;
    /** Capital letters and "-". */
    const std::string& getRow(int row) const;
    /** For each column, the number of the row's residues just before it that have no column. */
    const std::vector<uint16_t>& getDeletions(int row) const;
    /** A SHA-256 digest of the rows and the deletions, in order. */
    std::string getHash() const;

    /** The query, and then the given rows other than row 0. */
    Alignment select(const std::vector<int>& indices) const;
    /** The query and a random choice of the other rows, in their order: at most `depth` rows in all. */
    Alignment subsample(int depth, uint64_t seed = 0) const;
    /** Change the query row. A mutation such as "L23A" counts from 1, and its first letter is checked. */
    Alignment mutate(const std::vector<std::string>& mutations) const;
    /**
     * Suit a construct that differs from the query at its ends: a tag adds columns of gaps, and a truncation cuts
     * columns. A difference between two stretches that match is an error.
     */
    Alignment fitTo(const std::string& sequence) const;

private:
    struct Row {
        std::string name, letters;
        std::vector<uint16_t> deletions;
    };
    Alignment() = default;
    const Row& at(int row) const;
    std::vector<Row> rows;
};

} // namespace BioEmuPlugin
