// Binning. Bin indices are computed a vector at a time, then counted in a scalar loop of their own.
#pragma once

#include "simd/vector.h"

namespace radical {
namespace {

inline constexpr size_t kCountBatch = 256;

RADICAL_INLINE void count_batch(const std::int32_t* bins, size_t n, std::uint32_t* counts) {
  RADICAL_UNROLL
  for (size_t i = 0; i < n; ++i) ++counts[bins[i]];
}

RADICAL_INLINE Floats project_floats(Plane<float> points, size_t i, float a, float b) {
  const size_t count = points.n - i;
  return a * load_partial_vector<Floats>(points.x + i, count) +
         b * load_partial_vector<Floats>(points.y + i, count);
}

inline void find_bins(const double* values, size_t n, const LogGrid& shared_grid,
                      std::uint32_t* bins) {
  const LogGrid grid = shared_grid;
  for (size_t i = 0; i < n; i += kLanes<double>) {
    const Doubles u =
        (load_partial_vector<Doubles>(values + i, n - i) - grid.center) * grid.inverse_scale;
    store_partial_vector(bins + i, n - i,
                         compute_bin_index<HalfInts>(__builtin_convertvector(u, HalfFloats), grid));
  }
}

inline Range count_bins(Plane<float> points, float a, float b, int shift, std::uint32_t* counts) {
  auto minimum = splat<Floats>(__builtin_inff());
  auto maximum = -minimum;
  std::int32_t bins[kCountBatch];
  for (size_t first = 0; first < points.n; first += kCountBatch) {
    const size_t size = min(kCountBatch, points.n - first);
    for (size_t i = 0; i < size; i += kLanes<float>) {
      const Floats u = project_floats(points, first + i, a, b);
      // The scalar loop reads no points, so hardware prefetching alone leaves memory idle.
      const size_t ahead = min(first + i + 2 * kCountBatch, points.n - 1);
      __builtin_prefetch(points.x + ahead);
      __builtin_prefetch(points.y + ahead);
      minimum = min(minimum, u);
      maximum = max(maximum, u);
      store(bins + i, compute_key<Ints>(u) >> shift);
    }
    count_batch(bins, size, counts);
  }
  return reduce_range<float>(minimum, maximum);
}

inline double compute_smoothed_entropy(Plane<float> points, float a, float b, const float* taps) {
  // Values are clamped so that the filter stays within the bins.
  const auto minimum = splat<Floats>(float{kSmoothingRadius});
  const auto maximum = splat<Floats>(float{kSmoothedBinCount - kSmoothingRadius - 1});
  std::int32_t bins[kCountBatch];
  std::uint32_t counts[kSmoothedBinCount] = {};
  Floats lowest = maximum;
  Floats highest = minimum;
  for (size_t first = 0; first < points.n; first += kCountBatch) {
    const size_t size = min(kCountBatch, points.n - first);
    for (size_t i = 0; i < size; i += kLanes<float>) {
      const Floats u = project_floats(points, first + i, a, b) + 0.5F * kSmoothedBinCount;
      const Floats clamped = min(max(u, minimum), maximum);
      lowest = min(lowest, clamped);
      highest = max(highest, clamped);
      store(bins + i, __builtin_convertvector(clamped, Ints));
    }
    count_batch(bins, size, counts);
  }

  // Most samples leave the outer half of the bins empty, and the filter skips those.
  const Range range = reduce_range<float>(lowest, highest);
  const size_t begin =
      (static_cast<size_t>(range.minimum) - kSmoothingRadius) / kLanes<float> * kLanes<float>;
  const size_t end = static_cast<size_t>(range.maximum) + kSmoothingRadius + 1;
  float probabilities[kSmoothedBinCount + 2 * kSmoothingRadius] = {};
  for (size_t i = begin; i < end; i += kLanes<float>) {
    const Floats count = __builtin_convertvector(load<Ints>(counts + i), Floats);
    store(probabilities + kSmoothingRadius + i, count / static_cast<float>(points.n));
  }
  // The logarithms have a loop of their own, where they need not wait for the filter.
  float densities[kSmoothedBinCount];
  for (size_t i = begin; i < end; i += kLanes<float>) {
    Floats smoothed =
        taps[kSmoothingRadius] * load<Floats>(probabilities + i + kSmoothingRadius) + 1e-20F;
    RADICAL_UNROLL
    for (size_t tap = 0; tap < kSmoothingRadius; ++tap) {
      smoothed += taps[tap] * (load<Floats>(probabilities + i + tap) +
                               load<Floats>(probabilities + i + 2 * kSmoothingRadius - tap));
    }
    store(densities + i, smoothed);
  }
  Floats entropy{};
  for (size_t i = begin; i < end; i += kLanes<float>) {
    entropy -= load<Floats>(densities + i) * compute_log(load<Floats>(densities + i));
  }
  return sum_lanes<float>(entropy);
}

}  // namespace
}  // namespace radical
