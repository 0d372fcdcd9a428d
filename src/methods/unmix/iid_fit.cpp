#include "methods/unmix/iid_fit.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

#include "data/dequantization.h"
#include "methods/unmix/fixed_contrast_fit.h"
#include "methods/unmix/outlier_classification.h"
#include "models/adaptive_density.h"
#include "solvers/fixed_point.h"
#include "solvers/refinement.h"
#include "solvers/rotation_search.h"

namespace radical {
namespace {

// The stopping rule ends a fit long before this.
constexpr size_t kMaxRefinementRoundCount = 100;
// Each restart can reveal outliers that the previous ones masked.
constexpr int kMaxRestartCount = 2;

// Components that are more correlated than this are more often a failed fit than the sources.
constexpr double kMaxPlausibleCorrelation = 0.25;

// The rows to refine on, and the components to start from.
struct InitialFit {
  DataView x;
  AffineTransform whitening;
  WhitenedData z;
  Matrix w;
  RowIndices outlier_rows;  // original indices
  bool has_dominant_outliers;
};

RowIndices list_included_rows(const RowPartition& partition, const RowIndices& outlier_rows) {
  RowIndices event_rows;
  std::set_difference(partition.distant_rows.begin(), partition.distant_rows.end(),
                      outlier_rows.begin(), outlier_rows.end(), std::back_inserter(event_rows));
  RowIndices rows(partition.inlier_rows.size() + event_rows.size());
  std::merge(partition.inlier_rows.begin(), partition.inlier_rows.end(), event_rows.begin(),
             event_rows.end(), rows.begin());
  return rows;
}

bool has_correlated_components(const Kernels& kernels, const Matrix& w) {
  Matrix correlations = multiply_transposed(kernels, w, w);
  correlations.diagonal().setZero();
  return get_max_magnitude(correlations) > kMaxPlausibleCorrelation;
}

// Makes `fit` hold the components of `unmixing` on the rows `x`.
void move_to_rows(const Context& context, const FitInput& input, const DataView& x,
                  const Matrix& unmixing, Precision precision, InitialFit& fit) {
  fit.x = x;
  fit.whitening = whiten_subspace(context, x, unmixing).value_or(fit.whitening);
  fit.z = whiten_for_search(context, x, fit.whitening, precision);
  fit.w = convert_to_whitened_weights(context, input, fit.whitening, unmixing);
}

InitialFit find_initial_fit(const Context& context, const FitInput& input, Precision precision) {
  const ColumnSummaries columns = summarize_columns(context, input.filtered);
  const DataView x = input.is_filtered
                         ? input.filtered
                         : dequantize_columns(context, input.x, columns, input.whitening);
  AffineTransform whitening = compute_fit_whitening(context, input);
  if (x.get_original_column(0) != input.filtered.get_original_column(0)) {
    whitening = whiten_subspace(context, x, whitening.weights).value_or(whitening);
  }
  const RowPartition partition = partition_rows(
      context, x, columns, whitening, std::sqrt(input.noise_gain) * input.whitening.precision);
  const DataView inliers = partition.has_negligible_rows ? x : x.select_rows(partition.inlier_rows);
  InitialFit fit = {inliers,
                    partition.whitening,
                    whiten_for_search(context, inliers, partition.whitening, precision),
                    {},
                    {},
                    false};
  std::optional<Matrix> start = input.start;
  if (!start && partition.has_essential_rows) {
    start = search_with_events(context, inliers, fit.whitening.weights);
  }
  fit.w = start ? convert_to_whitened_weights(context, input, fit.whitening, *start)
                : search_rotation(context, fit.z);
  if (partition.distant_rows.empty()) return fit;

  const RowClassification classes =
      classify_distant_rows(context, input, x, partition, fit.z, fit.w);
  fit.has_dominant_outliers = classes.has_dominant_outliers;
  for (const size_t row : classes.outlier_rows) {
    fit.outlier_rows.push_back(static_cast<std::uint32_t>(x.get_original_row(row)));
  }
  const size_t event_count = partition.distant_rows.size() - classes.outlier_rows.size();
  if (partition.inlier_rows.size() + event_count == inliers.get_row_count()) return fit;
  move_to_rows(context, input, x.select_rows(list_included_rows(partition, classes.outlier_rows)),
               classes.unmixing, precision, fit);
  // The inliers may have had too little of a source to show its axis.
  if (!input.start && classes.has_dominant_events &&
      has_correlated_components(context.kernels, fit.w)) {
    if (const auto unmixing = search_with_events(context, fit.x, fit.whitening.weights)) {
      fit.w = convert_to_whitened_weights(context, input, fit.whitening, *unmixing);
    }
  }
  return fit;
}

// The result is applied to the values as given. Whitening those in place of the dequantized ones
// keeps the components from amplifying the difference.
AffineTransform whiten_observed_values(const Context& context, const FitInput& input,
                                       const InitialFit& fit) {
  const double* values = input.filtered.get_original_column(0);
  if (fit.x.get_original_column(0) == values) return fit.whitening;
  return whiten_subspace(context, fit.x.replace_values(values, nullptr), fit.whitening.weights)
      .value_or(fit.whitening);
}

UnmixFit refine_initial_fit(const Context& context, const FitInput& input, InitialFit fit,
                            bool is_orthogonal, ConvergenceMonitor& monitor) {
  const Precision precision = select_precision(monitor.get_tolerance());
  if (is_orthogonal && fit.x.get_row_count() < input.filtered.get_row_count()) {
    fit.outlier_rows.clear();
    move_to_rows(context, input, input.filtered,
                 multiply_matrices(context.kernels, fit.whitening.weights, fit.w), precision, fit);
  }
  AdaptiveDensityModel model(context, fit.z, fit.whitening.weights, input.whitening.precision);
  const RefinementOptions options = {kMaxRefinementRoundCount, true,
                                     input.start ? 0 : kSearchCrosstalk, is_orthogonal};
  const Matrix w = refine_weights(context, model, fit.w, options, monitor);
  // The cross-talk is that of the values as given, in which any distortion shows as dependence.
  const DataView observed = fit.x.replace_values(input.filtered.get_original_column(0), nullptr);
  const AffineTransform whitening = whiten_observed_values(context, input, fit);
  AssessedWeights result = {multiply_matrices(context.kernels, whitening.weights, w), {}};
  result.reliability =
      assess_reliability(context, observed, {whitening.center, result.unmixing}, model,
                         std::sqrt(input.noise_gain) * input.whitening.precision);
  if (!input.start) {
    result =
        improve_by_fixed_contrast(context, input, observed, whitening, result.reliability, monitor)
            .value_or(result);
  }
  return {{std::move(result.unmixing), std::move(fit.outlier_rows)}, std::move(result.reliability)};
}

}  // namespace

UnmixFit fit_iid_model(const Context& context, const FitInput& input, ConvergenceMonitor& monitor,
                       bool is_orthogonal) {
  const Precision precision = select_precision(monitor.get_tolerance());
  std::optional<FitInput> rest;
  RowIndices outlier_rows;
  InitialFit fit = find_initial_fit(context, input, precision);
  // Such outliers have decided the principal subspace, the precision and the first whitening.
  for (int count = 0; fit.has_dominant_outliers && count < kMaxRestartCount; ++count) {
    std::optional<FitInput> next = exclude_rows(context, rest ? *rest : input, fit.outlier_rows);
    if (!next) break;
    rest = std::move(next);
    outlier_rows.insert(outlier_rows.end(), fit.outlier_rows.begin(), fit.outlier_rows.end());
    fit = find_initial_fit(context, *rest, precision);
  }
  UnmixFit out =
      refine_initial_fit(context, rest ? *rest : input, std::move(fit), is_orthogonal, monitor);
  RowIndices& all_rows = out.result.outlier_rows;
  all_rows.insert(all_rows.end(), outlier_rows.begin(), outlier_rows.end());
  std::sort(all_rows.begin(), all_rows.end());
  return out;
}

}  // namespace radical
