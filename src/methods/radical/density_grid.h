#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "methods/radical/points.h"
#include "methods/radical/quantile_function.h"
#include "runtime/buffer.h"
#include "runtime/context.h"

namespace radical {

struct SmoothedEstimate {
  Estimate spacing_sum;
  double spread;  // the sd of the Gaussian with the same mean squared density
};

// A two-dimensional histogram of noisy points. Their density is smooth at the scale of the noise,
// so a projection of the histogram predicts the sum of log m-spacings in any direction, up to its
// sampling variance, at a cost that does not grow with the point count.
//
// Binning and projection add variance, so the points are binned with that much less noise.
class DensityGrid {
 public:
  // For `n` points with noise of sd `noise_sd`, and spacings of `m`.
  DensityGrid(const Context& context, size_t n, size_t m, double noise_sd);

  // Starts a new histogram. `max_row_norm` excludes the noise, and `covariance` includes it.
  void reset(const RobustCovariance& covariance, double max_row_norm);
  double get_binned_noise_sd() const { return binned_noise_sd_; }
  // At most kMaxAddedPointCount at a time. The result does not depend on the order of the calls.
  void add_points(Plane<float> points, size_t thread_index);
  // Call it after the last add_points().
  void merge_counts();
  // False if there is too little noise for the histogram to be much smaller than the points.
  bool is_available() const { return size_ > 0; }
  // For the values a x + b y, where (a, b) has norm 1.
  SmoothedEstimate estimate_spacing_sum(double a, double b, size_t thread_index);

  static constexpr size_t kMaxAddedPointCount = 1024;

 private:
  using Point = std::array<float, 2>;

  struct alignas(64) Workspace {
    Buffer<std::uint32_t> counts;
    bool has_counts = false;
    std::vector<Point> outer_points;
    Buffer<std::uint32_t> outer_counts;
    Buffer<float> masses;
    QuantileFunction profile;
  };

  void project_points(size_t axis, double slope, Workspace& workspace) const;

  const Kernels& kernels_;
  size_t n_;
  size_t m_;
  double noise_sd_;
  std::vector<Workspace> workspaces_;

  size_t size_ = 0;  // cells along each side
  double cell_width_ = 0;
  double binned_noise_sd_ = 0;
  Buffer<float> cells_;              // the padded histogram, and then its transpose
  std::vector<Point> outer_points_;  // outside the histogram, in cell widths
  double max_outer_norm_ = 0;        // of |x| + |y|
};

}  // namespace radical
