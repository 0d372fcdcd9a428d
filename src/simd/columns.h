// Kernels that make one pass over one or two columns.
#pragma once

#include "simd/vector.h"

namespace radical {
namespace {

// Passes read many columns in short runs, which the hardware prefetcher does not follow. This many
// values ahead is the next run of the same column.
inline constexpr size_t kPrefetchDistance = 240;

inline Summary summarize(const double* values, size_t n, double origin) {
  auto minimum = splat<Doubles>(kInfinity);
  auto maximum = -minimum;
  Doubles sum{};
  for (size_t i = 0; i < n; i += kLanes<double>) {
    const Doubles value = load_partial_vector<Doubles>(values + i, n - i) - origin;
    minimum = min(value, minimum);
    maximum = max(value, maximum);
    sum += mask_trailing_lanes<double>(n - i, value);
  }
  return {reduce_range<double>(minimum, maximum), sum_lanes<double>(sum)};
}

// At most one vector of values from index `i`. A constant `count` removes the tests for a tail.
template <typename T>
RADICAL_INLINE void standardize_vector(const double* values, const double* subtrahend, size_t i,
                                       size_t count, double center, double scale, T* out) {
  __builtin_prefetch(values + i + kPrefetchDistance, 0, 2);
  auto value = load_partial_vector<Doubles>(values + i, count);
  if (subtrahend != nullptr) value -= load_partial_vector<Doubles>(subtrahend + i, count);
  store_partial_vector(
      out + i, count,
      __builtin_convertvector((value - center) * scale, typename Traits<T>::DoubleLanes));
}

template <typename T>
void standardize(const double* values, const double* subtrahend, size_t n, double center,
                 double scale, T* out) {
  size_t i = 0;
  for (; i + kLanes<double> <= n; i += kLanes<double>) {
    standardize_vector(values, subtrahend, i, kLanes<double>, center, scale, out);
  }
  if (i < n) standardize_vector(values, subtrahend, i, n - i, center, scale, out);
}

template <typename T>
void widen(const T* values, size_t n, double* out) {
  size_t i = 0;
  for (; i + kLanes<double> <= n; i += kLanes<double>) {
    const auto value = load<typename Traits<T>::DoubleLanes>(values + i);
    store(out + i, __builtin_convertvector(value, Doubles));
  }
  for (; i < n; ++i) out[i] = values[i];
}

template <typename V, typename T>
RADICAL_INLINE void rotate_values(T* x, T* y, T cosine, T sine) {
  const auto first = load<V>(x);
  const auto second = load<V>(y);
  store(x, cosine * first - sine * second);
  store(y, sine * first + cosine * second);
}

template <typename T>
void rotate(T* x, T* y, size_t n, T cosine, T sine) {
  size_t i = 0;
  for (; i + kLanes<T> <= n; i += kLanes<T>) rotate_values<Vec<T>>(x + i, y + i, cosine, sine);
  for (; i < n; ++i) rotate_values<T>(x + i, y + i, cosine, sine);
}

template <typename T>
void add_scaled(T* y, T factor, const T* x, size_t n) {
  size_t i = 0;
  for (; i + kLanes<T> <= n; i += kLanes<T>) {
    store(y + i, load<Vec<T>>(y + i) + factor * load<Vec<T>>(x + i));
  }
  for (; i < n; ++i) y[i] += factor * x[i];
}

template <typename T>
T dot(const T* x, const T* y, size_t n) {
  // Two sums hide half of the latency of an addition.
  Vec<T> sum{};
  Vec<T> other_sum{};
  size_t i = 0;
  for (; i + kLanes<T> <= n; i += kLanes<T>) {
    const Vec<T> next_sum = other_sum + load<Vec<T>>(x + i) * load<Vec<T>>(y + i);
    other_sum = sum;
    sum = next_sum;
  }
  T total = sum_lanes<T>(sum + other_sum);
  for (; i < n; ++i) total += x[i] * y[i];
  return total;
}

}  // namespace
}  // namespace radical
