#pragma once

// A recurrence of complex numbers, as a scan of maps in rows.

#include <parscan/detail/call/arguments.hpp>
#include <parscan/detail/io/indexed_position.hpp>
#include <parscan/detail/io/zip_iterator.hpp>
#include <parscan/detail/reduce/entry.hpp>
#include <parscan/detail/rows/tile.hpp>
#include <parscan/detail/scan/entry.hpp>

#include <cstddef>
#include <limits>

namespace parscan::detail::inline PARSCAN_TARGET {

// a * x + b, by the textbook's formula.
struct complex_step {
    template <complex_number T>
    PARSCAN_INLINE T operator()(const T& x, const T& a, const T& b) const {
        const T product = complex_product{}(a, x);
        return {product.real() + b.real(), product.imag() + b.imag()};
    }
};

template <complex_number T>
struct complex_map {
    T factor;
    T term;
};

// One coefficient for all elements.
template <class T>
class repeat_iterator : public indexed_position<repeat_iterator<T>> {
public:
    using value_type = T;
    using reference = T;

    repeat_iterator() = default;
    explicit repeat_iterator(T value) : value_(value) {}

    T operator*() const { return value_; }

private:
    T value_{};
};

// Whether the coefficients can magnify an error by more than a few bits.
template <class T, class Policy, class A>
bool may_diverge(const Policy& policy, A a, std::size_t size) {
    using real_type = typename T::value_type;
    auto squared_size = [](value_of<A> coefficient) {
        const auto z = detail::cast<T>(coefficient);
        return z.real() * z.real() + z.imag() * z.imag();
    };
    maximum larger_of;
    const real_type most = detail::any_reduce(
        policy, detail::transformed(squared_size, a),
        detail::advanced(a, is_instance<A, repeat_iterator> ? 1 : size), larger_of, real_type{1});
    const real_type excess = most - 1;
    return is_nan(most) || (excess > 4 * std::numeric_limits<real_type>::epsilon() &&
                            excess * static_cast<real_type>(size) > 8);
}

// Returns the last x.
template <complex_number T, class Policy, class A, class B, class Out>
T complex_recurrence(const Policy& policy, A a, B b, Out out, std::size_t size, T x) {
    using map = complex_map<T>;
    if (size < row_count * tuning::least_row_length || !row_value<T> ||
        may_diverge<T>(policy, a, size)) {
        for (; size != 0; --size, ++a, ++b, ++out)
            *out = static_cast<value_of<Out>>(
                x = complex_step{}(x, detail::cast<T>(*a), detail::cast<T>(*b)));
        return x;
    }
    auto then = [](map f, map g) {
        return map{complex_product{}(f.factor, g.factor), complex_step{}(f.term, g.factor, g.term)};
    };
    const auto shown = [](map all) { return static_cast<value_of<Out>>(all.term); };
    const auto scan = [&](auto in, auto last) {
        const transform_output_iterator to(shown, out);
        if constexpr (names_one_of<Policy, tag::seq>)
            return (*any_scan<mode::inclusive>(unseq, in, last, to, then, map{T(), x}).total).term;
        else
            return (*any_scan<mode::inclusive>(policy, in, last, to, then, map{T(), x}).total).term;
    };
    if constexpr (is_instance<A, repeat_iterator>) {
        auto make = [factor = detail::cast<T>(*a)](value_of<B> term) {
            return map{factor, detail::cast<T>(term)};
        };
        return scan(detail::transformed(make, b), detail::advanced(b, size));
    } else {
        auto make = [](value_of<A> factor, value_of<B> term) {
            return map{detail::cast<T>(factor), detail::cast<T>(term)};
        };
        return scan(detail::transformed(make, a, b), detail::advanced(a, size));
    }
}

} // namespace parscan::detail::inline PARSCAN_TARGET
