#pragma once

#include <cstddef>

namespace parscan::detail::tuning {

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t cache_line = 64;

// These fix how the built-in operators group floating values: a change alters the bits of results.

// Fewer elements than this go through a plain loop, which beats the cost of choosing a kernel.
inline constexpr std::size_t plain_loop_limit = 32;
// A scan runs the Sklansky network within a group, the widest register of any instruction set.
inline constexpr std::size_t group_bytes = 64;
// A reduction keeps this many bytes of independent sums, to hide the latency of addition.
inline constexpr std::size_t accumulator_bytes = 128;
// The default chunk of the vector kernels. Rounding errors build up only within one.
inline constexpr std::size_t tile_bytes = 32 * kib;
template <class T>
inline constexpr std::size_t tile_of = tile_bytes / sizeof(T);
// What a kernel takes at a time where it needs a buffer, or where reading alternates with writing.
inline constexpr std::size_t piece_bytes = 2 * kib;

// A piece in which no more segments end than this is reduced one segment at a time.
inline constexpr std::size_t few_tails = 2;

// Any other operator on small values scans so many rows side by side. The length of a row is an odd
// number of cache lines, so that the rows fall in different sets of the cache.
inline constexpr std::size_t row_count = 16;
inline constexpr std::size_t row_bytes = 17 * cache_line;
inline constexpr std::size_t most_row_value_bytes = 64;
// A plain loop is faster than shorter rows.
inline constexpr std::size_t least_row_length = 16;

// Lines that lie side by side sum their floating values in blocks of at least this many steps. It
// is an odd number of cache lines.
inline constexpr std::size_t least_block_steps = 272;
// A line of numbers that lies along memory is scanned alone from this length on.
inline constexpr std::size_t least_lone_line = 128;
// So are lines that are too few to fill half the lanes, and fewer than 64 lines of a user's values
// if they are long enough to be shared among workers.
inline constexpr std::size_t least_lanes = row_count / 2;
inline constexpr std::size_t few_long_lines = 64;
inline constexpr std::size_t long_line_bytes = 256 * kib;

// The rest affect their speed alone.

inline constexpr std::size_t prefetch_bytes = 4 * kib;
// Below this, an input is likely to be in a near cache and is not prefetched.
inline constexpr std::size_t prefetch_limit_bytes = 256 * kib;
// A scan of this much repays a first few steps that align its output.
inline constexpr std::size_t least_aligned_bytes = 8 * kib;

// The buffer of a panel. One that needs no buffer has at least so many steps, to keep its running
// values in registers, unless it comes from memory in rows of at least this size.
inline constexpr std::size_t panel_bytes = 8 * kib;
inline constexpr std::size_t least_panel_steps = 8;
inline constexpr std::size_t least_lone_row_bytes = 8 * cache_line;
// Lines that are a multiple of this apart take the same few sets of the innermost cache.
inline constexpr std::size_t colliding_line_bytes = 1 * kib;
// A worker takes lines that together are at least this wide.
inline constexpr std::size_t least_stripe_bytes = 2 * kib;
// Shorter rows have too many partial cache lines to be streamed.
inline constexpr std::size_t least_streamed_row_bytes = 1 * kib;
// No output below this size bypasses the cache, however small the cache is.
inline constexpr std::size_t least_streamed_bytes = 2 * kib * kib;
// Assumed where the system does not tell.
inline constexpr std::size_t assumed_own_cache_bytes = 512 * kib;
inline constexpr std::size_t assumed_shared_cache_bytes = 16 * kib * kib;
// The most that a worker claims at a time of data that comes from memory.
inline constexpr std::size_t largest_claim_bytes = 512 * kib;

// A tile has few tails if its rows are this many steps long for each of them.
inline constexpr std::size_t steps_per_sparse_tail = 8;

// Rows are timed against a left fold on an input of at least this size. They are kept up to this
// percentage of its time, as so short a trial shows them at their worst.
inline constexpr std::size_t least_trial_size = 4 * kib;
inline constexpr std::size_t rows_pay_percent = 130;

// The least work that pays for handing it to another worker.
inline constexpr std::size_t scan_bytes_per_worker = 128 * kib;
inline constexpr std::size_t reduce_bytes_per_worker = 512 * kib;
inline constexpr std::size_t staged_bytes_per_worker = 64 * kib;
inline constexpr std::size_t user_code_bytes_per_worker = 128 * kib;
inline constexpr std::size_t sort_keys_per_worker = 48 * kib;
inline constexpr std::size_t user_calls_per_worker = 16 * kib;

// A call of a function on few elements times a part of them. If they prove cheap, so many calls
// of that kind go untimed.
inline constexpr std::size_t nanoseconds_per_worker = 4000;
inline constexpr std::size_t timed_part = 64;
inline constexpr unsigned untimed_calls = 63;

// The time that reducing a chunk takes, in percent of scanning it.
inline constexpr std::size_t reducing_percent = 50;
inline constexpr std::size_t staged_reducing_percent = 65;
inline constexpr std::size_t scanning_percent = 85; // without the stores
// Among many segments only the last is taken in, though the others may have to be counted.
inline constexpr std::size_t many_segments = 32;
inline constexpr std::size_t last_segment_percent = 8;
inline constexpr std::size_t counting_runs_percent = 25;

// Waking workers that have gone to sleep takes at least so many times that work.
inline constexpr std::size_t brief_shares = 16;
// For an operator in rows, whose workers also map memory, it takes this much work.
inline constexpr std::size_t nanoseconds_to_wake = 600'000;

// Grouping may not depend on timing, so the cost of a user's operator is guessed from its type.
// One that owns memory counts as this many bytes an element.
inline constexpr std::size_t owning_value_cost = 512;

// A worker's share of a phase is claimed in this many steps, so that others can take some over.
inline constexpr std::size_t claims_per_share = 16;
// Its last few chunks are left to it: moving them to another cache takes longer than waiting.
inline constexpr std::size_t chunks_left_to_owner = 8;

// A radix sort uses insertion sort up to this many keys. It aims for buckets of this many keys, and
// sorts a bucket by this many more bits than it takes to number its keys.
inline constexpr std::size_t insertion_sort_limit = 40;
inline constexpr std::size_t sort_bucket_keys = 8 * kib;
inline constexpr int spare_sort_bits = 4;
// The widths of a digit: at most, at least when it splits a large range, and at least in cache.
// With fewer buckets, consecutive records often update the same counter, which is slow.
inline constexpr int most_digit_bits = 11;
inline constexpr int least_split_bits = 4;
inline constexpr int least_cached_digit_bits = 6;
// `radix_sort_by` sorts the indices of larger records than this, and then moves the records.
inline constexpr std::size_t most_sorted_record_bytes = 16;
// Floating keys are sorted in fixed point if half of a sample of this size have an exponent this
// close to the largest.
inline constexpr std::size_t exponent_sample = 16;
inline constexpr unsigned close_exponents = 6;
// So many integers are sorted by their logarithm if half of that sample are not that close.
inline constexpr std::size_t least_skewed_keys = 1 * kib;

// Keys with few distinct values are counted in hash tables of these sizes. A table has at most one
// slot for every so many keys of its chunk, and needs so many slots for each distinct value.
inline constexpr std::size_t least_histogram_slots = 256;
inline constexpr std::size_t most_histogram_slots = 16 * kib;
inline constexpr std::size_t keys_per_histogram_slot = 16;
inline constexpr std::size_t histogram_slots_per_value = 8;
// The longest search in such a table, so that no choice of keys can make counting slow.
inline constexpr int most_histogram_probes = 32;
// Counting is tried if a sample has a key twice. It takes one key in so many, up to this size.
inline constexpr std::size_t keys_per_sampled_key = 256;
inline constexpr std::size_t histogram_sample = 128;

// `histogram` counts up to this many bins in several copies, so that equal keys seldom wait for
// each other.
inline constexpr std::size_t most_copied_bins = 1 * kib;
inline constexpr std::size_t histogram_keys_per_worker = 16 * kib;
// More bins have counters of four bytes if there are so many keys for each.
inline constexpr std::size_t keys_per_wide_counter = 4;
// It adds up a piece run by run if that has no more runs than this. If not, it counts so many keys
// one by one before it looks again.
inline constexpr std::size_t few_runs = 128;
inline constexpr std::size_t keys_between_run_searches = 16 * kib;
// `bucket_by_key` scatters straight to this many buckets. More go in groups, of about so many keys
// and at most so many buckets.
inline constexpr std::size_t most_direct_buckets = 64 * kib;
inline constexpr std::size_t group_keys = 16 * kib;
inline constexpr int group_bucket_bits = 12;
// In a core's cache, a worker needs this much of an average bucket.
inline constexpr std::size_t least_bucket_part_bytes = 2 * cache_line;

// So many bits of a mask cost about as much as one call of a predicate. A piece of the elements is
// prefetched if an earlier one had at least so many of them chosen.
inline constexpr std::size_t bits_for_a_call = 8;
inline constexpr std::size_t least_prefetched_bits = 2;
// So few of a piece are copied one by one.
inline constexpr std::size_t few_kept = 32;
// `expand` fills a segment alone if it has so many places, and the next few are not short either.
inline constexpr std::size_t least_lone_places = 16;
inline constexpr std::size_t few_segments = 4;
// `moving_reduce` doubles windows of up to this size. The bits of floating results depend on it.
inline constexpr std::size_t doubled_window_bytes = 512;

// A sort's spare array is mapped in large pages if it fills two. A smaller one comes from the heap,
// which can reuse memory that is already mapped.
inline constexpr std::size_t large_page_bytes = 2 * kib * kib;
inline constexpr std::size_t least_mapped_bytes = 2 * large_page_bytes;

// A wait spins, then yields, then sleeps.
inline constexpr int spins_before_yielding = 128;
inline constexpr int microseconds_before_sleeping = 200;
inline constexpr int longest_sleep_microseconds = 1000;
// A pool's thread ends after this long without work.
inline constexpr int seconds_before_retiring = 1;

} // namespace parscan::detail::tuning
