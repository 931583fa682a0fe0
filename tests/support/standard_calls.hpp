#pragma once

// Checks the standard calls on one input against plain loops.

#include "support/catch.hpp"
#include "support/samples.hpp"

#include <parscan/parscan.hpp>

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

struct layout {
    std::size_t in_offset = 0;
    std::size_t out_offset = 0;
    bool in_place = false;
};

// The calls are passed in as functions, so that the checks are compiled once for all policies.
template <class T>
struct standard_calls {
    std::function<T*(const T*, const T*, T*)> inclusive;
    std::function<T*(const T*, const T*, T*, T)> inclusive_from;
    std::function<T*(const T*, const T*, T*, T)> exclusive;
    std::function<T(const T*, const T*, T)> reduce;
};

// `with(use)` calls `use` with a policy.
template <class T, class Op, class With>
standard_calls<T> calls_under(With with) {
    return {[with](const T* first, const T* last, T* out) {
                return with(
                    [&](auto how) { return parscan::inclusive_scan(how, first, last, out, Op{}); });
            },
            [with](const T* first, const T* last, T* out, T init) {
                return with([&](auto how) {
                    return parscan::inclusive_scan(how, first, last, out, Op{}, init);
                });
            },
            [with](const T* first, const T* last, T* out, T init) {
                return with([&](auto how) {
                    return parscan::exclusive_scan(how, first, last, out, init, Op{});
                });
            },
            [with](const T* first, const T* last, T init) {
                return with(
                    [&](auto how) { return parscan::reduce(how, first, last, init, Op{}); });
            }};
}

template <class T>
void check_against(const standard_calls<T>& calls, const std::vector<T>& values,
                   const std::vector<T>& inclusive, const std::vector<T>& prefixes, layout place) {
    CAPTURE(values.size(), place.in_offset, place.out_offset, place.in_place);
    const T& init = prefixes.front();
    const auto check = [&](const char* call, auto scan, std::span<const T> wanted) {
        INFO(call);
        const fenced<T> in(values, place.in_offset, init);
        const fenced<T> apart(values, place.out_offset, init);
        const fenced<T>& out = place.in_place ? in : apart;
        REQUIRE(scan(in.begin(), in.end(), out.begin()) == out.end());
        require_same(out, wanted);
        REQUIRE(out.intact());
        if (!place.in_place) require_same(in, values);
    };
    const auto seeded = [&](const auto& scan) {
        return [&](const T* first, const T* last, T* out) { return scan(first, last, out, init); };
    };
    check("inclusive_scan", calls.inclusive, inclusive);
    check("inclusive_scan with init", seeded(calls.inclusive_from), std::span(prefixes).subspan(1));
    check("exclusive_scan", seeded(calls.exclusive), std::span(prefixes).first(values.size()));
    const fenced<T> in(values, place.in_offset, init);
    REQUIRE(calls.reduce(in.begin(), in.end(), init) == prefixes.back());
}

template <class Op, class T>
void check_standard_calls(const standard_calls<T>& calls, const std::vector<T>& values,
                          const T& init, layout place = {}) {
    check_against(calls, values, plain_inclusive_scan<Op>(values), plain_prefixes<Op>(values, init),
                  place);
}
