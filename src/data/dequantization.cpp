#include "data/dequantization.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "data/row_sampling.h"
#include "math/sampling.h"
#include "runtime/buffer.h"

namespace radical {
namespace {

// In sd of the column. The densities of the components smooth finer steps away.
constexpr double kMinDitheredStep = 0.05;
// Finds the clipping of 1% of the rows 99 times in 100. Less does not attract a component.
constexpr size_t kClippingProbeSize = 700;
// A value that most rows share is a background level.
constexpr double kMaxClippedFraction = 0.4;
// The other dimensions of clipped rows vary by at least this fraction of their usual variance,
// unlike those of the repeated rows of discrete sources.
constexpr double kMinClippedRowVariance = 0.05;
// In standard errors: how much those dimensions must differ from their usual distribution.
constexpr double kMinClippingEvidence = 3;

// The rows in which a column is at its minimum (side -1) or its maximum (side 1).
struct ClippedValues {
  size_t column;
  double side;
  RowIndices rows;
};

std::vector<ClippedValues> find_repeated_extremes(const DataView& x, const ColumnSummaries& columns,
                                                  const Vector& precision) {
  const size_t n = x.get_row_count();
  RowIndices probe(std::min(n, kClippingProbeSize));
  for (size_t i = 0; i < probe.size(); ++i) {
    probe[i] = static_cast<std::uint32_t>(get_sampled_row(i, probe.size(), n));
  }
  std::vector<ClippedValues> found;
  for (size_t j = 0; j < x.get_column_count(); ++j) {
    for (const double side : {-1.0, 1.0}) {
      const double limit = (side > 0 ? columns.maximum : columns.minimum).data()[j];
      const auto get_depth = [&](size_t row) { return side * (limit - x.get_value(row, j)); };
      const double step = precision.data()[j];
      const auto is_at_limit = [&](size_t row) { return get_depth(row) < step / 2; };
      if (std::count_if(probe.begin(), probe.end(), is_at_limit) < 2) continue;
      ClippedValues values = {j, side, {}};
      size_t neighbor_count = 0;
      for (std::uint32_t row = 0; row < n; ++row) {
        if (is_at_limit(row)) values.rows.push_back(row);
        neighbor_count += static_cast<size_t>(!is_at_limit(row) && get_depth(row) < 1.5 * step);
      }
      if (values.rows.size() > neighbor_count &&
          static_cast<double>(values.rows.size()) < kMaxClippedFraction * static_cast<double>(n)) {
        found.push_back(std::move(values));
      }
    }
  }
  return found;
}

// `z` holds the whitened rows at the limit, and `loading` maps z to the column. If the column is
// itself a source, the other dimensions have mean 0 and variance 1 in these rows too.
bool is_clipping_plausible(const Kernels& kernels, const Matrix& z, Matrix loading) {
  normalize_columns(loading);
  Matrix residuals = z;
  add_scaled(residuals, -1,
             multiply_matrices(kernels, multiply_matrices(kernels, z, loading),
                               transpose_matrix(loading)));
  const auto count = static_cast<double>(z.rows());
  const auto dimension = static_cast<double>(z.cols() - 1);
  double mean_square = 0;
  for (Index j = 0; j < z.cols(); ++j) mean_square += std::pow(residuals.col(j).sum() / count, 2);
  const double second_moment = compute_inner_product(residuals, residuals) / count;
  const double evidence = std::max(count * mean_square - dimension,
                                   std::sqrt(count) * std::abs(second_moment - dimension)) /
                          std::sqrt(2 * dimension);
  return second_moment - mean_square > kMinClippedRowVariance * dimension &&
         evidence > kMinClippingEvidence;
}

// Draws the excess of each value over its limit, from its Gaussian distribution given the other
// columns, truncated at the limit. `weights` maps the column to z.
std::vector<double> draw_excesses(const Kernels& kernels, const ClippedValues& values,
                                  const Matrix& z, Matrix weights, const RowKeys& keys) {
  // Keeps the probabilities in range. Beyond it, the excess is small anyway.
  constexpr double kMaxLimitDeviation = 6;
  const double conditional_sd = 1 / compute_column_norms(weights)[0];
  weights *= values.side * conditional_sd;
  Matrix deviations = multiply_matrices(kernels, z, weights);
  std::vector<double> excesses(values.rows.size());
  for (size_t i = 0; i < excesses.size(); ++i) {
    double& deviation = deviations.data()[i];
    deviation = std::min(deviation, kMaxLimitDeviation);
    excesses[i] = hash_to_uniform(~keys[values.rows[i]] + values.column) *
                  std::erfc(deviation / std::sqrt(2.0)) / 2;
  }
  kernels.compute_normal_quantiles(excesses.data(), excesses.size());
  for (size_t i = 0; i < excesses.size(); ++i) {
    excesses[i] = values.side * conditional_sd * (-excesses[i] - deviations.data()[i]);
  }
  return excesses;
}

}  // namespace

DataView dequantize_columns(const Context& context, const DataView& x,
                            const ColumnSummaries& columns, const Whitening& whitening) {
  const Vector sd = compute_column_norms(whitening.loadings);
  Vector steps = whitening.precision;
  for (Index j = 0; j < steps.size(); ++j) {
    if (steps[j] < kMinDitheredStep * sd[j]) steps[j] = 0;
  }
  // After a reduction, no component can isolate one column.
  const Matrix& weights = whitening.transform.weights;
  const std::vector<ClippedValues> extremes =
      weights.rows() == weights.cols() && weights.cols() > 1
          ? find_repeated_extremes(x, columns, whitening.precision)
          : std::vector<ClippedValues>();
  if (steps.maxCoeff() == 0 && extremes.empty()) return x;

  const RowKeys keys = compute_row_keys(context, x);
  const size_t stride = x.get_original_row_count();
  const auto buffer = std::make_shared<Buffer<double>>(stride * x.get_column_count());
  context.thread_pool.run(x.get_column_count(), [&](size_t j, size_t) {
    double* out = buffer->data() + j * stride;
    for (size_t i = 0; i < keys.size(); ++i) {
      out[x.get_original_row(i)] =
          x.get_value(i, j) + steps.data()[j] * (hash_to_uniform(keys[i] + j) - 0.5);
    }
  });
  for (const ClippedValues& values : extremes) {
    const auto j = static_cast<Index>(values.column);
    Matrix z = make_zero_matrix(values.rows.size(), get_column_count(weights));
    apply_transform(context, x.select_rows(values.rows), whitening.transform, z.data());
    if (!is_clipping_plausible(context.kernels, z, whitening.loadings.col(j))) continue;
    const std::vector<double> excesses =
        draw_excesses(context.kernels, values, z, transpose_matrix(weights).col(j), keys);
    double* out = buffer->data() + values.column * stride;
    for (size_t i = 0; i < excesses.size(); ++i) {
      out[x.get_original_row(values.rows[i])] += excesses[i];
    }
  }
  return x.replace_values(buffer->data(), buffer);
}

}  // namespace radical
