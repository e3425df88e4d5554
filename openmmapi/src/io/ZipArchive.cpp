#include "io/ZipArchive.h"
#include "runtime/Error.h"
#include <algorithm>
#include <cstring>
#include <unistd.h>
#include <utility>
#include <zip.h>

namespace BioEmuPlugin {

namespace {

zip* openBytes(std::string_view bytes) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    zip* archive = zip_open_from_source(source, ZIP_RDONLY, nullptr);
    if (archive == nullptr)
        zip_source_free(source);
    return archive;
}

zip_stat_t findEntry(zip* archive, const std::string& name) {
    zip_stat_t entry;
    if (zip_stat(archive, name.c_str(), 0, &entry) != 0)
        fail("its part {} is missing", name);
    return entry;
}

} // namespace

ZipMember::ZipMember(zip* archive, std::string name) : name(std::move(name)), file(nullptr, zip_fclose) {
    const zip_stat_t entry = findEntry(archive, this->name);
    file.reset(zip_fopen_index(archive, entry.index, 0));
    bytesLeft = entry.size;
    hasChecksum = entry.crc != 0; // PyTorch can be told to write 0 in its place.
}

std::string ZipMember::read(size_t count) {
    if (!file || count > bytesLeft)
        fail("its part {} is damaged", name);
    // By parts, since the size in a damaged archive may be far beyond its data.
    constexpr size_t mostAtOnce = 1 << 25;
    std::string bytes;
    bool isWhole = true;
    while (isWhole && bytes.size() < count) {
        const size_t done = bytes.size(), part = std::min(count - done, mostAtOnce);
        bytes.resize(done + part);
        isWhole = std::cmp_equal(zip_fread(file.get(), &bytes[done], part), part);
    }
    bytesLeft -= count;
    char past = 0; // libzip compares the checksum on reading past the end.
    if (!isWhole || (bytesLeft == 0 && hasChecksum && zip_fread(file.get(), &past, 1) != 0))
        fail("its part {} is damaged", name);
    return bytes;
}

ZipArchive::ZipArchive(zip* opened) : archive(opened, zip_discard) {
    if (!archive)
        fail("it is cut short, damaged or not a zip archive");
}

ZipArchive::ZipArchive(std::string_view bytes) : ZipArchive(openBytes(bytes)) {}

ZipArchive ZipArchive::openFile(const std::string& path) {
    if (access(path.c_str(), R_OK) != 0)
        fail("{}", std::strerror(errno));
    return ZipArchive(zip_open(path.c_str(), ZIP_RDONLY, nullptr));
}

std::vector<std::string> ZipArchive::getNames() const {
    std::vector<std::string> names;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive.get(), 0); i++)
        if (const char* name = zip_get_name(archive.get(), i, 0))
            names.emplace_back(name);
    return names;
}

std::string ZipArchive::describeContents() const {
    std::vector<std::string> names = getNames();
    std::ranges::sort(names);
    std::string text;
    for (const std::string& name : names) {
        const zip_stat_t entry = findEntry(archive.get(), name);
        text += formatText("{} {} {}\n", name, entry.size, entry.crc);
    }
    return text;
}

ZipMember ZipArchive::open(const std::string& name) const {
    return {archive.get(), name};
}

std::string ZipArchive::read(const std::string& name, size_t limit) const {
    ZipMember member = open(name);
    if (member.getBytesLeft() > limit)
        fail("its part {} is past the size limit", name);
    return member.read(member.getBytesLeft());
}

} // namespace BioEmuPlugin
