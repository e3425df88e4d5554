#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

namespace BioEmuPlugin {

/**
 * Checks the structure of an XTC file without decoding its coordinates. The xdrfile decoder trusts every length and
 * table index in the file, so a damaged frame makes it write out of bounds or divide by zero.
 */
class XtcValidator {
public:
    /** Check every frame's header. The file stays open. */
    explicit XtcValidator(const std::string& path);
    int getNumFrames() const { return static_cast<int>(frameOffsets.size()); }
    /** Check the compressed coordinates of consecutive frames. Indices past the last frame are ignored. */
    void checkFrames(int first, int count);

private:
    std::ifstream file;
    std::vector<int64_t> frameOffsets;
};

} // namespace BioEmuPlugin
