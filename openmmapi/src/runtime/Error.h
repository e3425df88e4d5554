#pragma once

#include <format>
#include <string>
#include <string_view>

namespace BioEmuPlugin {

// Out of line, so that each caller need not compile the formatter.
std::string formatArguments(std::string_view pattern, std::format_args arguments);
[[noreturn]] void throwError(const std::string& message);

template <class... Arguments>
std::string formatText(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
    return formatArguments(pattern.get(), std::make_format_args(arguments...));
}

/** Throw an OpenMMException. */
template <class... Arguments>
[[noreturn]] void fail(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
    throwError(formatText(pattern, arguments...));
}

/** Pass a message to the handler of setWarningHandler(). */
void logWarning(const std::string& message);
/** The same, but only the first time in this process. */
void logWarningOnce(const std::string& message);

/** "a, b, c" */
template <class Range> std::string join(const Range& items) {
    std::string result;
    for (const auto& item : items)
        result += formatText("{}{}", result.empty() ? "" : ", ", item);
    return result;
}

} // namespace BioEmuPlugin
