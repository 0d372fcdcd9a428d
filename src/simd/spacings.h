// The exact sum of log m-spacings, from nearly sorted values.
#pragma once

#include "simd/vector.h"

namespace radical {
namespace {

// Lane l sorts the segment that starts at l * length, independently of the other lanes. Each step
// inserts one value into a sorted window in registers, and output_count the minimum.
inline void sort_segments(const double* values, size_t length, size_t output_count,
                          double* sorted) {
  Doubles window[kSortWindow];
  RADICAL_UNROLL
  for (Doubles& slot : window) slot = splat<Doubles>(-kInfinity);
  const double* from = values - kSortWindow;
  for (size_t step = 0; step < output_count + 2 * kSortWindow; ++step) {
    Doubles next{};
    RADICAL_UNROLL
    for (size_t lane = 0; lane < kLanes<double>; ++lane) next[lane] = from[lane * length + step];
    if (step >= 2 * kSortWindow) {
      store(sorted + (step - 2 * kSortWindow) * kLanes<double>, min(window[0], next));
    }
    RADICAL_UNROLL
    for (size_t i = 0; i + 1 < kSortWindow; ++i) {
      window[i] = min(max(window[i], next), window[i + 1]);
    }
    window[kSortWindow - 1] = max(window[kSortWindow - 1], next);
  }
}

inline double sum_log_spacings(const double* nearly_sorted, size_t n, size_t m, double* work) {
  constexpr size_t kWidth = kLanes<double>;
  constexpr std::uint64_t kMantissa = (std::uint64_t{1} << 52) - 1;
  constexpr std::uint64_t kBias = 1023;
  // Mantissas are under 2, so a product of this many cannot overflow.
  constexpr size_t kRunLength = 1000;
  const size_t length = (n - m + kWidth - 1) / kWidth;
  sort_segments(nearly_sorted, length, length + m, work);

  const auto one = splat<Doubles>(1.0);
  const auto spacings = static_cast<double>(n - m);
  Doubles rank = get_lane_indices<double>() * static_cast<double>(length);
  Doubles minimum = one;
  double sum = 0;
  for (size_t first = 0; first < length; first += kRunLength) {
    const size_t last = min(first + kRunLength, length);
    Doubles product = one;
    LongWords exponent{};
    for (size_t i = first; i < last; ++i, rank += 1.0) {
      const Doubles gap = load<Doubles>(work + (i + m) * kWidth) - load<Doubles>(work + i * kWidth);
      const Doubles spacing = rank < spacings ? gap : one;
      minimum = min(minimum, spacing);
      exponent += bit_cast<LongWords>(spacing) >> 52;
      product *= bit_cast<Doubles>((bit_cast<LongWords>(spacing) & kMantissa) | (kBias << 52));
    }
    for (size_t lane = 0; lane < kWidth; ++lane) {
      const auto power = static_cast<std::int64_t>(exponent[lane] - kBias * (last - first));
      sum += __builtin_log(product[lane]) + kLog2 * static_cast<double>(power);
    }
  }
  return reduce_range<double>(minimum, minimum).minimum > 0 ? sum : -kInfinity;
}

}  // namespace
}  // namespace radical
