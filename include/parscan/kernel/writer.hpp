#pragma once

#include <parscan/kernel/instruction_set.hpp>
#include <parscan/kernel/iterators.hpp>
#include <parscan/kernel/staging.hpp>
#include <parscan/kernel/stream.hpp>
#include <parscan/support/chunk.hpp>
#include <parscan/support/compiler.hpp>
#include <parscan/support/tuning.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// When results bound for an array go through a buffer first.
enum class buffering : std::uint8_t {
    to_align,  // if they are to be streamed, and the array is not aligned for that
    to_stream, // if they are to be streamed: they come in pieces of any length
    always
};

// Takes a kernel's results to the output, a piece at a time: `place()` says where to put the next
// piece, and `commit(count)` sends it on.
template <class T, class Out>
class writer {
public:
    static constexpr bool to_array = std::same_as<Out, T*>;
    static constexpr std::size_t capacity = tuning::piece_bytes / sizeof(T);

    writer(Out out, bool streaming, buffering when = buffering::to_align)
        : out_(std::move(out)), streaming_(streaming) {
        if constexpr (to_array) {
            const bool aligned = reinterpret_cast<std::uintptr_t>(out_) % stream_alignment == 0;
            buffered_ = when == buffering::always ||
                        (streaming && (when == buffering::to_stream || !aligned));
        }
    }
    writer(const writer&) = delete;
    writer& operator=(const writer&) = delete;

    ~writer() {
        if constexpr (to_array) {
            if (held_ != 0) std::memcpy(bytes(out_) - held_, bytes(buffer()) - held_, held_);
        }
    }

    [[nodiscard]] bool buffered() const { return buffered_; }

    PARSCAN_INLINE array_sink<T> place() {
        if constexpr (to_array) {
            if (!buffered_) return {out_, streaming_};
        }
        return {buffer()};
    }

    PARSCAN_INLINE void commit(std::size_t count) {
        if constexpr (!to_array) {
            prefetch_elements(out_, {2 * count, 3 * count});
            drain_buffer(buffer(), count, out_);
        } else if (buffered_ && streaming_) {
            stream_lines(count * sizeof(T));
        } else if (buffered_) {
            std::memcpy(out_, buffer(), count * sizeof(T));
        }
        out_ = detail::advanced(out_, count);
    }

private:
    static constexpr std::size_t line = tuning::cache_line;

    static unsigned char* bytes(T* values) { return reinterpret_cast<unsigned char*>(values); }
    T* buffer() { return storage_.values + line / sizeof(T); }

    // Only whole lines are streamed. The bytes after the last are held back, just ahead of the
    // buffer, until the next piece completes their line.
    void stream_lines(std::size_t fresh) {
        const unsigned char* from = bytes(buffer()) - held_;
        unsigned char* to = bytes(out_) - held_;
        std::size_t left = held_ + fresh;
        if (const std::size_t offset = reinterpret_cast<std::uintptr_t>(to) % line; offset != 0) {
            const std::size_t head = smaller(line - offset, left);
            std::memcpy(to, from, head);
            from += head;
            to += head;
            left -= head;
        }
        held_ = left % line;
        dispatch<stream_kernel>(from, left - held_, to);
        std::array<unsigned char, line> last_line; // NOLINT(*-member-init): set just below
        std::memcpy(last_line.data(), from + left - line, line);
        std::memcpy(bytes(buffer()) - line, last_line.data(), line);
    }

    Out out_;
    bool streaming_;
    bool buffered_ = true;
    std::size_t held_ = 0;
    scratch<T, line + tuning::piece_bytes> storage_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
