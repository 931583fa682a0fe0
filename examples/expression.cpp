// Evaluates a long expression of digits, +, * and brackets, modulo 2^64. A scan finds the depth of
// each operand, a stable sort groups them by depth, and each depth is then two keyed reductions.

#include "compare.hpp"

#include <parscan/parscan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace {

using parscan::par;
using numbers = std::vector<std::uint64_t>;

std::string random_expression(std::size_t size) {
    std::mt19937 random(1);
    std::string text = "(";
    for (std::size_t depth = 0;; text += random() % 2 == 0 ? '+' : '*') {
        for (; depth < 12 && random() % 4 == 0; ++depth) text += '(';
        text += static_cast<char>('1' + random() % 9);
        for (; depth > 0 && random() % 4 == 0; --depth) text += ')';
        if (text.size() > size) return text.append(depth + 1, ')');
    }
}

std::uint64_t evaluate_with_a_stack(const std::string& text) {
    numbers sums{0};
    numbers products{1};
    for (const char symbol : text) {
        if (symbol == '(') {
            sums.push_back(0);
            products.push_back(1);
        } else if (symbol == ')') {
            products.end()[-2] *= sums.back() + products.back();
            sums.pop_back();
            products.pop_back();
        } else if (symbol == '+') {
            sums.back() += std::exchange(products.back(), 1);
        } else if (symbol != '*') {
            products.back() *= static_cast<std::uint64_t>(symbol - '0');
        }
    }
    return products.back();
}

// The values of the brackets that hold these operands, given those of the brackets among them.
numbers evaluate_level(const std::string& text, std::span<const unsigned> operands,
                       const numbers& inner) {
    const auto count = [&](auto test) {
        std::vector<unsigned> counts(operands.size());
        parscan::ranges::inclusive_scan(par, operands | std::views::transform(test), counts);
        return counts;
    };
    const auto brackets = count([&](unsigned at) { return text[at] == '('; });
    const auto terms = count([&](unsigned at) { return text[at - 1] != '*'; });
    const auto groups = count([&](unsigned at) { return text[at - 1] == '('; });

    numbers values(operands.size());
    parscan::transform(par, operands.begin(), operands.end(), brackets.begin(), values.begin(),
                       [&](unsigned at, unsigned bracket) {
                           return text[at] == '(' ? inner[bracket - 1]
                                                  : static_cast<std::uint64_t>(text[at] - '0');
                       });
    // Keying a term by its group as well keeps that number for the next step.
    std::vector<std::uint64_t> keys(operands.size());
    parscan::transform(par, groups.begin(), groups.end(), terms.begin(), keys.begin(),
                       [](std::uint64_t group, unsigned term) { return group << 32 | term; });
    numbers term_keys(terms.back());
    numbers products(terms.back());
    parscan::reduce_by_key(par, keys.begin(), keys.end(), values.begin(), term_keys.begin(),
                           products.begin(), std::equal_to<>{}, std::multiplies<>{});
    numbers sums(groups.back());
    parscan::reduce_by_key(par, term_keys.begin(), term_keys.end(), products.begin(), keys.begin(),
                           sums.begin(),
                           [](std::uint64_t a, std::uint64_t b) { return a >> 32 == b >> 32; });
    return sums;
}

std::uint64_t evaluate_with_scans(const std::string& text) {
    std::vector<int> depth(text.size());
    parscan::transform_exclusive_scan(
        par, text.begin(), text.end(), depth.begin(), 0, std::plus<>{},
        [](char symbol) { return int{symbol == '('} - int{symbol == ')'}; });

    const auto places = std::views::iota(1U, static_cast<unsigned>(text.size()));
    std::vector<unsigned> operands(text.size());
    operands.erase(parscan::copy_if(par, places.begin(), places.end(), text.begin() + 1,
                                    operands.begin(),
                                    [](char symbol) { return symbol == '(' || symbol >= '0'; }),
                   operands.end());
    std::vector<int> levels(operands.size());
    parscan::gather(par, operands.begin(), operands.end(), depth.begin(), levels.begin());
    parscan::radix_sort(par, levels, operands);

    numbers brackets;
    for (auto end = levels.end(); end != levels.begin();) {
        const auto begin = std::lower_bound(levels.begin(), end, end[-1]);
        brackets = evaluate_level(
            text,
            {operands.begin() + (begin - levels.begin()), static_cast<std::size_t>(end - begin)},
            brackets);
        end = begin;
    }
    return brackets.front();
}

} // namespace

int main() {
    const std::string text = random_expression(5'000'000);
    compare(
        "expression of 5 million symbols", std::uint64_t{},
        [&](auto& value) { value = evaluate_with_a_stack(text); },
        [&](auto& value) { value = evaluate_with_scans(text); });
}
