#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace BioEmuPlugin {

/** Read a whole file, which may be a pipe, unless it has more than `limit` bytes. */
std::string readFile(const std::filesystem::path& path, size_t limit);

/** The same, for text that may be gzipped. The limit is on the text. */
std::string readMaybeGzipped(const std::filesystem::path& path, size_t limit);

/** Write a file so that a reader, or a crash, finds all of it or nothing. Missing folders are created. */
void writeFileAtomically(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

/** The SHA-256 digest of the parts, one after another, in hexadecimal. */
std::string computeHash(std::initializer_list<std::string_view> parts);

inline std::string_view asBytes(std::span<const float> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

} // namespace BioEmuPlugin
