#pragma once

// Jobs whose elements do not depend on each other.

#include <parscan/detail/io/iterators.hpp>
#include <parscan/detail/io/overlap.hpp>
#include <parscan/detail/io/staging.hpp>
#include <parscan/detail/io/stream.hpp>
#include <parscan/detail/io/writer.hpp>
#include <parscan/detail/scan/generic_job.hpp>
#include <parscan/detail/schedule/job.hpp>
#include <parscan/detail/simd/operators.hpp>
#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/tuning.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace parscan::detail::inline PARSCAN_TARGET {

template <class Element>
constexpr workload elementwise_load(std::size_t size) {
    workload load = user_code_load<Element>(size);
    load.least_size = tuning::plain_loop_limit;
    return load;
}

// Reads each element of an input, for the side effects of its transform.
template <class Element, class Input>
class visit_job {
public:
    visit_job(Input in, std::size_t size) : in_(std::move(in)), size_(size) {}

    [[nodiscard]] workload load() const { return elementwise_load<Element>(size_); }

    void operator()(index_range range) {
        // The loop gets vectors as one on a buffer does.
        run_on_buffer(static_cast<char*>(nullptr), range.size(),
                      [first = in_.from(range.begin)](char* /*buffer*/, std::size_t count)
                          PARSCAN_INLINE_LAMBDA {
                              for (auto in = first; count != 0; --count, ++in)
                                  static_cast<void>(*in);
                          });
    }

private:
    Input in_;
    std::size_t size_;
};

// Appends the values of inputs to an output, at most `capacity` at a time.
template <class Value, class Out>
class appender {
public:
    static constexpr std::size_t capacity = SIZE_MAX;

    appender(Out out, bool /*streaming*/, buffering /*when*/) : out_(std::move(out)) {}

    template <class Input>
    void append(Input in, std::size_t count) {
        for (; count != 0; --count, ++in, static_cast<void>(++out_)) detail::write(out_, *in);
    }

private:
    Out out_;
};

// The compiler vectorises a transform of numbers only if nothing can alias their place. So they go
// through a buffer where the output is also an input, and where they are streamed.
template <arithmetic Value, vector_element T>
    requires(!std::is_const_v<T>)
class appender<Value, T*> {
public:
    static constexpr std::size_t capacity = writer<T, T*>::capacity;

    appender(T* out, bool streaming, buffering when) : out_(out, streaming, when) {}

    template <class Input>
    void append(Input in, std::size_t count) {
        fill_buffer(std::move(in), count, out_.place().data);
        out_.commit(count);
    }

private:
    writer<T, T*> out_;
};

// Copies an input to an output.
template <class Input, class Out>
class copy_job {
public:
    copy_job(Input in, std::size_t size, Out out, overlap shared)
        : in_(std::move(in)), size_(size), out_(std::move(out)),
          stores_(should_stream<value_of<Out>, Out>(size, shared)),
          when_(shared == overlap::none ? buffering::to_stream : buffering::always) {}

    [[nodiscard]] workload load() const { return elementwise_load<typename Input::value>(size_); }

    void operator()(index_range range) {
        appender<typename Input::value, Out> out(detail::advanced(out_, range.begin),
                                                 stores_.streaming(), when_);
        while (!range.empty()) {
            const index_range piece = range.take(out.capacity);
            if constexpr (decltype(out)::capacity != SIZE_MAX)
                in_.prefetch(ahead_of<value_of<Out>>(piece, size_));
            out.append(in_.from(piece.begin), piece.size());
        }
    }

private:
    Input in_;
    std::size_t size_;
    Out out_;
    stream_guard stores_;
    buffering when_;
};

} // namespace parscan::detail::inline PARSCAN_TARGET
