#include "bioemu/internal/XtcValidator.h"
#include "runtime/Error.h"
#include <algorithm>
#include <array>
#include <bit>
#include <filesystem>
#include <span>

namespace BioEmuPlugin {

namespace {

constexpr int Magic = 1995, MaxUncompressedAtomCount = 9;
// The valid indices of the format's table of sizes. An index is also the bit count of one atom's small offset.
constexpr int MinSizeIndex = 9, MaxSizeIndex = 72;

struct FrameHeader {
    int atomCount = 0;
    /** The bit count of one atom's absolute position. */
    int positionBitCount = 0;
    int sizeIndex = 0;
    int64_t byteCount = 0;
    bool isCompressed() const { return atomCount > MaxUncompressedAtomCount; }
};

template <size_t Count> std::array<int32_t, Count> readIntegers(std::istream& file, int frame) {
    std::array<int32_t, Count> values{};
    if (!file.read(reinterpret_cast<char*>(values.data()), sizeof(values)))
        fail("frame {} is incomplete", frame);
    if constexpr (std::endian::native == std::endian::little)
        std::ranges::transform(values, values.begin(), std::byteswap<int32_t>);
    return values;
}

/** The three coordinates are one mixed-radix integer, unless a range needs more than 24 bits. */
int countPositionBits(const std::array<int32_t, 3>& minimum, const std::array<int32_t, 3>& maximum, int frame) {
    __uint128_t product = 1;
    int separateBitCount = 0;
    bool isMixedRadix = true;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t range = int64_t{maximum[axis]} - minimum[axis] + 1;
        if (range < 1 || range > INT32_MAX)
            fail("frame {} has an invalid coordinate range", frame);
        product *= range;
        separateBitCount += std::bit_width(static_cast<uint64_t>(range));
        isMixedRadix = isMixedRadix && range < (1 << 24);
    }
    const auto highWord = static_cast<uint64_t>(product >> 64);
    const int productBitCount =
        highWord != 0 ? 64 + std::bit_width(highWord) : std::bit_width(static_cast<uint64_t>(product));
    return isMixedRadix ? productBitCount : separateBitCount;
}

/** Leaves the stream at the frame's coordinates. */
FrameHeader readHeader(std::istream& file, int frame) {
    // The magic number, the atom count, the step, the time, nine box components, and the atom count again
    const auto fields = readIntegers<14>(file, frame);
    FrameHeader header{.atomCount = fields[1]};
    if (fields[0] != Magic || header.atomCount < 1 || fields[13] != header.atomCount)
        fail("frame {} has an invalid header", frame);
    header.byteCount = int64_t{12} * header.atomCount;
    if (!header.isCompressed())
        return header;
    const auto precision = std::bit_cast<float>(readIntegers<1>(file, frame)[0]);
    const auto minimum = readIntegers<3>(file, frame), maximum = readIntegers<3>(file, frame);
    const auto [sizeIndex, byteCount] = readIntegers<2>(file, frame);
    // The decoder's buffer has 1.2 times the uncompressed size, of which three integers are its state.
    const int64_t maxByteCount = header.byteCount * 3 / 10 * 4 - 12;
    if (!(precision > 0) || byteCount < header.atomCount / 8 || byteCount > maxByteCount)
        fail("frame {} has an invalid precision or byte count", frame);
    header.positionBitCount = countPositionBits(minimum, maximum, frame);
    header.sizeIndex = sizeIndex;
    header.byteCount = byteCount;
    return header;
}

/** The stream repeats: an absolute position, a flag, a new run code if the flag is set, and a run of small offsets. */
bool isValidBitStream(const FrameHeader& header, std::span<const uint8_t> paddedBytes) {
    const int64_t bitCount = 8 * header.byteCount;
    int64_t bitOffset = 0, atomCount = 0;
    int sizeIndex = header.sizeIndex, runLength = 0;
    const auto isValidSizeIndex = [&] { return sizeIndex >= MinSizeIndex && sizeIndex <= MaxSizeIndex; };
    while (atomCount < header.atomCount) {
        bitOffset += header.positionBitCount;
        if (bitOffset >= bitCount || !isValidSizeIndex())
            return false;
        const int window = paddedBytes[bitOffset / 8] << 8 | paddedBytes[bitOffset / 8 + 1];
        const int flagAndCode = window >> (10 - bitOffset % 8) & 63;
        const bool hasRunCode = flagAndCode >= 32;
        if (hasRunCode)
            runLength = flagAndCode % 32 / 3;
        bitOffset += (hasRunCode ? 6 : 1) + runLength * sizeIndex;
        atomCount += 1 + runLength;
        if (hasRunCode)
            sizeIndex += flagAndCode % 32 % 3 - 1;
    }
    return atomCount == header.atomCount && bitOffset <= bitCount && isValidSizeIndex();
}

} // namespace

XtcValidator::XtcValidator(const std::string& path) : file(path, std::ios::binary) {
    if (!file)
        fail("it cannot be opened");
    const auto fileSize = static_cast<int64_t>(std::filesystem::file_size(path));
    int expectedAtomCount = 0;
    for (int64_t offset = 0; offset < fileSize;) {
        const int frame = getNumFrames();
        frameOffsets.push_back(offset);
        const FrameHeader header = readHeader(file.seekg(offset), frame);
        if (frame == 0)
            expectedAtomCount = header.atomCount;
        if (header.atomCount != expectedAtomCount)
            fail("frame {} has {} atoms, but frame 0 has {}", frame, header.atomCount, expectedAtomCount);
        offset = file.tellg() + (header.byteCount + 3) / 4 * 4;
        if (offset > fileSize)
            fail("frame {} is incomplete", frame);
    }
}

void XtcValidator::checkFrames(int first, int count) {
    file.clear();
    std::vector<uint8_t> paddedBytes;
    for (int frame = std::max(first, 0); frame < getNumFrames() && frame - first < count; frame++) {
        const FrameHeader header = readHeader(file.seekg(frameOffsets[frame]), frame);
        paddedBytes.resize(header.byteCount + 1);
        if (!file.read(reinterpret_cast<char*>(paddedBytes.data()), header.byteCount))
            fail("frame {} is incomplete", frame);
        if (header.isCompressed() && !isValidBitStream(header, paddedBytes))
            fail("frame {} has invalid compressed coordinates", frame);
    }
}

} // namespace BioEmuPlugin
