#include "math/histogram.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "math/log_grid.h"
#include "math/sampling.h"

namespace radical {
namespace {

// The 15% to 85% range of a Gaussian is 2.07 sd, so one unit of u is 0.83 sd.
constexpr double kGridScalePerSpread = 0.4;
// Keeps the scale positive when most values are equal.
constexpr double kMinGridScalePerRange = 1e-4;
// The bin width decreases as n^(-1/2), like the extent of a sharp end of the density, within these
// limits.
constexpr int kMinGridBits = 4;
constexpr int kMaxGridBits = 7;
// The counts fit in the L1 cache.
constexpr size_t kMaxHistogramBinCount = 4096;

LogGrid choose_grid(std::vector<double> sample, size_t n, Range range, double min_scale) {
  const auto [lower, center, upper] = select_quantiles<3>(sample, {0.15, 0.5, 0.85});
  const double scale = std::max(kGridScalePerSpread * (upper - lower), min_scale);
  const int bits =
      std::clamp((std::ilogb(static_cast<double>(n)) + 1) / 2, kMinGridBits, kMaxGridBits);
  return make_log_grid(range, center, scale, bits, kMaxHistogramBinCount);
}

HistogramBuilder count_values(const Kernels& kernels, const double* y, size_t n) {
  const Range range = kernels.summarize(y, n, 0).range;
  HistogramBuilder builder(
      draw_stratified_sample(n, HistogramBuilder::kGridSampleSize, [&](size_t i) { return y[i]; }),
      n, range, kMinGridScalePerRange * (range.maximum - range.minimum));
  builder.add_values(kernels, y, n);
  return builder;
}

}  // namespace

HistogramBuilder::HistogramBuilder(std::vector<double> sample, size_t n, Range limits,
                                   double min_scale)
    : grid_(choose_grid(std::move(sample), n, limits, min_scale)),
      range_{grid_.center, grid_.center},
      counts_(grid_.bin_count) {}

void HistogramBuilder::add_values(const Kernels& kernels, const double* values, size_t count) {
  const Range range = kernels.summarize(values, count, 0).range;
  range_ = {std::min(range_.minimum, range.minimum), std::max(range_.maximum, range.maximum)};
  std::array<std::uint32_t, 256> bins;
  for (size_t first = 0; first < count; first += bins.size()) {
    const size_t size = std::min(bins.size(), count - first);
    kernels.find_bins(values + first, size, grid_, bins.data());
    for (size_t i = 0; i < size; ++i) ++counts_[bins[i]];
  }
}

void HistogramBuilder::merge_counts(const HistogramBuilder& other) {
  range_ = {std::min(range_.minimum, other.range_.minimum),
            std::max(range_.maximum, other.range_.maximum)};
  for (size_t bin = 0; bin < counts_.size(); ++bin) counts_[bin] += other.counts_[bin];
}

Histogram::Histogram(const HistogramBuilder& builder)
    : grid_(narrow_log_grid(builder.grid_, builder.range_)),
      edges_(grid_.bin_count + 1),
      cdf_(edges_.size()) {
  const auto offset = static_cast<size_t>(grid_.first_bin - builder.grid_.first_bin);
  for (size_t bin = 0; bin < edges_.size(); ++bin) {
    edges_[bin] = get_bin_edge(grid_, bin);
    if (bin > 0) cdf_[bin] = cdf_[bin - 1] + builder.counts_[offset + bin - 1];
  }
  sample_size_ = cdf_.back();
  for (double& probability : cdf_) probability /= sample_size_;
}

Histogram::Histogram(const Kernels& kernels, const double* y, size_t n)
    : Histogram(count_values(kernels, y, n)) {}

double Histogram::get_bin_width_at(double u) const {
  return std::ldexp(1.0, std::ilogb(1 + std::abs(u)) + grid_.shift - kFloatMantissaBits);
}

double Histogram::compute_quantile(double probability) const {
  // A binary search without branches, half of which would be mispredicted.
  size_t bin = 0;
  for (size_t count = grid_.bin_count; count > 1; count -= count / 2) {
    bin += cdf_[bin + count / 2] <= probability ? count / 2 : 0;
  }
  if (!(get_probability(bin) > 0)) return edges_[bin];
  return edges_[bin] + get_bin_width(bin) * (probability - cdf_[bin]) / get_probability(bin);
}

double Histogram::compute_variance() const {
  const double mean = -grid_.center * grid_.inverse_scale;
  double sum = 0;
  for (size_t bin = 0; bin < grid_.bin_count; ++bin) {
    const double distance = (edges_[bin] + edges_[bin + 1]) / 2 - mean;
    sum += get_probability(bin) * distance * distance;
  }
  return sum;
}

}  // namespace radical
