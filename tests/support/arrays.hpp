#pragma once

// Arrays of any layout, each between two pages that cannot be touched.

#include <parscan/strided.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <numeric>
#include <random>
#include <span>
#include <vector>

using shape_type = std::vector<std::size_t>;

inline std::size_t size_of(const shape_type& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>{});
}

// Of rank 1 to 5, with short and long extents in any order.
inline shape_type random_shape(std::mt19937_64& random, std::size_t most = 100'000) {
    shape_type shape(1 + random() % (random() % 2 == 0 ? 3 : 5));
    std::size_t size = 1;
    for (std::size_t& extent : shape) {
        const std::uint64_t kind = random() % 8;
        extent = random() % 200 == 0 ? 0
                                     : 1 + random() % std::min(most / size, kind < 3   ? 5
                                                                            : kind < 6 ? 70
                                                                                       : most);
        // Whole pages make lines collide in the cache, and a step more than a block leaves a short
        // one.
        if (extent > 300 && random() % 3 == 0)
            extent = random() % 3 == 0 ? 273 : std::bit_floor(extent);
        size *= std::max<std::size_t>(extent, 1);
    }
    std::ranges::shuffle(shape, random);
    return shape;
}

inline shape_type without(shape_type shape, std::size_t axis) {
    shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
    return shape;
}

// Calls `visit(line, step, index)` for each element in row-major order.
template <class Visit>
void for_each_step(const shape_type& shape, std::size_t axis, Visit visit) {
    const std::size_t inner =
        size_of({shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1, shape.end()});
    for (std::size_t index = 0, size = size_of(shape); index < size; ++index)
        visit(index / inner / shape[axis] * inner + index % inner, index / inner % shape[axis],
              index);
}

template <class T>
class guarded_array {
public:
    // Equal seeds give equal layouts, whose strides may be permuted, padded, negative or zero.
    guarded_array(const shape_type& shape, std::uint64_t seed, bool may_broadcast = false)
        : shape_(shape), strides_(shape.size()) {
        std::mt19937_64 random(seed);
        shape_type order(shape.size());
        std::iota(order.rbegin(), order.rend(), 0);
        if (random() % 3 == 0) std::ranges::shuffle(order, random);
        std::size_t stride = random() % 10 == 0 ? 2 : 1;
        std::size_t origin = 0;
        for (const std::size_t axis : order) {
            const bool backwards = random() % 5 == 0;
            const std::size_t padding = random() % 4 == 0 ? random() % 5 : 0;
            if (random() % 6 == 0 && may_broadcast) continue;
            const std::size_t reach = stride * (std::max<std::size_t>(shape[axis], 1) - 1);
            strides_[axis] = static_cast<std::ptrdiff_t>(stride) * (backwards ? -1 : 1);
            origin += backwards ? reach : 0;
            count_ += reach;
            stride += reach + padding;
        }
        const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
        const std::size_t inside = (count_ * sizeof(T) + page - 1) / page * page;
        bytes_ = inside + 2 * page;
        pages_ = static_cast<char*>(
            mmap(nullptr, bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        mprotect(pages_ + page, inside, PROT_READ | PROT_WRITE);
        lowest_ = reinterpret_cast<T*>(pages_ + page +
                                       (random() % 2 == 0 ? 0 : inside - count_ * sizeof(T)));
        first_ = lowest_ + origin;
    }

    guarded_array(const guarded_array&) = delete;
    guarded_array& operator=(const guarded_array&) = delete;
    ~guarded_array() { munmap(pages_, bytes_); }

    [[nodiscard]] parscan::strided<T> view() const { return {first_, shape_, strides_}; }

    // By its row-major index.
    T& operator[](std::size_t index) const {
        std::ptrdiff_t offset = 0;
        for (std::size_t axis = shape_.size(); axis-- > 0; index /= shape_[axis])
            offset += static_cast<std::ptrdiff_t>(index % shape_[axis]) * strides_[axis];
        return first_[offset];
    }

    template <class Make>
    void fill(Make make) const {
        for (std::size_t index = 0, size = size_of(shape_); index < size; ++index)
            (*this)[index] = make();
    }

    [[nodiscard]] std::vector<T> values() const {
        std::vector<T> all;
        for (std::size_t index = 0, size = size_of(shape_); index < size; ++index)
            all.push_back((*this)[index]);
        return all;
    }

    // Clears the elements, and returns whether the padding is still clear as well.
    [[nodiscard]] bool clears_whole() const {
        fill([] { return T{}; });
        return std::all_of(lowest_, lowest_ + count_, [](const T& value) { return value == T{}; });
    }

private:
    shape_type shape_;
    std::vector<std::ptrdiff_t> strides_;
    std::size_t count_ = 1;
    std::size_t bytes_;
    char* pages_;
    T* lowest_;
    T* first_;
};
