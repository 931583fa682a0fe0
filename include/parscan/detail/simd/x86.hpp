#pragma once

// All that is particular to x86-64: its instruction sets, builtins and register constraints.

#include <parscan/detail/simd/pack.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/number.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace parscan::detail::inline PARSCAN_TARGET {

inline constexpr bool x86_vectors = true;

struct cpuid_result {
    unsigned eax, ebx, ecx, edx;
};

inline cpuid_result cpuid_leaf(unsigned leaf) noexcept {
    cpuid_result out{};
    asm("cpuid" : "=a"(out.eax), "=b"(out.ebx), "=c"(out.ecx), "=d"(out.edx) : "a"(leaf), "c"(0));
    return out;
}

// `__builtin_cpu_supports` needs a run-time library that clang-cl and Zig do not link.
inline std::size_t widest_supported() noexcept {
    const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
    constexpr unsigned osxsave_and_avx = 1U << 27 | 1U << 28;
    constexpr unsigned avx2 = 1U << 5;
    constexpr unsigned avx512_f_dq_bw_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31;
    if (cpuid_leaf(0).eax < 7 || !has(cpuid_leaf(1).ecx, osxsave_and_avx)) return 16;
    unsigned saved = 0; // a bit for each kind of register that the operating system saves
    asm volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    const unsigned features = cpuid_leaf(7).ebx;
    if (!has(saved, 0b110) || !has(features, avx2)) return 16;
    return has(saved, 0b1110'0000) && has(features, avx512_f_dq_bw_vl) ? 64 : 32;
}

constexpr const char* name_of_width(std::size_t bytes) {
    return bytes == 64 ? "avx512" : bytes == 32 ? "avx2" : "sse2";
}

#define PARSCAN_AVX2 [[gnu::target("avx2")]]
#if defined(__clang__) && __clang_major__ >= 18 && __clang_major__ <= 21
// In these versions, -mno-evex512 or the chosen processor may have turned 512 bits off.
#define PARSCAN_AVX512                                                                             \
    [[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,evex512"), clang::min_vector_width(512)]]
#elif defined(__clang__)
#define PARSCAN_AVX512                                                                             \
    [[gnu::target("avx512f,avx512bw,avx512dq,avx512vl"), clang::min_vector_width(512)]]
#else
#define PARSCAN_AVX512 [[gnu::target("avx512f,avx512bw,avx512dq,avx512vl")]]
#endif

template <class Kernel, class... Arguments>
PARSCAN_AVX2 PARSCAN_KERNEL auto run_avx2(Kernel /*kernel*/, Arguments... arguments) {
    return Kernel::template run<32>(arguments...);
}

template <class Kernel, class... Arguments>
PARSCAN_AVX512 PARSCAN_KERNEL auto run_avx512(Kernel /*kernel*/, Arguments... arguments) {
    return Kernel::template run<64>(arguments...);
}

template <class Vector>
inline void make_vector_opaque(Vector& value) {
    if constexpr (sizeof value == 16 || arithmetic<Vector>) {
        asm("" : "+x"(value));
    } else {
        asm("" : "+m"(value));
    }
}

template <class Vector>
    requires(sizeof(Vector) == 32)
PARSCAN_AVX2 inline void make_vector_opaque(Vector& value) {
    asm("" : "+x"(value));
}

template <class Vector>
    requires(sizeof(Vector) == 64)
PARSCAN_AVX512 inline void make_vector_opaque(Vector& value) {
    asm("" : "+v"(value));
}

// The integer of a lane's size in which the compilers' own builtins are declared.
template <class T>
using builtin_word = std::conditional_t<sizeof(T) == 4, int, long long>;

// Gives `x` the bits of a vector of another type.
template <class T, std::size_t Lanes, class Vector>
PARSCAN_INLINE void assign_bits(pack<T, Lanes>& x, const Vector& bits) {
    x.lanes = reinterpret_cast<typename pack<T, Lanes>::vector>(bits);
}

template <std::unsigned_integral Mask>
PARSCAN_AVX512 inline void make_mask_opaque(Mask& mask) {
    asm("" : "+k"(mask));
}

// Replaces the lanes of `x` whose bit is set. The compiler folds this into the instruction that
// made `other`.
template <class T, std::size_t Lanes>
PARSCAN_AVX512 inline void merge_lanes(pack<T, Lanes>& x, std::uint64_t bits,
                                       const pack<T, Lanes>& other) {
    const auto mask = static_cast<unsigned_of_size<Lanes / 8>>(bits);
    using word = std::conditional_t<std::floating_point<T>, T, builtin_word<T>>;
    auto kept = bits_as<word>(x).lanes;
    const auto put = bits_as<word>(other).lanes;
#if defined(__clang__)
    if constexpr (std::same_as<word, float>) kept = __builtin_ia32_selectps_512(mask, put, kept);
    if constexpr (std::same_as<word, double>) kept = __builtin_ia32_selectpd_512(mask, put, kept);
    if constexpr (std::same_as<word, int>) kept = __builtin_ia32_selectd_512(mask, put, kept);
    if constexpr (std::same_as<word, long long>) kept = __builtin_ia32_selectq_512(mask, put, kept);
#else
    if constexpr (std::same_as<word, float>) {
        kept = __builtin_ia32_blendmps_512_mask(kept, put, mask);
    }
    if constexpr (std::same_as<word, double>) {
        kept = __builtin_ia32_blendmpd_512_mask(kept, put, mask);
    }
    if constexpr (std::same_as<word, int>) kept = __builtin_ia32_blendmd_512_mask(kept, put, mask);
    if constexpr (std::same_as<word, long long>) {
        kept = __builtin_ia32_blendmq_512_mask(kept, put, mask);
    }
#endif
    assign_bits(x, kept);
}

// Replaces the upper half of `x`. For the same shuffle GCC picks a slower instruction.
template <class T, std::size_t Lanes>
PARSCAN_AVX2 inline void merge_upper_half(pack<T, Lanes>& x, const pack<T, Lanes>& other) {
    const auto merged =
        __builtin_ia32_blendpd256(bits_as<double>(x).lanes, bits_as<double>(other).lanes, 0b1100);
    assign_bits(x, merged);
}

// In a register: compressing straight to memory is very slow on AMD processors.
template <class T, std::size_t Lanes>
PARSCAN_AVX512 inline void compress_lanes(pack<T, Lanes>& x, std::uint64_t bits) {
    const auto mask = static_cast<unsigned_of_size<Lanes / 8>>(bits);
    auto words = bits_as<builtin_word<T>>(x).lanes;
    if constexpr (Lanes == 16) words = __builtin_ia32_compresssi512_mask(words, words, mask);
    if constexpr (Lanes == 8) words = __builtin_ia32_compressdi512_mask(words, words, mask);
    assign_bits(x, words);
}

// The 16 bytes at an address.
PARSCAN_INLINE auto unit_at(const unsigned char* place) {
    return load<int, 4>(reinterpret_cast<const int*>(place)).lanes;
}

// Fills a register with runs of 16 bytes that lie `apart`. GCC makes several shuffles of each
// insertion that is not a builtin.
template <class T, std::size_t Lanes>
    requires(sizeof(T) * Lanes == 32)
PARSCAN_AVX2 inline void gather_units(pack<T, Lanes>& x, const unsigned char* from,
                                      std::ptrdiff_t apart) {
#if defined(__clang__)
    auto units = __builtin_shufflevector(unit_at(from), unit_at(from), 0, 1, 2, 3, -1, -1, -1, -1);
#else
    auto units = __builtin_ia32_si256_si(unit_at(from));
#endif
    units = __builtin_ia32_vinsertf128_si256(units, unit_at(from + apart), 1);
    assign_bits(x, units);
}

template <class T, std::size_t Lanes>
    requires(sizeof(T) * Lanes == 64)
PARSCAN_AVX512 inline void gather_units(pack<T, Lanes>& x, const unsigned char* from,
                                        std::ptrdiff_t apart) {
#if defined(__clang__)
    auto units = __builtin_shufflevector(unit_at(from), unit_at(from), 0, 1, 2, 3, -1, -1, -1, -1,
                                         -1, -1, -1, -1, -1, -1, -1, -1);
    units = __builtin_ia32_inserti32x4(units, unit_at(from + apart), 1);
    units = __builtin_ia32_inserti32x4(units, unit_at(from + 2 * apart), 2);
    units = __builtin_ia32_inserti32x4(units, unit_at(from + 3 * apart), 3);
#else
    auto units = __builtin_ia32_si512_si(unit_at(from));
    units = __builtin_ia32_inserti32x4_mask(units, unit_at(from + apart), 1, units, UINT16_MAX);
    units = __builtin_ia32_inserti32x4_mask(units, unit_at(from + 2 * apart), 2, units, UINT16_MAX);
    units = __builtin_ia32_inserti32x4_mask(units, unit_at(from + 3 * apart), 3, units, UINT16_MAX);
#endif
    assign_bits(x, units);
}

template <class T, std::size_t Lanes>
    requires(sizeof(T) * Lanes == 32)
PARSCAN_AVX2 inline void scatter_units(const pack<T, Lanes>& x, unsigned char* to,
                                       std::ptrdiff_t apart) {
    const auto units = bits_as<int>(x).lanes;
    store(reinterpret_cast<int*>(to), pack<int, 4>{__builtin_ia32_vextractf128_si256(units, 0)});
    store(reinterpret_cast<int*>(to + apart),
          pack<int, 4>{__builtin_ia32_vextractf128_si256(units, 1)});
}

template <int Unit = 0, class T, std::size_t Lanes>
    requires(sizeof(T) * Lanes == 64)
PARSCAN_AVX512 inline void scatter_units(const pack<T, Lanes>& x, unsigned char* to,
                                         std::ptrdiff_t apart) {
    const auto unit = __builtin_ia32_extracti32x4_mask(bits_as<int>(x).lanes, Unit,
                                                       pack<int, 4>{}.lanes, UINT8_MAX);
    store(reinterpret_cast<int*>(to), pack<int, 4>{unit});
    if constexpr (Unit < 3) scatter_units<Unit + 1>(x, to + apart, apart);
}

// The top bit of each of 16 bytes.
template <class Bytes>
PARSCAN_INLINE unsigned top_bits_of_16(const Bytes& bytes) {
    return static_cast<unsigned>(__builtin_ia32_pmovmskb128(bytes.lanes));
}

// Stores 16 aligned bytes past the cache.
template <class T, std::size_t Lanes>
PARSCAN_INLINE void store_past_cache(T* to, const pack<T, Lanes>& x) {
    using words [[gnu::vector_size(16), gnu::may_alias]] = long long;
#if defined(__clang__)
    __builtin_nontemporal_store(bits_as<long long>(x).lanes, reinterpret_cast<words*>(to));
#else
    __builtin_ia32_movntdq(reinterpret_cast<words*>(to), bits_as<long long>(x).lanes);
#endif
}

inline void fence_stores_past_cache() noexcept { __builtin_ia32_sfence(); }

} // namespace parscan::detail::inline PARSCAN_TARGET
