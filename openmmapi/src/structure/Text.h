#pragma once

#include <string>
#include <string_view>
#include <vector>

// Sequence files as people save and paste them.

namespace BioEmuPlugin {

constexpr std::string_view Blanks = " \t\n\v\f\r";

bool isUtf16(std::string_view text);

/** Split at LF, CRLF or CR, after turning invisible characters into spaces. The lines point into the text. */
std::vector<std::string_view> splitLines(std::string& text);

std::string_view trim(std::string_view text);
std::string withoutBlanks(std::string_view text);

constexpr char toUpper(char letter) {
    return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

/** The whole character that starts at a position, in a form that can be printed. */
std::string quoteCharacter(std::string_view text, size_t position);

} // namespace BioEmuPlugin
