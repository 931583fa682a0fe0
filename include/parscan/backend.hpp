#pragma once

#include <parscan/detail/support/compiler.hpp>

#include <concepts>
#include <cstddef>

namespace parscan {

// What a backend is given to run: phases of parallel work with a serial step between them.
//
// In each phase the backend calls `work` at least once and at most once for each worker number,
// on any threads, together or one after another. Each call takes work until none is left. When
// all have returned, and unless the phase was the last, it calls `after` once. Each of these
// stages must happen before the next, in the sense of the memory model.
class phased_work {
public:
    phased_work(const phased_work&) = delete;
    phased_work& operator=(const phased_work&) = delete;

    [[nodiscard]] std::size_t workers() const noexcept { return workers_; }
    [[nodiscard]] std::size_t phases() const noexcept { return phases_; }

    virtual void work(std::size_t phase, std::size_t worker) noexcept = 0;
    virtual void after(std::size_t phase) noexcept = 0;

protected:
    PARSCAN_INLINE phased_work(std::size_t workers, std::size_t phases) noexcept
        : workers_(workers), phases_(phases) {}
    ~phased_work() = default;

private:
    std::size_t workers_;
    std::size_t phases_;
};

// Where a policy runs. `concurrency` is the most workers to ask for, the caller among them, and
// `run` returns when the work is done. Calls to both may nest, and overlap from many threads.
template <class Backend>
concept backend = requires(Backend& where, phased_work& work) {
    { where.concurrency() } -> std::convertible_to<std::size_t>;
    where.run(work);
};

// A backend may also say whether its workers are worth calling on for less work than waking takes.
// Only `par` asks. It asks again at the end of a call that could have used them, so this must not
// throw.
template <class Backend>
concept sleeping_backend = backend<Backend> && requires(Backend& where) {
    { where.takes_brief_work() } -> std::convertible_to<bool>;
};

} // namespace parscan
