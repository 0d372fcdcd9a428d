#include "math/entropy.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "math/log_grid.h"
#include "math/sampling.h"

namespace radical {
namespace {

// Bins with about kTargetMaxBinSize values where a sample has its highest density.
// The grid and its constants affect only the speed.
LogGrid choose_sorting_grid(const double* values, size_t n, Range range) {
  constexpr double kTargetMaxBinSize = 7;
  std::vector<double> sample = draw_stratified_sample(n, std::clamp<size_t>(n / 32, 16, 64),
                                                      [&](size_t i) { return values[i]; });
  std::sort(sample.begin(), sample.end());
  const size_t size = sample.size();
  const double center = sample[size / 2];
  double scale = 2 * (sample[size * 3 / 4] - sample[size / 4]);
  if (!(scale > std::numeric_limits<double>::min())) scale = 1;

  const size_t span = std::max<size_t>(size / 8, 1);
  double min_relative_width = 1;
  for (size_t i = 0; i + span < size; ++i) {
    const double distance = scale + std::abs(sample[i + span / 2] - center);
    min_relative_width =
        std::min(min_relative_width, std::max((sample[i + span] - sample[i]) / distance, 1e-6));
  }
  const double values_in_span = static_cast<double>(n * span) / static_cast<double>(size);
  const int bits = std::ilogb(1.4 * values_in_span / (kTargetMaxBinSize * min_relative_width));
  return make_log_grid(range, center, scale, bits, 2 * n);
}

}  // namespace

double SpacingSumCalculator::compute_sum(const double* values, size_t n, size_t m) {
  const Range range = kernels_->summarize(values, n, 0).range;
  double* sorted = sorted_.reserve(n + 2 * kSortWindow + kMaxLanes) + kSortWindow;
  std::fill_n(sorted - kSortWindow, kSortWindow, -kInfinity);
  std::fill_n(sorted + n, kSortWindow + kMaxLanes, kInfinity);
  sort_into_bins(values, n, choose_sorting_grid(values, n, range), sorted);
  return kernels_->sum_log_spacings(sorted, n, m, work_.reserve(n + (m + 1) * kMaxLanes));
}

// A bucket sort that leaves the order within each small bin to the kernel.
void SpacingSumCalculator::sort_into_bins(const double* values, size_t n, const LogGrid& grid,
                                          double* out) {
  std::uint32_t* bins = bins_.reserve(n);
  std::uint32_t* starts = starts_.reserve_zeroed(grid.bin_count);
  kernels_->find_bins(values, n, grid, bins);
  for (size_t i = 0; i < n; ++i) ++starts[bins[i]];

  std::vector<std::pair<std::uint32_t, std::uint32_t>> large_bins;
  std::uint32_t offset = 0;
  for (size_t bin = 0; bin < grid.bin_count; ++bin) {
    const std::uint32_t count = starts[bin];
    if (count > kSortWindow + 1) large_bins.emplace_back(+offset, offset + count);
    starts[bin] = offset;
    offset += count;
  }
  for (size_t i = 0; i < n; ++i) out[starts[bins[i]]++] = values[i];
  for (const auto& [first, last] : large_bins) std::sort(out + first, out + last);
}

std::vector<double> compute_spacing_sums(const Context& context, const double* values, size_t n,
                                         size_t columns, size_t m) {
  std::vector<double> sums(columns);
  std::vector<SpacingSumCalculator> calculators;
  while (calculators.size() < context.thread_pool.get_thread_count()) {
    calculators.emplace_back(context.kernels);
  }
  constexpr size_t kMinValuesPerTask = 10000;  // amortizes the cost of starting a thread
  const size_t task_count = std::clamp<size_t>(n * columns / kMinValuesPerTask, 1, columns);
  context.thread_pool.run(task_count, [&](size_t task, size_t thread_index) {
    for (size_t j = task; j < columns; j += task_count) {
      sums[j] = calculators[thread_index].compute_sum(values + j * n, n, m);
    }
  });
  return sums;
}

}  // namespace radical
