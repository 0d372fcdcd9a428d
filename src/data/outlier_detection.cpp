#include "data/outlier_detection.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "data/moments.h"
#include "data/quantization.h"
#include "data/row_sampling.h"
#include "data/whitening.h"
#include "math/sampling.h"

namespace radical {
namespace {

struct RangeOptions {
  // From the median, in interquartile ranges.
  double max_deviation;
  // The factor by which every deviation beyond that must exceed every other in its column.
  double min_gap;
};

// The gap tells a fill value from a peak over tails that decay towards zero.
constexpr RangeOptions kGrossErrorRange = {1e7, 1e3};
// Such rows would dominate the first covariance, and a group of them would mask itself in it.
constexpr RangeOptions kInitialInlierRange = {200, 1};
constexpr size_t kQuartileSampleSize = 64;
// The inliers are the majority by a wide margin.
constexpr double kMaxOutOfRangeFraction = 0.2;

// A row is distant beyond q90 (q90 / q50)^kTailExponent, for quantiles of the squared distance.
// That is about 1 Gaussian row in 5000, and follows the tail, so heavy-tailed sources keep most
// rows.
constexpr double kTailExponent = 1.3;
// The ratio for many Gaussian components is near 1, which would put the limit too close to q90.
constexpr double kMinQuantileRatio = 1.5;
// Fewer distinct rows give no usable quantiles, and fewer rows per component no usable covariance.
constexpr size_t kMinQuantileRowCount = 20;
constexpr size_t kMinInliersPerComponent = 3;
// With fewer other rows, a repeated row is the background of sparse sources rather than silence.
constexpr size_t kMinActiveRowsPerComponent = 60;
// Rows that were masked by others appear only if the whitening changed by more than this fraction.
constexpr double kMinWhiteningChange = 0.05;
// The Frobenius norm of the distant rows' part of the covariance, if they cannot mislead a search.
constexpr double kMaxNegligibleVariance = 0.08;
// In a leverage sample. The other rows of each source then lie within a few sd.
constexpr double kMaxRepeatsPerOtherRow = 5;
constexpr int kMaxPartitionRoundCount = 5;

std::optional<RowIndices> select_in_range_rows(const DataView& x, const ColumnSummaries& columns,
                                               const RangeOptions& options) {
  const size_t n = x.get_row_count();
  std::vector<bool> is_out_of_range;
  for (size_t j = 0; j < x.get_column_count(); ++j) {
    std::vector<double> sample =
        draw_stratified_sample(n, kQuartileSampleSize, [&](size_t i) { return x.get_value(i, j); });
    const auto [lower_quartile, upper_quartile] = select_quantiles<2>(sample, {0.25, 0.75});
    const double limit = options.max_deviation * (upper_quartile - lower_quartile);
    const double range = columns.maximum.data()[j] - columns.minimum.data()[j];
    if (limit == 0 || range <= limit) continue;
    const double median = select_quantile(sample, 0.5);
    const auto get_deviation = [&](size_t i) { return std::abs(x.get_value(i, j) - median); };
    double max_inside = 0;
    double min_outside = kInfinity;
    for (size_t i = 0; i < n; ++i) {
      const double deviation = get_deviation(i);
      if (deviation <= limit) max_inside = std::max(max_inside, deviation);
      if (deviation > limit) min_outside = std::min(min_outside, deviation);
    }
    if (min_outside < options.min_gap * max_inside || min_outside == kInfinity) continue;
    is_out_of_range.resize(n);
    for (size_t i = 0; i < n; ++i) {
      is_out_of_range[i] = is_out_of_range[i] || get_deviation(i) > limit;
    }
  }
  RowIndices rows;
  for (std::uint32_t i = 0; i < is_out_of_range.size(); ++i) {
    if (!is_out_of_range[i]) rows.push_back(i);
  }
  if (static_cast<double>(n - rows.size()) > kMaxOutOfRangeFraction * static_cast<double>(n)) {
    return std::nullopt;
  }
  return rows;
}

std::vector<float> compute_squared_distances(const Context& context, const DataView& x,
                                             const AffineTransform& whitening) {
  std::vector<float> squares(x.get_row_count());
  const Tiling tiling(x.get_row_count(), x.get_column_count(), get_column_count(whitening.weights));
  for_each_tile(context, x, whitening, tiling, [&](const Tile& tile) {
    Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(static_cast<Index>(tile.row_count));
    for (size_t j = 0; j < tile.values.columns; ++j) {
      sums += Eigen::ArrayXd::Map(tile.values.data + j * tile.values.stride, sums.size()).square();
    }
    sums = sums.min(1e30);
    context.kernels.floats.standardize(sums.data(), nullptr, tile.row_count, 0, 1,
                                       squares.data() + tile.first_row);
  });
  return squares;
}

// The distance of a row that repeats far more than all others together, or -1. Discrete sources
// repeat many rows, and each of those is informative.
float find_repeated_distance(const std::vector<float>& squares) {
  constexpr size_t kMinRepeatCount = 3;
  constexpr size_t kMinDominance = 4;
  const size_t size = std::clamp<size_t>(squares.size() / 4, 32, 1024);
  std::vector<double> sample =
      draw_stratified_sample(squares.size(), size, [&](size_t i) { return squares[i]; });
  std::sort(sample.begin(), sample.end());
  size_t repeat_count = 0;
  size_t longest_run = 0;
  double mode = -1;
  for (size_t i = 1, run = 0; i < sample.size(); ++i) {
    run = sample[i] == sample[i - 1] ? run + 1 : 0;
    repeat_count += run > 0 ? 1 : 0;
    if (run > longest_run) {
      longest_run = run;
      mode = sample[i];
    }
  }
  const bool is_dominant = repeat_count - longest_run <=
                           std::min(longest_run, sample.size() - longest_run) / kMinDominance;
  return longest_run >= kMinRepeatCount && is_dominant ? static_cast<float>(mode) : -1;
}

// Quantiles of all rows, because those of a sample would depend on the order of the rows.
double compute_distance_limit(const std::vector<float>& squares, float repeated) {
  // Bins of 1/64 octave.
  constexpr int kShift = kFloatMantissaBits - 6;
  const auto get_bin = [](float square) { return get_bits(square) >> (kShift + 29); };
  const float min_square = 0x1p-30F;
  const float max_square = 0x1p14F;
  std::vector<std::uint32_t> counts(get_bin(max_square) - get_bin(min_square) + 1);
  size_t count = 0;
  for (const float square : squares) {
    if (square == repeated) continue;
    ++counts[get_bin(std::clamp(square, min_square, max_square)) - get_bin(min_square)];
    ++count;
  }
  if (count < kMinQuantileRowCount) return kInfinity;
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  const auto get_quantile = [&](double probability) {
    const auto bin =
        std::lower_bound(counts.begin(), counts.end(), probability * static_cast<double>(count)) -
        counts.begin();
    return std::ldexp(min_square * (1 + static_cast<double>(bin % 64 + 1) / 64),
                      static_cast<int>(bin / 64));
  };
  const double upper = get_quantile(0.9);
  return upper * std::pow(std::max(upper / get_quantile(0.5), kMinQuantileRatio), kTailExponent);
}

RowPartition split_rows(const std::vector<float>& squares, size_t component_count) {
  float repeated = find_repeated_distance(squares);
  if (repeated >= 0) {
    const auto repeat_count =
        static_cast<size_t>(std::count(squares.begin(), squares.end(), repeated));
    if (squares.size() - repeat_count < kMinActiveRowsPerComponent * component_count) repeated = -1;
  }
  const double limit = compute_distance_limit(squares, repeated);
  RowPartition partition{};
  partition.inlier_rows.reserve(squares.size());
  for (std::uint32_t i = 0; i < squares.size(); ++i) {
    if (squares[i] > limit) {
      partition.distant_rows.push_back(i);
    } else if (squares[i] != repeated) {
      partition.inlier_rows.push_back(i);
    }
  }
  return partition;
}

// Nothing if `rows` lack a dimension of x, or have little but rounding error in one.
std::optional<AffineTransform> whiten_inliers(const Context& context, const DataView& x,
                                              const RowIndices& rows, const Matrix& weights,
                                              const Vector& precision) {
  if (rows.size() < kMinInliersPerComponent * get_column_count(weights)) return std::nullopt;
  std::optional<AffineTransform> whitening = whiten_subspace(context, x.select_rows(rows), weights);
  if (!whitening) return whitening;
  const auto compute_rounding_variance = [&](const Matrix& w) {
    return project_quantization_steps(precision, w).squaredNorm() / 12;
  };
  const double variance = compute_rounding_variance(whitening->weights);
  if (variance > std::max(0.5, 2 * compute_rounding_variance(weights))) return std::nullopt;
  return whitening;
}

RowPartition keep_all_rows(const DataView& x, const AffineTransform& whitening,
                           bool has_essential_rows) {
  RowPartition partition = {
      RowIndices(x.get_row_count()), {}, whitening, has_essential_rows, false};
  std::iota(partition.inlier_rows.begin(), partition.inlier_rows.end(), 0);
  return partition;
}

bool are_distant_rows_negligible(const Context& context, const DataView& x,
                                 const RowPartition& partition, const AffineTransform& whitening) {
  const size_t count = partition.distant_rows.size();
  if (count + partition.inlier_rows.size() < x.get_row_count()) return false;
  const Matrix moments =
      compute_second_moments(context, x.select_rows(partition.distant_rows), whitening);
  return std::sqrt(compute_inner_product(moments, moments)) * static_cast<double>(count) <
         kMaxNegligibleVariance * static_cast<double>(x.get_row_count());
}

}  // namespace

std::optional<RowIndices> remove_gross_errors(const DataView& x, const ColumnSummaries& columns) {
  return select_in_range_rows(x, columns, kGrossErrorRange);
}

RowPartition partition_rows(const Context& context, const DataView& x,
                            const ColumnSummaries& columns, const AffineTransform& whitening,
                            const Vector& precision) {
  RowPartition partition = keep_all_rows(x, whitening, false);
  AffineTransform metric = whitening;
  const std::optional<RowIndices> rows = select_in_range_rows(x, columns, kInitialInlierRange);
  const bool has_out_of_range_rows = rows.has_value();
  if (has_out_of_range_rows) {
    metric = whiten_inliers(context, x, *rows, metric.weights, precision).value_or(metric);
  }
  for (int round = 0; round < kMaxPartitionRoundCount; ++round) {
    RowPartition next =
        split_rows(compute_squared_distances(context, x, metric), get_column_count(metric.weights));
    if (next.inlier_rows == partition.inlier_rows) break;
    if (round == 0 && !has_out_of_range_rows &&
        are_distant_rows_negligible(context, x, next, whitening)) {
      return {std::move(next.inlier_rows), std::move(next.distant_rows), whitening, false, true};
    }
    const std::optional<AffineTransform> next_metric =
        whiten_inliers(context, x, next.inlier_rows, metric.weights, precision);
    if (!next_metric) return keep_all_rows(x, whitening, true);
    const double growth = compute_inner_product(next_metric->weights, next_metric->weights) /
                          compute_inner_product(metric.weights, metric.weights);
    metric = *next_metric;
    partition = std::move(next);
    partition.whitening = metric;
    if (std::abs(growth - 1) < kMinWhiteningChange) break;
  }
  return partition;
}

RowIndices draw_leverage_sample(const Context& context, const DataView& x,
                                const AffineTransform& whitening, size_t size) {
  const std::vector<float> squares = compute_squared_distances(context, x, whitening);
  const RowKeys keys = compute_row_keys(context, x);
  // Half of the sample is uniform.
  const auto mean_square = static_cast<double>(get_column_count(whitening.weights));
  const double fraction = static_cast<double>(size) / static_cast<double>(keys.size());
  // A constant background would put the events beyond the range of a density estimate.
  const float repeated = find_repeated_distance(squares);
  const auto repeat_count =
      static_cast<double>(std::count(squares.begin(), squares.end(), repeated));
  const double max_repeated_probability = kMaxRepeatsPerOtherRow *
                                          (static_cast<double>(keys.size()) - repeat_count) /
                                          std::max(repeat_count, 1.0);
  RowIndices rows;
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    double probability = fraction >= 1 ? 1 : fraction * (1 + squares[i] / mean_square) / 2;
    if (squares[i] == repeated) probability = std::min(probability, max_repeated_probability);
    if (hash_to_uniform(keys[i]) < probability) rows.push_back(i);
  }
  return rows;
}

}  // namespace radical
