#include "methods/unmix/reliability.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "math/sampling.h"
#include "methods/unmix/bias.h"
#include "methods/unmix/event_regression.h"
#include "methods/unmix/resolution.h"
#include "methods/unmix/sensor_noise.h"

namespace radical {
namespace {

// The root-mean-square ratio of one source to the dominant one under a random rotation. It is 0.52
// for two sources and falls slowly with their number, to 0.4 for thirty.
constexpr double kUnresolvedCrosstalk = 0.5;

// In a table that was sorted by a column, the order of the rows would look like autocorrelation.
bool is_sorted_table(const DataView& x) {
  if (!x.get_layout().segments.empty()) return false;
  const size_t n = x.get_row_count();
  for (size_t column = 0; column < x.get_column_count(); ++column) {
    const double range = x.get_value(n - 1, column) - x.get_value(0, column);
    size_t row = 1;
    while (row < n && (x.get_value(row, column) - x.get_value(row - 1, column)) * range >= 0) ++row;
    if (row == n && range != 0) return true;
  }
  return false;
}

DataView shuffle_rows(const DataView& x) {
  RowIndices rows(x.get_row_count());
  std::iota(rows.begin(), rows.end(), 0U);
  for (size_t i = 1; i < rows.size(); ++i) std::swap(rows[i], rows[hash_key(i) % (i + 1)]);
  return x.select_rows(std::move(rows));
}

// The first 1 / `divisor` of each block of rows.
DataView select_block_heads(const DataView& x, size_t component_count, size_t divisor) {
  const size_t block_count = choose_block_count(x.get_row_count(), component_count);
  const size_t block_size = x.get_row_count() / block_count;
  const size_t head_size = round_up(block_size / divisor, kMaxLanes);
  RowIndices rows(block_count * head_size);
  for (size_t block = 0; block < block_count; ++block) {
    std::iota(rows.data() + block * head_size, rows.data() + (block + 1) * head_size,
              static_cast<std::uint32_t>(block * block_size));
  }
  return x.select_rows(std::move(rows));
}

// Whether the rows and the components look independent, and every component is far from Gaussian.
// More rows would then change no conclusion.
bool is_conclusive(const PairStatistics& statistics, const Matrix& bounds) {
  // Two standard errors above 1, for a single pair.
  constexpr double kMaxVarianceRatio = 1.5;
  constexpr double kMinExcessInformation = 0.1;
  const size_t k = statistics.scores.size();
  const double max_sum = kMaxVarianceRatio * static_cast<double>(k - 1) / statistics.row_count;
  for (size_t j = 0; j < k; ++j) {
    if (!(statistics.scores[j].excess_information > kMinExcessInformation)) return false;
    if (is_possibly_sparse(statistics.scores[j], statistics.row_count)) return false;
    for (const BlockMoments* moments : {&statistics.correlation, &statistics.score_correlation}) {
      const double* column = moments->variance.data() + j * k;
      if (!(std::accumulate(column, column + k, -column[j]) < max_sum)) return false;
    }
  }
  return get_max_magnitude(estimate_bias(statistics)) == 0 &&
         get_max_magnitude(estimate_noise_bias(statistics, bounds)) == 0;
}

// On a quarter of a long input if that is conclusive, and otherwise on all rows.
PairStatistics collect_statistics(const Context& context, const DataView& x,
                                  const AffineTransform& components, const Matrix& bounds) {
  constexpr size_t kSubsampleDivisor = 4;
  // Enough to detect a correlation of 0.03, and to resolve kMinExcessInformation.
  constexpr size_t kMinSubsampleSize = 16384;
  constexpr size_t kMinRowsPerComponent = 250;
  const size_t k = get_column_count(components.weights);
  if (x.get_row_count() / kSubsampleDivisor >=
      std::max(kMinSubsampleSize, kMinRowsPerComponent * k)) {
    PairStatistics statistics =
        compute_pair_statistics(context, select_block_heads(x, k, kSubsampleDivisor), components);
    if (is_conclusive(statistics, bounds)) return statistics;
  }
  return compute_pair_statistics(context, x, components);
}

// The empirical curvature is noisy, above all for heavy tails, so it applies only where the bounded
// statistic shows that the scales of the pair are dependent.
Matrix select_curvature_ratios(const PairStatistics& statistics) {
  // In standard errors. A shared volatility is common and has a known sign, so it needs less.
  constexpr double kMinScaleDependence = 2.5;
  constexpr double kMinSharedVolatility = 2;
  const size_t k = statistics.scores.size();
  Matrix ratios = statistics.curvature_ratio;
  for (size_t j = 0; j < k; ++j) {
    for (size_t i = 0; i < k; ++i) {
      const size_t index = j * k + i;
      const double z_score = statistics.get_scale_z_score(i, j);
      const bool is_dependent =
          std::abs(z_score) > kMinScaleDependence ||
          (statistics.is_heavy_tailed_pair(i, j) && z_score > kMinSharedVolatility);
      if (!is_dependent || !(ratios.data()[index] < 1)) ratios.data()[index] = 1;
    }
  }
  return ratios;
}

// The sandwich errors for the scores psi_j = y_j + sqrt(information_j - 1) r_j, which have the
// information of the fitted densities and the autocorrelation of the smooth scores.
Matrix compute_sampling_errors(const PairStatistics& statistics, const Matrix& curvature_ratios,
                               const Vector& information) {
  const BlockMoments& linear = statistics.correlation;
  BlockMoments products = statistics.score_correlation;
  Matrix curvature = curvature_ratios;
  for (Index j = 0; j < curvature.cols(); ++j) {
    const double excess = information[j] - 1;
    for (Index i = 0; i < curvature.rows(); ++i) {
      curvature(i, j) = 1 + excess * curvature_ratios(i, j);
      products.variance(i, j) = linear.variance(i, j) + excess * products.variance(i, j);
      products.pair_covariance(i, j) =
          linear.variance(i, j) +
          std::sqrt(excess * (information[i] - 1)) * products.pair_covariance(i, j);
    }
  }
  return compute_sandwich_errors(products, curvature);
}

// Raises the cross-talk within each unresolved pair to that of a random rotation.
Reliability apply_resolution(Matrix crosstalk, const PairFlags& is_unresolved) {
  const size_t k = get_column_count(crosstalk);
  RowIndices unresolved_components;
  for (size_t j = 0; j < k; ++j) {
    bool has_unresolved_pair = false;
    for (size_t index = j * k; index < (j + 1) * k; ++index) {
      if (!is_unresolved[index]) continue;
      crosstalk.data()[index] = std::max(crosstalk.data()[index], kUnresolvedCrosstalk);
      has_unresolved_pair = true;
    }
    if (has_unresolved_pair) unresolved_components.push_back(static_cast<std::uint32_t>(j));
  }
  return {std::move(crosstalk), std::move(unresolved_components)};
}

}  // namespace

Reliability assess_reliability(const Context& context, const DataView& x,
                               const AffineTransform& components, const AdaptiveDensityModel& model,
                               const Vector& quantization_steps) {
  Matrix crosstalk = model.compute_standard_errors();
  const size_t k = get_column_count(crosstalk);
  if (k < 2) return {std::move(crosstalk), {}};
  const PairStatistics statistics =
      collect_statistics(context, is_sorted_table(x) ? shuffle_rows(x) : x, components, crosstalk);
  Vector information(crosstalk.cols());
  for (size_t j = 0; j < k; ++j) {
    // The bandwidth of a fitted density limits its information where the tails are very heavy.
    const double fitted = model.get_information(j);
    information.data()[j] = std::max(fitted, 1 + statistics.scores[j].excess_information);
    double* bounds = get_column_data(crosstalk, j);
    for (size_t i = 0; i < k; ++i) bounds[i] *= std::sqrt(fitted / information.data()[j]);
  }
  const Matrix curvature_ratios = select_curvature_ratios(statistics);
  const auto row_count = static_cast<double>(x.get_row_count());
  Matrix errors = compute_sampling_errors(statistics, curvature_ratios, information);
  errors *= std::sqrt(statistics.row_count / row_count);

  // The bound stands unless the sandwich exceeds it by two of its own standard errors.
  const double error_noise = 2 / std::sqrt(2 * static_cast<double>(statistics.block_count));
  // The k - 1 weights of a component can place as many rows anywhere, so no density, however sharp,
  // determines it to better than about k / n in total.
  const double min_error = std::sqrt(static_cast<double>(k)) / row_count;
  for (Index index = 0; index < crosstalk.size(); ++index) {
    const double bound = std::max(crosstalk(index), min_error);
    crosstalk(index) =
        bound + shrink_to_zero(std::max(errors(index) - bound, 0.0), error_noise * bound);
  }
  correct_sparse_errors(statistics, crosstalk);

  // The estimates overlap in what they detect, so the largest applies.
  const Matrix biases[] = {
      estimate_bias(statistics), estimate_noise_bias(statistics, crosstalk),
      estimate_masked_source_bias(context.kernels, components.weights, information, statistics),
      compute_rounding_bias(context.kernels, components.weights, quantization_steps)};
  for (Index index = 0; index < crosstalk.size(); ++index) {
    double max_bias = 0;
    for (const Matrix& bias : biases) max_bias = std::max(max_bias, bias(index));
    const double error = crosstalk(index);
    crosstalk(index) = std::min(std::sqrt(error * error + max_bias * max_bias), 1.0);
  }
  for (Index j = 0; j < crosstalk.cols(); ++j) crosstalk(j, j) = 0;
  return apply_resolution(std::move(crosstalk),
                          find_unresolved_pairs(statistics, curvature_ratios));
}

Reliability classify_components(Matrix errors) {
  // Two sources that a model cannot distinguish exceed this in 98% of fits.
  constexpr double kMaxResolvedError = 0.1;
  PairFlags is_unresolved;
  for (Index j = 0; j < errors.cols(); ++j) {
    for (Index i = 0; i < errors.rows(); ++i) {
      is_unresolved.push_back(std::min(errors(i, j), errors(j, i)) > kMaxResolvedError);
    }
  }
  return apply_resolution(std::move(errors), is_unresolved);
}

}  // namespace radical
