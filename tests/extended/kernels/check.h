// Assertions and seeded inputs for the tests of the kernels and the thread pool.
#pragma once

#include <cmath>
#include <cstdio>
#include <limits>
#include <vector>

#include "math/sampling.h"
#include "runtime/context.h"

namespace radical {

inline size_t check_count = 0;
inline size_t failure_count = 0;

// The tolerance is relative for values above 1 in magnitude, and absolute below.
inline void expect_near(const char* name, double actual, double expected, double tolerance) {
  constexpr size_t kMaxReportCount = 20;
  ++check_count;
  if (actual == expected) return;
  if (std::abs(actual - expected) < tolerance * std::max(1.0, std::abs(expected))) return;
  if (++failure_count <= kMaxReportCount) {
    std::printf("FAILED %s: %.17g, expected %.17g\n", name, actual, expected);
  }
}

inline void expect_equal(const char* name, double actual, double expected) {
  expect_near(name, actual, expected, 0);
}

inline void expect_true(const char* name, bool condition) { expect_equal(name, condition, 1); }

template <typename T>
constexpr double kTolerance = 500 * std::numeric_limits<T>::epsilon();

// n values that are uniform on (-limit, limit), and then `padding` zeros.
template <typename T>
std::vector<T> draw_values(size_t n, double limit = 1, size_t padding = 0) {
  static std::uint64_t key = 0;
  std::vector<T> values(n + padding);
  for (size_t i = 0; i < n; ++i)
    values[i] = static_cast<T>(limit * (2 * hash_to_uniform(key++) - 1));
  return values;
}

inline double compute_reference_spacing_sum(std::vector<double> values, size_t m) {
  std::sort(values.begin(), values.end());
  double sum = 0;
  for (size_t i = m; i < values.size(); ++i) sum += std::log(values[i] - values[i - m]);
  return sum;
}

// Each compares kernels with scalar references, on inputs of size n.
void check_dense_kernels(const Kernels& kernels, size_t n);
void check_statistics_kernels(const Kernels& kernels, size_t n);
void check_pair_kernels(const Kernels& kernels, size_t n);
void check_variance_kernels(const Kernels& kernels, size_t n);

void check_thread_pool();

}  // namespace radical
