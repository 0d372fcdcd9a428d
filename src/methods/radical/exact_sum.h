#pragma once

#include <vector>

#include "math/entropy.h"
#include "methods/radical/points.h"

namespace radical {

// Sorts projections of points. Each thread needs its own instance, for the buffers.
class ProjectionSorter {
 public:
  explicit ProjectionSorter(const Kernels& kernels) : kernels_(&kernels), calculator_(kernels) {}

  // The sum of log m-spacings of a x + b y.
  double compute_spacing_sum(const CenteredPoints& points, double a, double b, size_t m);

 private:
  void project_range(const CenteredPoints& points, double a, double b, size_t first, size_t count,
                     double* out) const;
  double sum_over_slices(const CenteredPoints& points, double a, double b, size_t m,
                         size_t slice_count);

  const Kernels* kernels_;
  SpacingSumCalculator calculator_;
  std::vector<double> values_;
};

}  // namespace radical
