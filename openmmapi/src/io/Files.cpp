#include "io/Files.h"
#include "runtime/Error.h"
#include "runtime/Random.h"
#include <cstdio>
#include <cstring>
#include <memory>
#include <openssl/evp.h>
#include <unistd.h>
#include <vector>
#include <zlib.h>

namespace fs = std::filesystem;

namespace BioEmuPlugin {

namespace {

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

/** Join the chunks that `read(buffer, size)` gives, until it gives none. */
template <class Reader> std::string readChunks(const fs::path& path, size_t limit, const Reader& read) {
    const size_t expected = is_regular_file(path) ? file_size(path) : 0;
    std::string bytes;
    std::vector<char> chunk(1 << 16);
    bytes.reserve(expected > limit ? 0 : expected);
    while (const size_t count = read(chunk.data(), chunk.size())) {
        if (std::max(expected, bytes.append(chunk.data(), count).size()) > limit)
            fail("{} is larger than the limit of {} MB for this kind of file.", path.string(), limit / 1000000);
    }
    return bytes;
}

[[noreturn]] void failToRead(const fs::path& path) {
    fail("Cannot read {}: {}.", path.string(), std::strerror(errno));
}

} // namespace

std::string readFile(const fs::path& path, size_t limit) {
    const File file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file)
        failToRead(path);
    std::string bytes =
        readChunks(path, limit, [&](char* buffer, size_t size) { return std::fread(buffer, 1, size, file.get()); });
    if (std::ferror(file.get()) != 0)
        failToRead(path);
    return bytes;
}

std::string readMaybeGzipped(const fs::path& path, size_t limit) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    if (!file)
        failToRead(path);
    return readChunks(path, limit, [&](char* buffer, size_t size) {
        const size_t count = gzfread(buffer, 1, size, file.get());
        int status = Z_OK;
        gzerror(file.get(), &status);
        if (status == Z_ERRNO)
            failToRead(path);
        if (status != Z_OK)
            fail("Cannot read {}: its compressed data is cut short or damaged.", path.string());
        return count;
    });
}

void writeFileAtomically(const fs::path& path, std::initializer_list<std::string_view> parts) {
    std::error_code ignored; // Opening the file reports it.
    create_directories(path.parent_path(), ignored);
    // Named as the Python package names its own, since that clears away what a killed process left.
    const std::string temporary = path.parent_path() / formatText(".{:016x}.partial", chooseSeed({}));
    const File file(std::fopen(temporary.c_str(), "wbx"), std::fclose);
    bool written = file != nullptr;
    for (const std::string_view part : parts)
        written = written && std::fwrite(part.data(), 1, part.size(), file.get()) == part.size();
    if (!written || std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0 ||
        std::rename(temporary.c_str(), path.c_str()) != 0) {
        const std::string reason = std::strerror(errno);
        fs::remove(temporary, ignored);
        fail("Cannot write {}: {}.", path.string(), reason);
    }
}

std::string computeHash(std::initializer_list<std::string_view> parts) {
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> state(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    EVP_DigestInit(state.get(), EVP_sha256());
    for (const std::string_view part : parts)
        EVP_DigestUpdate(state.get(), part.data(), part.size());
    std::array<unsigned char, 32> digest{};
    EVP_DigestFinal(state.get(), digest.data(), nullptr);
    std::string text;
    for (const unsigned char byte : digest)
        text += formatText("{:02x}", byte);
    return text;
}

} // namespace BioEmuPlugin
