#include "structure/Text.h"
#include "runtime/Error.h"
#include <algorithm>
#include <bit>

namespace BioEmuPlugin {

bool isUtf16(std::string_view text) {
    return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
}

std::vector<std::string_view> splitLines(std::string& text) {
    // A byte order mark, a no-break space and a zero-width space
    for (const std::string_view invisible : {"\xEF\xBB\xBF", "\xC2\xA0", "\xE2\x80\x8B"})
        for (size_t at = text.find(invisible); at != std::string::npos; at = text.find(invisible, at))
            text.replace(at, invisible.size(), invisible.size(), ' ');
    std::vector<std::string_view> lines;
    for (auto start = text.begin(); start != text.end();) {
        const auto end = std::find_if(start, text.end(), [](char letter) { return letter == '\n' || letter == '\r'; });
        lines.emplace_back(start, end);
        start = end + (std::string_view(end, text.end()).starts_with("\r\n") ? 2 : end == text.end() ? 0 : 1);
    }
    return lines;
}

std::string_view trim(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(Blanks)));
    return text.substr(0, text.find_last_not_of(Blanks) + 1);
}

std::string withoutBlanks(std::string_view text) {
    std::string result(text);
    std::erase_if(result, [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); });
    return result;
}

std::string quoteCharacter(std::string_view text, size_t position) {
    const auto first = static_cast<unsigned char>(text[position]);
    if (first < ' ' || first == 0x7F)
        return formatText("the control character 0x{:02X}", first);
    return formatText("\"{}\"", text.substr(position, std::max(1, std::countl_one(first))));
}

} // namespace BioEmuPlugin
