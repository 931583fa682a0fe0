#pragma once

#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/prefetch.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/lanes.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <type_traits>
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
        detail::advance(out_, count);
    }

private:
    static constexpr std::size_t line = tuning::cache_line;

    static unsigned char* bytes(T* values) { return reinterpret_cast<unsigned char*>(values); }
    T* buffer() { return storage_.values + line / sizeof(T); }

    // Only whole lines are streamed. The bytes after the last are held back, just ahead of the
    // buffer, until the next piece completes their line.
    void stream_lines(std::size_t fresh) {
        held_ = copy_to_line_end(bytes(buffer()) - held_, held_ + fresh, bytes(out_) - held_);
        std::array<unsigned char, line> last_line; // NOLINT(*-member-init): set just below
        std::memcpy(last_line.data(), bytes(buffer()) + fresh - line, line);
        std::memcpy(bytes(buffer()) - line, last_line.data(), line);
    }

    Out out_;
    bool streaming_;
    bool buffered_ = true;
    std::size_t held_ = 0;
    scratch<T, line + tuning::piece_bytes> storage_;
};

// Lets a kernel write backwards into an array itself.
template <class T>
class reversed_writer {
public:
    static constexpr std::size_t capacity = tuning::piece_bytes / sizeof(T);

    reversed_writer(std::reverse_iterator<T*> out, bool streaming)
        : end_(out.base()), streaming_(streaming) {}

    [[nodiscard]] bool buffered() const { return streaming_; }
    reversed_sink<T> place() { return {streaming_ ? std::end(buffer_.values) : end_}; }

    void commit(std::size_t count) {
        end_ -= count;
        if (!streaming_) return;
        // A line that two pieces share gets ordinary stores.
        prefetch(end_, 0 - tuning::prefetch_bytes);
        copy_bytes(std::end(buffer_.values) - count, count * sizeof(T), end_, true);
    }

private:
    T* end_;
    bool streaming_;
    scratch<T, tuning::piece_bytes> buffer_;
};

// For kernels that take any kind of sink.
template <class T, class Out>
using either_way_writer =
    std::conditional_t<reversible<T> && std::same_as<Out, std::reverse_iterator<T*>>,
                       reversed_writer<T>, writer<T, Out>>;

} // namespace parscan::detail::inline PARSCAN_TARGET
