#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;
struct zip_file;

namespace BioEmuPlugin {

/** A member that is being read. Its archive has to outlive it. */
class ZipMember {
public:
    uint64_t getBytesLeft() const { return bytesLeft; }
    /** Reading the last byte checks the member against its checksum. */
    std::string read(size_t count);

private:
    friend class ZipArchive;
    ZipMember(zip* archive, std::string name);
    std::string name;
    std::unique_ptr<zip_file, int (*)(zip_file*)> file;
    uint64_t bytesLeft;
    bool hasChecksum;
};

class ZipArchive {
public:
    /** The bytes have to outlive the archive. */
    explicit ZipArchive(std::string_view bytes);
    static ZipArchive openFile(const std::string& path);
    std::vector<std::string> getNames() const;
    /** Each member's name, size and checksum, in the order of their names. */
    std::string describeContents() const;
    ZipMember open(const std::string& name) const;
    /** Read a member of at most `limit` bytes. */
    std::string read(const std::string& name, size_t limit) const;

private:
    explicit ZipArchive(zip* opened);
    std::unique_ptr<zip, void (*)(zip*)> archive;
};

} // namespace BioEmuPlugin
