#include "methods/radical/exact_sum.h"

#include <algorithm>
#include <array>

#include "math/sampling.h"
#include "simd/pair_kernels.h"

namespace radical {
namespace {

// Sorting needs 28 bytes per value, so large inputs are sorted in slices of the value range. Each
// slice costs a pass over the points, and the limit on their count keeps the time linear.
constexpr size_t kSliceSize = size_t{1} << 21;
constexpr size_t kMaxSliceCount = 24;
// Gives slices whose sizes differ by about 3%.
constexpr size_t kSampleSizePerSlice = 1024;

}  // namespace

double ProjectionSorter::compute_spacing_sum(const CenteredPoints& points, double a, double b,
                                             size_t m) {
  const size_t n = points.high.n;
  const size_t slice_count = std::min(divide_rounding_up(n, kSliceSize), kMaxSliceCount);
  if (slice_count > 1) return sum_over_slices(points, a, b, m, slice_count);
  values_.resize(n);
  project_range(points, a, b, 0, n, values_.data());
  return calculator_.compute_sum(values_.data(), n, m);
}

void ProjectionSorter::project_range(const CenteredPoints& points, double a, double b, size_t first,
                                     size_t count, double* out) const {
  kernels_->pairs->project_points({points.high.x + first, points.high.y + first, count},
                                  {points.low.x + first, points.low.y + first, count}, a, b, out);
}

// The m largest values so far stay in `values_`, for the spacings that span a slice boundary.
double ProjectionSorter::sum_over_slices(const CenteredPoints& points, double a, double b, size_t m,
                                         size_t slice_count) {
  const size_t n = points.high.n;
  std::vector<double> sample =
      draw_stratified_sample(n, slice_count * kSampleSizePerSlice,
                             [&](size_t i) { return a * points.high.x[i] + b * points.high.y[i]; });
  std::sort(sample.begin(), sample.end());
  sample.push_back(kInfinity);
  values_.clear();
  values_.reserve(n / slice_count * 5 / 4);
  std::array<double, 1024> batch{};
  double sum = 0;
  double lower = -kInfinity;
  for (size_t slice = 1; slice <= slice_count; ++slice) {
    const double upper = sample[slice * kSampleSizePerSlice];
    for (size_t first = 0; first < n; first += batch.size()) {
      const size_t count = std::min(batch.size(), n - first);
      project_range(points, a, b, first, count, batch.data());
      size_t selected_count = 0;
      for (size_t i = 0; i < count; ++i) {
        const double value = batch[i];
        batch[selected_count] = value;
        selected_count += static_cast<size_t>(value >= lower) & static_cast<size_t>(value < upper);
      }
      values_.insert(values_.end(), batch.data(), batch.data() + selected_count);
    }
    lower = upper;
    if (values_.size() <= m) continue;
    sum += calculator_.compute_sum(values_.data(), values_.size(), m);
    const auto largest = values_.end() - static_cast<std::ptrdiff_t>(m);
    std::nth_element(values_.begin(), largest, values_.end());
    values_.erase(values_.begin(), largest);
  }
  return sum;
}

}  // namespace radical
