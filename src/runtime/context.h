#pragma once

#include <functional>
#include <limits>

#include "runtime/thread_pool.h"
#include "simd/kernels.h"

namespace radical {

constexpr double kPi = 3.14159265358979323846;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The kernels, threads and progress callback of one call into the core.
struct Context {
  const Kernels& kernels;
  ThreadPool& thread_pool;
  // Receives the completed fraction of the work. Call it on the main thread only; it may throw.
  std::function<void(double)> progress;

  // For a preliminary fit, whose progress is unrelated to the overall progress.
  Context disable_progress() const {
    return {kernels, thread_pool, [](double) {}};
  }

  template <typename T>
  const DenseKernels<T>& get_dense_kernels() const {
    if constexpr (sizeof(T) == sizeof(float)) {
      return kernels.floats;
    } else {
      return kernels.doubles;
    }
  }
};

constexpr size_t divide_rounding_up(size_t count, size_t size) { return (count + size - 1) / size; }

constexpr size_t round_up(size_t count, size_t size) {
  return divide_rounding_up(count, size) * size;
}

}  // namespace radical
