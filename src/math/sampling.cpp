#include "math/sampling.h"

namespace radical {
namespace {

// Moves the values that satisfy `is_low` to the front, and returns the end of those.
template <typename Predicate>
double* partition_without_branches(double* begin, const double* end, const Predicate& is_low) {
  double* boundary = begin;
  for (double* position = begin; position != end; ++position) {
    const double value = *position;
    *position = *boundary;
    *boundary = value;
    boundary += is_low(value) ? 1 : 0;
  }
  return boundary;
}

// Quickselect on [begin, end), for the increasing indices [first_rank, last_rank) of `values`.
// NOLINTNEXTLINE(misc-no-recursion): the expected depth is logarithmic.
void select_ranks_in_range(double* values, double* begin, double* end,
                           const std::size_t* first_rank, const std::size_t* last_rank) {
  while (first_rank != last_rank && end - begin > 1) {
    // A pseudorandom pivot takes linear time on sorted and periodic values too.
    const auto size = static_cast<std::size_t>(end - begin);
    const std::uint64_t key = hash_key(size);
    const auto draw_value = [&](int shift) { return begin[(key >> shift & 0xffffU) * size >> 16]; };
    const double a = draw_value(0);
    const double b = draw_value(16);
    const double pivot = std::max(std::min(a, b), std::min(std::max(a, b), draw_value(32)));
    double* split = partition_without_branches(begin, end, [=](double x) { return x < pivot; });
    const bool is_minimum = split == begin;
    if (is_minimum) {
      split = partition_without_branches(begin, end, [=](double x) { return !(x > pivot); });
    }
    const std::size_t* split_rank = first_rank;
    while (split_rank != last_rank && values + *split_rank < split) ++split_rank;
    // Copies of the minimum need no further ordering.
    if (!is_minimum) select_ranks_in_range(values, begin, split, first_rank, split_rank);
    begin = split;
    first_rank = split_rank;
  }
}

}  // namespace

void select_ranks(std::vector<double>& values, const std::size_t* ranks, std::size_t count) {
  select_ranks_in_range(values.data(), values.data(), values.data() + values.size(), ranks,
                        ranks + count);
}

}  // namespace radical
