#pragma once

#include <string>
#include <vector>

namespace BioEmuPlugin {

/** A row as a file has it, with its lines joined. */
struct AlignmentRecord {
    std::string name, text;
    int line;
    /** MMseqs2 ends each query's results with a NUL byte. */
    bool followsNul = false;
};

/** The sequence rows of A3M, FASTA or Stockholm text. An error's message is a clause that starts with the line. */
std::vector<AlignmentRecord> splitAlignment(std::string text);

} // namespace BioEmuPlugin
