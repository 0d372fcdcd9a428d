#include "methods/unmix/outlier_classification.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "math/decompositions.h"
#include "models/distant_row_mixture.h"
#include "solvers/fixed_point.h"
#include "solvers/rotation_search.h"

namespace radical {
namespace {

// The variance of the cross-talk that a search leaves is kAxisVariance + kAxisVariancePerRow / n.
constexpr double kAxisVariance = 0.04 * 0.04;
constexpr double kAxisVariancePerRow = 4;
// The Fisher information for a rotation is about this multiple of the negentropy.
constexpr double kInformationPerNegentropy = 4;
// Two searches that find the same sources differ by under this fraction of the negentropy.
constexpr double kNegentropyTolerance = 0.01;
// The same where sensor noise displaces the search on the inliers.
constexpr double kNoisyNegentropyTolerance = 0.05;
// In nats: what a search gains on the inliers by fitting their noise.
constexpr double kOverfitPerWeight = 1.2;
// In nats, overall and for each row. Where wrong values explain the rows about as well as sources
// do, they are the safer choice.
constexpr double kArtifactPreference = 2;
constexpr double kArtifactRowPreference = 1;
// In nats: far more than scattered rows gain by chance.
constexpr double kDecisiveAxisGain = 10;
// Overlapping events leave about this fraction of the rows of sparse sources off their axes.
constexpr double kMaxUnexplainedFraction = 0.15;

struct DistantRows {
  Matrix z;              // k x m, whitened like the inliers
  Matrix channels;       // k x p
  Vector channel_gains;  // the norm of the change in z when a channel changes by its sd
  size_t inlier_count;

  double get_axis_variance() const {
    return kAxisVariance + kAxisVariancePerRow / static_cast<double>(inlier_count);
  }
};

// `weights` whitens the inliers within the span of the rows of `loadings`.
Vector compute_channel_gains(const Kernels& kernels, const Matrix& loadings,
                             const Matrix& weights) {
  const Matrix inlier_loadings = multiply_matrices(
      kernels,
      invert_matrix(kernels, multiply_matrices(kernels, loadings, weights), "whitening matrix"),
      loadings);
  return compute_column_norms(inlier_loadings)
      .cwiseProduct(compute_column_norms(transpose_matrix(weights)));
}

// An explanation of the distant rows by the components Z W.
struct Explanation {
  Matrix w;
  Matrix y;  // k x m
  std::vector<RowCosts> costs;
  std::vector<bool> is_outlier;
};

Explanation explain_rows(const Kernels& kernels, const DistantRows& rows, Matrix w,
                         bool allow_artifacts) {
  normalize_columns(w);
  const Matrix projection = transpose_matrix(w);
  Matrix y = multiply_matrices(kernels, projection, rows.z);
  Matrix channels = multiply_matrices(kernels, projection, rows.channels);
  normalize_columns(channels);
  std::vector<RowCosts> costs =
      compute_row_costs(kernels, y, channels, rows.channel_gains,
                        std::sqrt(rows.get_axis_variance()), rows.inlier_count);
  if (!allow_artifacts) {
    for (RowCosts& cost : costs) cost.artifact = kInfinity;
  }
  std::vector<bool> is_outlier = find_outliers(costs);
  return {std::move(w), std::move(y), std::move(costs), std::move(is_outlier)};
}

double count_outliers(const Explanation& explanation) {
  return static_cast<double>(
      std::count(explanation.is_outlier.begin(), explanation.is_outlier.end(), true));
}

double count_artifacts(const Explanation& explanation) {
  double count = 0;
  for (size_t row = 0; row < explanation.costs.size(); ++row) {
    const RowCosts& cost = explanation.costs[row];
    if (explanation.is_outlier[row] && cost.artifact < cost.scattered) ++count;
  }
  return count;
}

// The sum of squares of each component over the outliers, or else over the events.
Vector sum_row_squares(const Explanation& explanation, bool is_outlier) {
  Vector sums = make_zero_matrix(get_row_count(explanation.y), 1).col(0);
  for (Index row = 0; row < explanation.y.cols(); ++row) {
    if (explanation.is_outlier[static_cast<size_t>(row)] != is_outlier) continue;
    for (Index j = 0; j < sums.size(); ++j) sums[j] += std::pow(explanation.y(j, row), 2);
  }
  return sums;
}

// Removes from each component its ridge regression on the events of each other.
Matrix correct_by_events(const Kernels& kernels, const Explanation& explanation,
                         double axis_variance) {
  const Matrix& y = explanation.y;
  Matrix cross = make_zero_matrix(get_row_count(y), get_row_count(y));
  for (Index row = 0; row < y.cols(); ++row) {
    if (explanation.is_outlier[static_cast<size_t>(row)]) continue;
    const Index i = find_dominant_component(y, row);
    for (Index j = 0; j < y.rows(); ++j) cross(i, j) += y(i, row) * y(j, row);
  }
  Matrix correction = make_identity_matrix(get_row_count(y));
  for (Index j = 0; j < y.rows(); ++j) {
    for (Index i = 0; i < y.rows(); ++i) {
      if (i != j) correction(i, j) = -cross(i, j) / (cross(i, i) + 1 / axis_variance);
    }
  }
  return multiply_matrices(kernels, explanation.w, correction);
}

// Searches the `components` of Z W again, with the distant rows included.
std::optional<Matrix> search_with_distant_rows(const Context& context, const FitInput& input,
                                               const DataView& x, const RowPartition& partition,
                                               Matrix w, const RowIndices& components) {
  const Kernels& kernels = context.kernels;
  RowIndices rows(partition.inlier_rows.size() + partition.distant_rows.size());
  std::merge(partition.inlier_rows.begin(), partition.inlier_rows.end(),
             partition.distant_rows.begin(), partition.distant_rows.end(), rows.begin());
  const DataView all = x.select_rows(std::move(rows));
  Matrix subspace(w.rows(), static_cast<Index>(components.size()));
  for (size_t j = 0; j < components.size(); ++j) {
    subspace.col(static_cast<Index>(j)) = w.col(components[j]);
  }
  const Matrix weights = multiply_matrices(kernels, partition.whitening.weights, subspace);
  const std::optional<Matrix> found = search_with_events(context, all, weights);
  if (!found) return std::nullopt;
  const Matrix columns = convert_to_whitened_weights(context, input, partition.whitening, *found);
  for (size_t j = 0; j < components.size(); ++j) {
    w.col(components[j]) = columns.col(static_cast<Index>(j));
  }
  return w;
}

// How many nats each axis of `second` saves on the outliers of `first`, in increasing order, or
// nothing if it explains none. A search can align an axis with any one row, so the largest gain on
// each axis does not count, and one wrong value alone is no source.
std::optional<std::vector<double>> compute_event_gains(const Explanation& first,
                                                       const Explanation& second) {
  std::vector<std::vector<double>> gains(get_row_count(first.y));
  bool explains_rows = false;
  for (size_t row = 0; row < first.costs.size(); ++row) {
    if (second.is_outlier[row] || !first.is_outlier[row]) continue;
    const RowCosts& cost = first.costs[row];
    const double first_cost = std::min({cost.event, cost.artifact, cost.scattered});
    std::vector<double>& axis_gains =
        gains[static_cast<size_t>(find_dominant_component(second.y, static_cast<Index>(row)))];
    const bool is_artifact = first_cost == cost.artifact;
    const double gain =
        first_cost - second.costs[row].event - (is_artifact ? kArtifactRowPreference : 0);
    axis_gains.push_back(std::max(gain, 0.0));
    explains_rows = explains_rows || axis_gains.size() > 1 || !is_artifact;
  }
  if (!explains_rows) return std::nullopt;
  std::vector<double> totals;
  totals.reserve(gains.size());
  for (const std::vector<double>& axis_gains : gains) {
    totals.push_back(axis_gains.empty()
                         ? 0
                         : std::accumulate(axis_gains.begin(), axis_gains.end(), 0.0) -
                               *std::max_element(axis_gains.begin(), axis_gains.end()));
  }
  std::sort(totals.begin(), totals.end());
  return totals;
}

// The explanation from a search with the distant rows, if it beats `first`. The inliers count by
// their negentropy and not their likelihood, because beside sparse sources they may be mostly
// sensor noise, whose correlations say nothing of the sources.
std::optional<Explanation> explain_outliers_as_sources(
    const Context& context, const FitInput& input, const DataView& x, const RowPartition& partition,
    const WhitenedData& inliers, const DistantRows& rows, const Explanation& first) {
  if (count_outliers(first) == 0) return std::nullopt;
  const auto n = static_cast<double>(rows.inlier_count);
  const Vector squares = sum_row_squares(first, true);
  const Vector negentropies = compute_negentropies(context, inliers, first.w);
  // Those of which the outliers tell more than the inliers do, or all if the outliers dominate one.
  RowIndices components;
  for (std::uint32_t j = 0; j < squares.size(); ++j) {
    if (squares.maxCoeff() > n || squares[j] > kInformationPerNegentropy * n * negentropies[j]) {
      components.push_back(j);
    }
  }
  if (components.empty()) return std::nullopt;
  const std::optional<Matrix> w =
      search_with_distant_rows(context, input, x, partition, first.w, components);
  if (!w) return std::nullopt;
  // Beside the inliers, a small cross-talk from a strong source is a large slope of its events.
  Explanation second = explain_rows(context.kernels, rows, *w, false);
  second.is_outlier.assign(second.is_outlier.size(), false);
  second =
      explain_rows(context.kernels, rows,
                   correct_by_events(context.kernels, second, rows.get_axis_variance()), false);
  const std::optional<std::vector<double>> gains = compute_event_gains(first, second);
  if (!gains) return std::nullopt;
  // Errors may repeat in one direction, but hardly in two.
  if (gains->size() > 1 && gains->end()[-2] > kDecisiveAxisGain) return second;
  // Wrong values in several channels can resemble events in some of them, but not in all.
  if (gains->back() == 0 &&
      count_outliers(second) > kMaxUnexplainedFraction * count_outliers(first)) {
    return std::nullopt;
  }
  // Sensor noise hides less of a source along its mixing vector, but that is the less accurate.
  Matrix matched_filters =
      transpose_matrix(invert_matrix(context.kernels, second.w, "unmixing matrix"));
  normalize_columns(matched_filters);
  const double retained_negentropy =
      compute_negentropies(context, inliers, second.w)
          .cwiseMax(compute_negentropies(context, inliers, matched_filters))
          .sum();
  const auto k = static_cast<double>(components.size());
  // Rows that one wrong value each would explain are weak evidence, so they get less tolerance.
  const bool is_weak = 2 * count_artifacts(first) > count_outliers(first);
  const double tolerance = is_weak ? kNegentropyTolerance : kNoisyNegentropyTolerance;
  const double loss = n * ((1 - tolerance) * negentropies.sum() - retained_negentropy) -
                      kOverfitPerWeight * k * (k - (is_weak ? 2 : 0));
  const double gain =
      std::accumulate(gains->begin(), gains->end(), is_weak ? -kArtifactPreference : 0);
  if (loss > gain) return std::nullopt;
  return second;
}

}  // namespace

std::optional<Matrix> search_with_events(const Context& context, const DataView& x,
                                         const Matrix& weights) {
  std::optional<AffineTransform> whitening = whiten_subspace(context, x, weights);
  if (!whitening) return std::nullopt;
  const size_t size = get_search_sample_size(get_column_count(weights)) * 9 / 10;
  const DataView sample = x.select_rows(draw_leverage_sample(context, x, *whitening, size));
  whitening = whiten_subspace(context, sample, whitening->weights);
  if (!whitening) return std::nullopt;
  const WhitenedData z = whiten_for_search(context, sample, *whitening, Precision::kSingle);
  return multiply_matrices(context.kernels, whitening->weights,
                           search_rotation_with_events(context, z));
}

RowClassification classify_distant_rows(const Context& context, const FitInput& input,
                                        const DataView& x, const RowPartition& partition,
                                        const WhitenedData& inliers, const Matrix& w) {
  Matrix z = make_zero_matrix(partition.distant_rows.size(), inliers.get_column_count());
  apply_transform(context, x.select_rows(partition.distant_rows), partition.whitening, z.data());
  DistantRows rows = {
      transpose_matrix(z), transpose_matrix(partition.whitening.weights),
      compute_channel_gains(context.kernels, input.whitening.loadings, partition.whitening.weights),
      inliers.get_row_count()};
  Explanation explanation = explain_rows(context.kernels, rows, w, true);
  if (!input.start) {
    if (auto second =
            explain_outliers_as_sources(context, input, x, partition, inliers, rows, explanation)) {
      explanation = std::move(*second);
    }
    explanation.w = correct_by_events(context.kernels, explanation, rows.get_axis_variance());
  }
  const auto n = static_cast<double>(rows.inlier_count);
  RowClassification result = {
      multiply_matrices(context.kernels, partition.whitening.weights, explanation.w),
      {},
      sum_row_squares(explanation, true).maxCoeff() > n,
      sum_row_squares(explanation, false).maxCoeff() > n};
  for (size_t row = 0; row < partition.distant_rows.size(); ++row) {
    if (explanation.is_outlier[row]) result.outlier_rows.push_back(partition.distant_rows[row]);
  }
  return result;
}

}  // namespace radical
