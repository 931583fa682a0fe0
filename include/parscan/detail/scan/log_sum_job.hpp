#pragma once

// A scan under log_add_exp. Rows take an exponential and a logarithm twice for each element. A tile
// that does not climb far needs each only once: it is scaled by its greatest element, and summed.

#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/rows/apply.hpp>
#include <parscan/detail/rows/dispatch.hpp>
#include <parscan/detail/scan/rows_job.hpp>
#include <parscan/detail/scan/running_value.hpp>
#include <parscan/detail/support/log_add_exp.hpp>
#include <parscan/operators.hpp>

#include <cstddef>

namespace parscan::detail::inline PARSCAN_TARGET {

// Replaces each value with a function of it.
struct map_columns_kernel {
    template <std::size_t Bytes, class T, class Function>
    PARSCAN_KERNEL_STEP static void run(T* values, std::size_t columns, Function function) {
        for (; columns != 0; --columns, values += row_count) {
            column_registers<T, Bytes> results; // NOLINT(*-member-init)
            detail::apply(results, function, column_at<Bytes>(values));
            results.write_at(values);
        }
    }
};

template <mode Mode, ieee_number T, class Input, class Out>
class log_sum_job : public rows_scan_job<Mode, T, Input, Out, log_add_exp> {
    using base = rows_scan_job<Mode, T, Input, Out, log_add_exp>;

    // exp(x - greatest), or zero where that is too small to show. So the product of two weights is
    // never subnormal.
    struct weight {
        T greatest;

        PARSCAN_INLINE T operator()(T x) const {
            const T gap = greatest - x;
            const bool shows = gap < T{sizeof(T) == 8 ? 70 : 43};
            return choose(shows, exp_minus(choose(shows, gap, T{0})), T{0});
        }
    };

    // Turns a running sum into a result. The constant is too small to show, and keeps the
    // logarithm from making subnormal numbers, which are slow.
    struct results {
        T carry;
        T factor;

        PARSCAN_INLINE T operator()(T sum) const {
            return carry + log_one_plus(factor * sum + T{sizeof(T) == 8 ? 0x1p-120 : 0x1p-60});
        }
    };

public:
    struct memo : base::memo {
        memo() {} // NOLINT(*-member-init, *-use-equals-default): must not be zeroed

        bool scaled; // the columns are the running sums of exp(x - greatest), in order
        T greatest;
        T sum;
        results shown;
    };

    using base::base;

    PARSCAN_NOINLINE void start(index_range range, memo& tile) {
        tile.shape = this->shape_for(range);
        tile.scaled = tile.shape.length != 0 && sum_scaled(tile);
        if (!tile.scaled) base::start(range, tile);
    }

    T chain(index_range range, T carry, memo& tile) {
        if (tile.scaled && !scales_accurately(carry, tile.greatest)) {
            tile.scaled = false;
            base::start(range, tile);
        }
        if (!tile.scaled) return base::chain(range, carry, tile);
        const T rise = tile.greatest - carry;
        tile.shown = {carry, rise > 0 ? 1 / exp_minus(rise) : weight{carry}(tile.greatest)};
        return this->after_rows(range, tile.shown(tile.sum), tile);
    }

    void finish(index_range range, memo& tile, bool owns_next) {
        if (!tile.scaled) return base::finish(range, tile, owns_next);
        dispatch_rows<map_columns_kernel>(values_of(tile), tile.shape.length, tile.shown);
        drain_buffer(values_of(tile), tile.shape.size(),
                     detail::advanced(this->out_.position(), tile.shape.first));
    }

private:
    static constexpr T most_rise = 16;

    static T* values_of(memo& tile) { return reinterpret_cast<T*>(tile.columns); }

    static T greatest_of(const T* values, std::size_t count) {
        return dispatch<reduce_kernel<vector_maximum>>(array_source<T>{values}, count, *values);
    }

    // Returns false for a tile that climbs, or has a NaN or no finite greatest element.
    bool sum_scaled(memo& tile) {
        T* const values = values_of(tile);
        const std::size_t size = tile.shape.size();
        auto* buffer = reinterpret_cast<unsigned char*>(values);
        staged_rows<T>(this->in_, tile.shape, buffer);
        tile.greatest = greatest_of(values, size);
        if (!is_finite(tile.greatest) ||
            greatest_of(values, smaller(size, 4 * row_count)) < tile.greatest - most_rise)
            return false;
        dispatch_rows<map_columns_kernel>(values, tile.shape.length, weight{tile.greatest});
        tile.sum = scan_tile<vector_plus, Mode>(values, size, values, maybe<T>(0));
        return true;
    }

    // A result is the carry plus a logarithm, and loses digits if the two cancel. So the tile may
    // rise above the carry only by 1, or by half the carry's size. Beside a carry that is nearly
    // zero, the weights that were dropped would show.
    static bool scales_accurately(T carry, T greatest) {
        if (!is_finite(carry) || magnitude_of(carry) < T{0x1p-20}) return false;
        return greatest <= carry + 1 ||
               (greatest <= carry + most_rise && greatest <= carry + magnitude_of(carry) / 2);
    }
};

} // namespace parscan::detail::inline PARSCAN_TARGET
