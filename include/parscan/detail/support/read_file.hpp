#pragma once

#include <parscan/detail/support/compiler.hpp>

#include <cstddef>
#include <cstdio>

namespace parscan::detail::inline PARSCAN_TARGET {

// Reads the start of a file into `text`, which is left empty if the file cannot be read.
PARSCAN_RARE inline void read_file(const char* path, char* text, std::size_t capacity) noexcept {
    text[0] = '\0';
    if (std::FILE* const file = std::fopen(path, "r"); file != nullptr) {
        text[std::fread(text, 1, capacity - 1, file)] = '\0';
        std::fclose(file);
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
