#pragma once

#include "runtime/Error.h"
#include <bit>
#include <cstdint>
#include <cstring>

namespace BioEmuPlugin {

static_assert(std::endian::native == std::endian::little);

/** Reads little-endian binary data in order, and never past its end. */
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest(bytes) {}
    std::string_view getRest() const { return rest; }
    std::string_view take(size_t count) {
        if (count > rest.size())
            fail("it is cut short");
        const std::string_view taken = rest.substr(0, count);
        rest.remove_prefix(count);
        return taken;
    }
    std::string_view takeLine() {
        const std::string_view line = take(rest.find('\n'));
        take(1);
        return line;
    }
    template <class Number> Number take() {
        Number number{};
        take(sizeof(Number)).copy(reinterpret_cast<char*>(&number), sizeof(Number));
        return number;
    }

private:
    std::string_view rest;
};

} // namespace BioEmuPlugin
