#pragma once

// All that is asked of MPI.

#include <parscan/detail/runtime/platform.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/error.hpp>
#include <parscan/detail/support/index_range.hpp>

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace parscan {
namespace mpi {

// What the other ranks throw when one rank's part of a call has thrown.
class rank_error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace mpi

namespace detail::inline PARSCAN_TARGET {

// MPI returns an error only if the user has set a handler that does not abort.
inline void check_mpi(int code) {
    if (code == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    MPI_Error_string(code, text.data(), &length);
    fail<std::runtime_error>((std::string("parscan: MPI failed: ") + text.data()).c_str());
}

class ranks {
public:
    explicit ranks(MPI_Comm communicator) : communicator_(communicator) {
        int between_groups = 0;
        if (communicator != MPI_COMM_NULL) {
            check_mpi(MPI_Comm_test_inter(communicator, &between_groups));
        }
        if (communicator == MPI_COMM_NULL || between_groups != 0) {
            fail<std::invalid_argument>("parscan: comm is null or an intercommunicator");
        }
        check_mpi(MPI_Comm_rank(communicator, &own_));
        check_mpi(MPI_Comm_size(communicator, &count_));
    }

    [[nodiscard]] std::size_t own() const { return static_cast<std::size_t>(own_); }
    [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(count_); }

    // Calls `use` with the value of each rank. Many values need memory, and no rank enters the
    // collective until all have it.
    template <class T, class Use>
        requires std::is_trivially_copyable_v<T>
    void gather(const T& mine, Use use) const {
        std::array<T, 4096 / sizeof(T)> few; // NOLINT(*-member-init): filled by MPI
        std::vector<T> many;
        if (count() > few.size()) agree(attempt([&] { many.resize(count()); }));
        T* const all = many.empty() ? few.data() : many.data();
        check_mpi(
            MPI_Allgather(&mine, sizeof(T), MPI_BYTE, all, sizeof(T), MPI_BYTE, communicator_));
        use(std::span<const T>(all, count()));
    }

    template <class T>
        requires std::is_trivially_copyable_v<T>
    void broadcast(T& value, std::size_t from) const {
        check_mpi(MPI_Bcast(&value, sizeof(T), MPI_BYTE, static_cast<int>(from), communicator_));
    }

    // Throws on every rank if `error` is set on any. Returns whether `flag` is set on any.
    // NOLINTNEXTLINE(*-use-nodiscard): most callers have no flag
    bool agree(const std::exception_ptr& error, bool flag = false) const {
        const int mine = error ? own_ : flag ? count_ : count_ + 1;
        int first = 0;
        check_mpi(MPI_Allreduce(&mine, &first, 1, MPI_INT, MPI_MIN, communicator_));
        throw_if_any(error, smaller(static_cast<std::size_t>(first), count()));
        return first == count_;
    }

    // `first_failed` is count() if no rank has failed.
    void throw_if_any(const std::exception_ptr& own_error, std::size_t first_failed) const {
        if (own_error) std::rethrow_exception(own_error);
        if (first_failed == count()) return;
        fail<mpi::rank_error>(
            ("parscan: the call threw on rank " + std::to_string(first_failed)).c_str());
    }

    // This rank's share of the CPUs that it may use. The first call on a communicator is
    // collective, and leaves the answer there as an attribute.
    [[nodiscard]] std::size_t own_cpus() const {
        static const int key = [] {
            int created = 0;
            check_mpi(MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &created,
                                             nullptr));
            return created;
        }();
        void* cpus = nullptr;
        int known = 0;
        check_mpi(MPI_Comm_get_attr(communicator_, key, static_cast<void*>(&cpus), &known));
        if (known == 0) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): an attribute is a pointer's worth of bits
            cpus = reinterpret_cast<void*>(larger(usable_cpus() / ranks_on_own_cpus(), 1));
            check_mpi(MPI_Comm_set_attr(communicator_, key, cpus));
        }
        return reinterpret_cast<std::uintptr_t>(cpus);
    }

private:
    // Ranks that a launcher has bound to different CPUs of a host do not compete.
    [[nodiscard]] std::size_t ranks_on_own_cpus() const {
        MPI_Comm host = MPI_COMM_NULL;
        check_mpi(
            MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host));
        const affinity mine = process_affinity();
        std::ptrdiff_t rivals = 0;
        const std::exception_ptr error = attempt([&] {
            ranks(host).gather(mine, [&](std::span<const affinity> all) {
                rivals = std::ranges::count_if(
                    all, [&](const affinity& other) { return may_compete(mine, other); });
            });
        });
        check_mpi(MPI_Comm_free(&host));
        agree(error);
        return static_cast<std::size_t>(rivals);
    }

    MPI_Comm communicator_;
    int own_ = 0;
    int count_ = 0;
};

} // namespace detail::inline PARSCAN_TARGET
} // namespace parscan
