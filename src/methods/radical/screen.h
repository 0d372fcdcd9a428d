#pragma once

#include <cstdint>

#include "methods/radical/points.h"
#include "runtime/buffer.h"

namespace radical {

// Estimates a sum of log m-spacings from a fine histogram, without sorting. Each thread needs its
// own instance, for the buffers.
class Screen {
 public:
  explicit Screen(const Kernels& kernels) : kernels_(&kernels) {}

  // For the values a x + b y, where (a, b) has norm 1. The bin width is chosen for a density like
  // that of a Gaussian with sd `spread`. The estimate is unknown if a bin has over m values.
  Estimate estimate_spacing_sum(const CenteredPoints& points, double a, double b, size_t m,
                                double spread);

 private:
  const Kernels* kernels_;
  Buffer<std::uint32_t> counts_;
  Buffer<float> workspace_;
};

}  // namespace radical
