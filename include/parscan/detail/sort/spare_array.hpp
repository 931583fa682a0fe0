#pragma once

#include <parscan/detail/runtime/platform.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

// Room for a copy of an array, with an object in each place for a sort to assign to.
template <class T>
class spare_array {
public:
    // For a type that is trivially copyable. The places are not initialised.
    explicit spare_array(std::size_t size)
        : data_(map(size)), size_(size), mapped_(data_ != nullptr) {
        if (!mapped_) data_ = std::allocator<T>{}.allocate(size);
    }

    template <class Iterator>
    spare_array(Iterator original, std::size_t size) : spare_array(size) {
        if constexpr (!std::is_trivially_copyable_v<T>) {
            // The type need not have a default constructor, so the objects are moved-from ones.
            for (std::size_t index = 0; index < size; ++index, static_cast<void>(++original)) {
                *original =
                    std::move(*std::construct_at(data_ + index, std::ranges::iter_move(original)));
            }
        }
    }

    spare_array(const spare_array&) = delete;
    spare_array& operator=(const spare_array&) = delete;

    ~spare_array() {
        std::destroy_n(data_, size_);
        if (mapped_) {
            unmap_large_pages(data_, size_ * sizeof(T));
        } else {
            std::allocator<T>{}.deallocate(data_, size_);
        }
    }

    [[nodiscard]] T* data() const { return data_; }

private:
    // Null if the array is to come from the heap. A mapping is aligned only to a page.
    static T* map(std::size_t size) {
        if (size * sizeof(T) < tuning::least_mapped_bytes || alignof(T) > 4 * tuning::kib) {
            return nullptr;
        }
        return static_cast<T*>(map_large_pages(size * sizeof(T)));
    }

    T* data_;
    std::size_t size_;
    bool mapped_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
