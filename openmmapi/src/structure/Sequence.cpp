#include "bioemu/Sequence.h"
#include "io/Files.h"
#include "runtime/Error.h"
#include "structure/AminoAcids.h"
#include "structure/Text.h"
#include <algorithm>
#include <openmm/OpenMMException.h>

namespace BioEmuPlugin {

namespace {

/** The lines after the FASTA header, without comments and invisible characters. */
std::string getLetters(std::string text) {
    std::string letters;
    int records = 0;
    for (const std::string_view whole : splitLines(text)) {
        const std::string line = withoutBlanks(whole);
        if (line.starts_with('>')) {
            records = std::max(records, letters.empty() ? 0 : 1) + 1;
        } else if (!line.starts_with(';') && !line.starts_with('#')) {
            letters += line;
        }
    }
    if (records > 1)
        fail("There are {} FASTA records, but BioEmu samples one chain, so give one.", records);
    return letters;
}

} // namespace

std::string parseSequence(const std::string& text, bool allowUnknown) {
    if (isUtf16(text) || text.contains('\0'))
        fail("The sequence is UTF-16, compressed or binary data, so save it as plain UTF-8 text.");
    std::string letters = getLetters(text);
    if (letters.ends_with('*'))
        letters.pop_back();
    if (letters.empty())
        fail("The sequence is empty.");
    for (size_t i = 0; i < letters.size(); i++) {
        const char upper = toUpper(letters[i]);
        if (std::string_view(":/|,").contains(upper))
            fail("The sequence has several chains (\"{}\" at position {}), but BioEmu samples one.", upper, i + 1);
        if (findAminoAcid(upper) < 0 && !(allowUnknown && upper == 'X'))
            fail("The sequence has {} at position {}, which is not one of the 20 standard amino acids.",
                 quoteCharacter(letters, i), i + 1);
        letters[i] = upper;
    }
    if (letters.size() > MaxSequenceLength)
        fail("The sequence has {} residues, past the limit of {}.", letters.size(), MaxSequenceLength);
    return letters;
}

std::string readSequence(const std::string& path) {
    const std::string text = readMaybeGzipped(path, 10'000'000);
    try {
        return parseSequence(text);
    } catch (const OpenMM::OpenMMException& error) {
        fail("{}: {}", path, error.what());
    }
}

} // namespace BioEmuPlugin
