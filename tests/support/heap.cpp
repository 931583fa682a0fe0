#include "support/heap.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

void* allocate(std::size_t bytes, std::size_t alignment) {
    if (heap::failure.strikes()) {
        if (heap::on_failure == nullptr) throw std::bad_alloc();
        heap::on_failure();
    }
    heap::bytes_allocated += bytes;
    ++heap::live_blocks;
    return std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
}

void release(void* block) noexcept {
    if (block != nullptr) --heap::live_blocks;
    std::free(block);
}

} // namespace

void* operator new(std::size_t bytes) { return allocate(bytes, alignof(std::max_align_t)); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return allocate(bytes, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    ++heap::live_blocks;
    return std::malloc(std::max<std::size_t>(bytes, 1));
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    release(block);
}
