#include "product/PageBuffer.h"
#include <cstdlib>
#include <sys/mman.h>

namespace BioEmuPlugin {

namespace {
constexpr size_t CacheLine = 64, HugePage = size_t{2} << 20;
}

PageBuffer::PageBuffer(size_t bytes) {
    void* pointer = nullptr;
    if (posix_memalign(&pointer, bytes < HugePage ? CacheLine : HugePage, bytes) != 0)
        throw std::bad_alloc();
    memory.reset(pointer);
    if (bytes >= HugePage)
        madvise(pointer, bytes, MADV_HUGEPAGE);
}

void PageBuffer::Free::operator()(void* pointer) const {
    std::free(pointer);
}

RowBuffer::RowBuffer(size_t rows, size_t columns, bool bfloat16) {
    isBfloat16 = bfloat16;
    // An odd number of cache lines, so that a column is spread over every set of the cache.
    const size_t perLine = CacheLine / getElementSize();
    stride = ((columns + perLine - 1) / perLine | 1) * perLine;
    buffer = PageBuffer(rows * stride * getElementSize());
    data = buffer.get<void>();
}

} // namespace BioEmuPlugin
