#pragma once

// The outputs through which a rank scans floating values alone, and then adds its carry.

#include <parscan/detail/io/function.hpp>
#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/writer.hpp>
#include <parscan/detail/scan/bounded.hpp>
#include <parscan/detail/scan/kernel.hpp>
#include <parscan/detail/support/compiler.hpp>

#include <atomic>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Stores nothing, and notes whether any value was so large or small that a carry could take it out
// of range. A zero counts too, as it may have underflowed.
template <floating Value, bool Watches = true>
struct range_watch {
    using iterator_category = std::random_access_iterator_tag;
    using value_type = Value;
    using difference_type = std::ptrdiff_t;
    using reference = range_watch;
    using pointer = void;

    std::atomic<bool>* extreme; // null if that is not asked

    static bool moderate(const Value& value) {
        return exponent_of(value) > -bounded<Value>::limit / 2 &&
               exponent_of(value) < bounded<Value>::limit / 2;
    }

    void operator=(const Value& value) const { // NOLINT(*-unconventional-assign-operator)
        if (Watches && extreme != nullptr && !moderate(value) &&
            !extreme->load(std::memory_order_relaxed)) {
            extreme->store(true, std::memory_order_relaxed);
        }
    }
    range_watch operator*() const { return *this; }
    range_watch& operator++() { return *this; }
    range_watch& operator+=(difference_type /*count*/) { return *this; }
};

template <floating Value, bool Watches>
inline constexpr bool writes_separate_objects<range_watch<Value, Watches>> = true;

// Stores op(carry, value) for each value.
template <class Value, class Op, class Out>
struct after_carry {
    using iterator_category =
        std::conditional_t<random_access<Out>, std::random_access_iterator_tag,
                           std::output_iterator_tag>;
    using value_type = Value;
    using difference_type = std::ptrdiff_t;
    using reference = after_carry&;
    using only_advances = void;
    using pointer = void;

    Value carry;
    const Op* op;
    Out out;
    bool streaming = false;

    void operator=(const Value& value) { // NOLINT(*-unconventional-assign-operator)
        Value left = carry;
        auto own = *op; // it may change itself
        detail::write(out, detail::combined(own, left, Value(value)));
    }
    after_carry& operator*() { return *this; }
    after_carry& operator++() {
        ++out;
        return *this;
    }
    after_carry& operator+=(difference_type count) {
        out += count;
        return *this;
    }
};

template <class Value, class Op, class Out>
inline constexpr bool writes_separate_objects<after_carry<Value, Op, Out>> =
    writes_separate_objects<Out>;

// The vector kernels of a sum need no buffer for either output.

template <floating T>
class writer<T, range_watch<T, false>> {
public:
    static constexpr std::size_t capacity = writer<T, T*>::capacity;

    writer(range_watch<T, false> /*out*/, bool /*streaming*/) {}

    static bool buffered() { return false; }
    static no_output place() { return {}; }
    static void commit(std::size_t /*count*/) {}
};

template <class T>
struct sink_after_carry {
    T carry;
    array_sink<T> out;

    template <std::size_t Lanes, std::size_t Registers>
    PARSCAN_KERNEL_STEP void write(std::size_t first,
                                   const registers<T, Lanes, Registers>& group) const {
        registers<T, Lanes, Registers> sums;
        PARSCAN_UNROLL
        for (std::size_t index = 0; index < Registers; ++index)
            sums[index] = vector_plus::combine(splat<Lanes>(carry), group[index]);
        out.write(first, sums);
    }
};

template <floating T>
class writer<T, after_carry<T, arithmetic_operator<vector_plus, T>, T*>> : stream_guard,
                                                                           public writer<T, T*> {
public:
    writer(const after_carry<T, arithmetic_operator<vector_plus, T>, T*>& to, bool /*streaming*/)
        : stream_guard(to.streaming), writer<T, T*>(to.out, to.streaming), carry_(to.carry) {}

    sink_after_carry<T> place() { return {carry_, writer<T, T*>::place()}; }

private:
    T carry_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
