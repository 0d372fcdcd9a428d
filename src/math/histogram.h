#pragma once

#include <cstdint>
#include <vector>

#include "simd/kernels.h"

namespace radical {

// Counts values in batches, on a grid whose bins are narrowest near the median.
class HistogramBuilder {
 public:
  // The grid only has to be roughly centered and scaled, so a small sample suffices.
  static constexpr size_t kGridSampleSize = 200;

  // `sample` is drawn from the n values. Values outside `limits` count as if they were at them.
  // `min_scale` is the unit of the grid if most values are equal.
  HistogramBuilder(std::vector<double> sample, size_t n, Range limits, double min_scale);

  void add_values(const Kernels& kernels, const double* values, size_t count);
  // `other` must be a copy of this builder from before any values were added.
  void merge_counts(const HistogramBuilder& other);

 private:
  friend class Histogram;

  LogGrid grid_;
  Range range_;
  std::vector<std::uint32_t> counts_;
};

// A sample with mean 0, binned finely near its median, in the units u of a LogGrid.
class Histogram {
 public:
  explicit Histogram(const HistogramBuilder& builder);
  Histogram(const Kernels& kernels, const double* y, size_t n);

  const LogGrid& get_grid() const { return grid_; }
  const std::vector<double>& get_edges() const { return edges_; }
  double get_sample_size() const { return sample_size_; }
  double get_probability(size_t bin) const { return cdf_[bin + 1] - cdf_[bin]; }
  double get_bin_width(size_t bin) const { return edges_[bin + 1] - edges_[bin]; }
  double get_bin_width_at(double u) const;
  double compute_quantile(double probability) const;
  double compute_variance() const;

 private:
  LogGrid grid_;
  double sample_size_ = 0;
  std::vector<double> edges_;
  std::vector<double> cdf_;  // the empirical distribution function at each edge
};

}  // namespace radical
