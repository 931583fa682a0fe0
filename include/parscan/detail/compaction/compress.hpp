#pragma once

// Copies the elements of a piece that a bitmask selects, and writes nothing past the last of them.

#include <parscan/detail/compaction/bitmask.hpp>
#include <parscan/detail/simd/dispatch.hpp>
#include <parscan/detail/simd/lanes.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/simd/processor.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

// For each mask of `Lanes` bits, the places of those that are set. A template is built only where
// it is used.
template <std::size_t Lanes>
struct set_bit_places {
    constexpr set_bit_places() {
        for (unsigned bits = 0; bits < 1U << Lanes; ++bits) {
            unsigned found = 0;
            for (unsigned place = 0; place < Lanes; ++place) {
                if ((bits >> place & 1) != 0) of[bits][found++] = static_cast<std::uint8_t>(place);
            }
        }
    }

    std::uint8_t of[1 << Lanes][Lanes]{}; // NOLINT(*-c-arrays): quicker to evaluate
};

template <std::size_t Lanes>
inline constexpr set_bit_places<Lanes> set_bits;

// A number, or a value that can be moved as one.
template <class T>
concept compressible =
    vector_element<T> ||
    (std::is_trivially_copyable_v<T> && std::is_trivially_assignable_v<T&, const T&> &&
     std::is_trivially_assignable_v<T&, T&> && !std::is_volatile_v<T> &&
     (sizeof(T) == 4 || sizeof(T) == 8));

struct compress_kernel {
    template <std::size_t Bytes, class T>
    PARSCAN_KERNEL_STEP static void run(const T* in, const bitmask* kept, T* out) {
        using word = std::conditional_t<arithmetic<T>, T, unsigned_of_size<sizeof(T)>>;
        constexpr std::size_t lanes = lanes_at_once<word, Bytes>();
        std::size_t first = 0;
        if constexpr (lanes > 1) {
            // A whole register may be stored only while at least that many results are to come.
            for (const T* const end = out + kept->count; end - out >= std::ptrdiff_t{lanes};
                 first += lanes) {
                const std::uint64_t bits = bits_at<lanes>(kept->words, first);
                store(reinterpret_cast<word*>(out),
                      compressed<lanes>(reinterpret_cast<const word*>(in + first), bits));
                out += std::popcount(bits);
            }
        }
        kept->for_each([&](std::size_t index) { *out++ = in[index]; }, first);
    }

private:
    template <class T, std::size_t Bytes>
    static constexpr std::size_t lanes_at_once() {
        if (x86_vectors && Bytes == 16) return 1; // SSE2 has no shuffle by a variable
        constexpr std::size_t lanes = lanes_in<T, Bytes>;
        return lanes < 4 ? 1 : Bytes == 64 && sizeof(T) >= 4 ? lanes : smaller(lanes, 8);
    }

    template <std::size_t Lanes, class T>
    PARSCAN_INLINE static pack<T, Lanes> compressed(const T* in, std::uint64_t bits) {
        if constexpr (Lanes * sizeof(T) == 64) {
            pack<T, Lanes> values = load<T, Lanes>(in);
            compress_lanes(values, bits);
            return values;
        } else if constexpr (sizeof(T) == 1) {
            const auto wide = permute(load<std::uint16_t, Lanes>(in), set_bits<Lanes>.of[bits]);
            return detail::convert<T>(wide);
        } else {
            return permute(load<T, Lanes>(in), set_bits<Lanes>.of[bits]);
        }
    }

    template <class T, std::size_t Lanes>
    PARSCAN_INLINE static pack<T, Lanes> permute(const pack<T, Lanes>& x,
                                                 const std::uint8_t* places) {
        const auto indices = load<unsigned_of_size<sizeof(T)>, Lanes>(places);
#if defined(__clang__)
        return {__builtin_shufflevector(x.lanes, indices.lanes)};
#else
        return {__builtin_shuffle(x.lanes, indices.lanes)};
#endif
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
