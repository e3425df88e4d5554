#pragma once

#include "product/Rows.h"
#include <memory>

namespace BioEmuPlugin {

/** Aligned memory that is not initialized, on huge pages if it is large. It costs nothing until it is touched. */
class PageBuffer {
public:
    PageBuffer() = default;
    explicit PageBuffer(size_t bytes);
    template <class Element> Element* get() const { return static_cast<Element*>(memory.get()); }

private:
    struct Free {
        void operator()(void* pointer) const;
    };
    std::unique_ptr<void, Free> memory;
};

/** Rows that own their memory. */
class RowBuffer : public Rows {
public:
    RowBuffer() = default;
    RowBuffer(size_t rows, size_t columns, bool bfloat16 = false);

private:
    PageBuffer buffer;
};

} // namespace BioEmuPlugin
