#pragma once

#include <string>

namespace BioEmuPlugin {

/** The longest sequence that is accepted, in residues. */
constexpr int MaxSequenceLength = 2700;

/**
 * Turn one-letter codes, or one FASTA record, into a clean upper-case sequence. Case, white space, a byte order mark
 * and a final "*" are ignored. Anything but one chain of the 20 standard amino acids is an error.
 *
 * @param allowUnknown  accept X too, which can be embedded but not sampled
 */
std::string parseSequence(const std::string& text, bool allowUnknown = false);

/** Read a file that holds what parseSequence() takes. */
std::string readSequence(const std::string& path);

} // namespace BioEmuPlugin
