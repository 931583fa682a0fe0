#pragma once

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/backend.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/thread_pool.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <parscan/detail/support/restore_macros.hpp>

namespace parscan {

// The algorithms that a policy can name.
namespace tag {
struct seq {};
struct unseq {};
struct par {};
struct single_pass {};
struct three_phase {};
struct blelloch {};
struct hillis_steele {};
struct sklansky {};
struct ladner_fischer {};
} // namespace tag

namespace detail {

// Lets a policy refer to a backend that cannot be copied.
template <backend Backend>
struct backend_reference {
    Backend* target;

    [[nodiscard]] PARSCAN_INLINE std::size_t concurrency() const { return target->concurrency(); }
    [[nodiscard]] PARSCAN_INLINE bool takes_brief_work() const
        requires sleeping_backend<Backend>
    {
        return target->takes_brief_work();
    }
    PARSCAN_INLINE void run(phased_work& work) const { target->run(work); }
};

} // namespace detail

// An algorithm and the way to run it. Each setter returns a changed copy.
template <class Algorithm, backend Backend = detail::backend_reference<thread_pool>>
class policy {
public:
    using algorithm = Algorithm;

    explicit constexpr policy(Backend where) : backend_(std::move(where)) {}

    // Runs on `where`. A backend that can be copied is copied; any other must outlive the calls.
    template <class Other>
        requires backend<std::remove_reference_t<Other>>
    [[nodiscard]] constexpr auto on(Other&& where) const {
        using type = std::remove_reference_t<Other>;
        if constexpr (std::copy_constructible<type>) {
            return moved_to(std::forward<Other>(where));
        } else {
            static_assert(std::is_lvalue_reference_v<Other>,
                          "parscan: the backend would be destroyed before the policy is used");
            return moved_to(detail::backend_reference<type>{std::addressof(where)});
        }
    }

    // Uses at most `count` workers, the calling thread among them.
    [[nodiscard]] PARSCAN_INLINE constexpr policy threads(std::size_t count) const {
        if (count == 0) detail::fail<std::invalid_argument>("parscan: threads(n) needs n > 0");
        policy changed = *this;
        changed.threads_ = count;
        return changed;
    }

    // Cuts the input into chunks of `count` elements, however short the input is.
    [[nodiscard]] PARSCAN_INLINE constexpr policy grain(std::size_t count) const {
        if (count == 0) detail::fail<std::invalid_argument>("parscan: grain(n) needs n > 0");
        policy changed = *this;
        changed.grain_ = count;
        return changed;
    }

    [[nodiscard]] constexpr Backend where() const { return backend_; }
    [[nodiscard]] constexpr std::size_t thread_limit() const noexcept { return threads_; }
    // Zero where the library chooses.
    [[nodiscard]] constexpr std::size_t fixed_grain() const noexcept {
        return std::same_as<Algorithm, tag::seq> || std::same_as<Algorithm, tag::unseq> ? 0
                                                                                        : grain_;
    }

private:
    template <class, backend>
    friend class policy;

    template <backend Other>
    [[nodiscard]] constexpr policy<Algorithm, Other> moved_to(Other where) const {
        policy<Algorithm, Other> moved(std::move(where));
        moved.threads_ = threads_;
        moved.grain_ = grain_;
        return moved;
    }

    Backend backend_;
    std::size_t threads_ = SIZE_MAX;
    std::size_t grain_ = 0;
};

namespace detail {

inline constexpr backend_reference<thread_pool> on_default_pool{&process_pool.pool};

// Specialised for each type that calls accept as a policy.
template <class Policy>
struct policy_traits {};

template <class Algorithm, backend Backend>
struct policy_traits<policy<Algorithm, Backend>> {
    static constexpr const auto& native(const policy<Algorithm, Backend>& given) { return given; }
};

} // namespace detail

template <class Policy>
concept execution_policy =
    requires(const Policy& given) { detail::policy_traits<Policy>::native(given); };

namespace detail {

template <execution_policy Policy>
constexpr const auto& native(const Policy& given) {
    return policy_traits<Policy>::native(given);
}

} // namespace detail

// The calling thread alone. Built-in operators use vectors, and any other is a left fold.
inline constexpr policy<tag::seq> seq{detail::on_default_pool};

// The calling thread alone, which may regroup and interleave any operator as `par` does.
inline constexpr policy<tag::unseq> unseq{detail::on_default_pool};
// The fastest way that the library knows for each call.
inline constexpr policy<tag::par> par{detail::on_default_pool};
// Workers claim chunks in order and take the carry from earlier chunks, so memory is read once.
inline constexpr policy<tag::single_pass> single_pass{detail::on_default_pool};
// Total each chunk, scan the totals on one thread, then scan each chunk from its carry.
inline constexpr policy<tag::three_phase> three_phase{detail::on_default_pool};

// `three_phase` with the totals scanned by a network. At grain 1 each is its textbook algorithm.
inline constexpr policy<tag::blelloch> blelloch{detail::on_default_pool};
inline constexpr policy<tag::hillis_steele> hillis_steele{detail::on_default_pool};
inline constexpr policy<tag::sklansky> sklansky{detail::on_default_pool};
inline constexpr policy<tag::ladner_fischer> ladner_fischer{detail::on_default_pool};

} // namespace parscan
