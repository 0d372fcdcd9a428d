#pragma once

#include <cstdint>
#include <vector>

#include "runtime/buffer.h"
#include "runtime/context.h"

namespace radical {

// The sum over i of log(v[i + m] - v[i]), with v sorted, in double precision: Vasicek's (1976)
// entropy estimate up to constants. Each thread needs its own instance, for the buffers.
class SpacingSumCalculator {
 public:
  explicit SpacingSumCalculator(const Kernels& kernels) : kernels_(&kernels) {}

  double compute_sum(const double* values, size_t n, size_t m);

 private:
  void sort_into_bins(const double* values, size_t n, const LogGrid& grid, double* out);

  const Kernels* kernels_;
  Buffer<double> work_;
  Buffer<double> sorted_;
  Buffer<std::uint32_t> bins_;
  Buffer<std::uint32_t> starts_;
};

// The sum of log m-spacings of each column of a matrix with n rows.
std::vector<double> compute_spacing_sums(const Context& context, const double* values, size_t n,
                                         size_t columns, size_t m);

}  // namespace radical
