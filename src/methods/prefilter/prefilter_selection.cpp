#include "methods/prefilter/prefilter_selection.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "data/fit_input.h"
#include "data/moments.h"
#include "data/outlier_detection.h"
#include "math/decompositions.h"
#include "math/sampling.h"
#include "methods/prefilter/drift_detection.h"
#include "models/error_prediction.h"
#include "solvers/fixed_point.h"

namespace radical {
namespace {

// With fewer rows, the predicted errors are too uncertain to compare.
constexpr size_t kMinPrefilterRowCount = 256;
// The sample consists of this many excerpts, spread evenly over the rows.
constexpr size_t kExcerptCount = 32;
// With many components the mean over pairs is precise from fewer rows, so an excerpt has about
// this many values, within these limits on its rows.
constexpr size_t kExcerptValueCount = 8192;
constexpr size_t kMinExcerptRowCount = 192;
constexpr size_t kMaxExcerptRowCount = 512;
// Likewise for the pilot fit, which makes many passes.
constexpr size_t kPilotValueCount = 65536;
constexpr size_t kMinPilotRowCount = 2048;
// In periods of the lowest cutoff, so that the edges are a small part of an excerpt.
constexpr double kMinExcerptPeriods = 4;
// A filter gains little where no component has a higher correlation between consecutive rows.
constexpr double kMinAutocorrelation = 0.3;
// Predictions are uncertain by about this factor, so the order of preference decides within it.
constexpr double kErrorTolerance = 1.25;
// The two differences of a spike are collinear, and pass for events of a source once spikes have
// more than this fraction of the variance of a component.
constexpr double kMaxSpikeLeverage = 0.05;
// Physiological recordings violate the model in ways that no standard error shows, most at low
// frequencies, so they are filtered unless that is clearly worse. EEG gave ratios of up to 1.35.
constexpr double kRecordingErrorTolerance = 1.5;
// Such a recording has a larger unfiltered error (EEG gave 0.055 or more), and the filter retains
// less of the variance in some direction (0.46 or less).
constexpr double kMinRecordingError = 0.04;
constexpr double kMaxRecordingRetainedVariance = 0.5;
// Components of drift are not separated this well, so slow ones under it are sources.
constexpr double kMaxCleanError = 0.01;
// In Hz. On 32-channel EEG, components became more dipolar and reproducible up to 5 Hz, and
// blinks were removed less completely from 5.5 Hz.
constexpr double kRecordingCutoff = 5;
// In Hz. Lower rates are those of calendar time or of slow processes, and higher ones of sound.
constexpr double kMinRecordingRate = 32;
constexpr double kMaxRecordingRate = 8000;

struct PrefilterPlan {
  std::vector<RowFilter> candidates;  // in order of preference, starting with no filter
  bool is_recording;
};

PrefilterPlan plan_prefilters(const RowLayout& layout) {
  const double rate = layout.sample_rate.value_or(0);
  if (layout.type == SignalType::kSeries && rate >= kMinRecordingRate && rate < kMaxRecordingRate) {
    return {{{}, {FilterType::kHighpass, kRecordingCutoff / rate}}, true};
  }
  // In cycles per row. In trials on speech, music and photographs, lower cutoffs gained little, and
  // higher ones amplified the error of lossy compression, which the predictions do not include.
  constexpr double kMildCutoff = 1.0 / 64;
  return {{{}, {FilterType::kHighpass, kMildCutoff}, {FilterType::kDifference}}, false};
}

DataView select_excerpts(const DataView& x, size_t component_count, double cutoff) {
  const size_t n = x.get_row_count();
  const size_t length = std::max(
      std::clamp(kExcerptValueCount / component_count, kMinExcerptRowCount, kMaxExcerptRowCount),
      cutoff > 0 ? static_cast<size_t>(kMinExcerptPeriods / cutoff) : 0);
  if (n <= kExcerptCount * length) return x;
  RowIndices rows;
  rows.reserve(kExcerptCount * length);
  for (size_t excerpt = 0; excerpt < kExcerptCount; ++excerpt) {
    const size_t first_row = excerpt * (n - length) / (kExcerptCount - 1);
    for (size_t i = 0; i < length; ++i) rows.push_back(static_cast<std::uint32_t>(first_row + i));
  }
  return x.select_rows(std::move(rows));
}

// For whitened z, the variance of the differences in a direction is 2 (1 - autocorrelation).
bool is_autocorrelated(const Context& context, const DataView& z) {
  const DataView differences = apply_filter(context, z, {FilterType::kDifference});
  if (differences.get_row_count() < kMinPrefilterRowCount / 2) return false;
  const size_t k = z.get_column_count();
  const Matrix moments =
      compute_second_moments(context, differences, {Vector::Zero(static_cast<Index>(k)), Matrix()});
  return compute_eigenpairs(context.kernels, moments).values.data()[k - 1] <
         2 * (1 - kMinAutocorrelation);
}

// The original indices of the rows of x at a large Mahalanobis distance.
RowIndices find_distant_rows(const Context& context, const DataView& x) {
  const size_t k = x.get_column_count();
  const auto whitening = whiten_subspace(context, x, make_identity_matrix(k));
  if (!whitening) return {};
  RowPartition partition = partition_rows(context, x, summarize_columns(context, x), *whitening,
                                          Vector::Zero(static_cast<Index>(k)));
  if (partition.has_essential_rows) return {};
  for (std::uint32_t& row : partition.distant_rows) {
    row = static_cast<std::uint32_t>(x.get_original_row(row));
  }
  return std::move(partition.distant_rows);
}

// Leaves out the candidates that remove a dimension, and the rows of spikes, which a fit rejects or
// keeps alike with and without a high-pass filter. In a recording it also leaves out the other
// distant rows, which would pass for dependence.
std::vector<FilteredSample> filter_sample(const Context& context, const DataView& z,
                                          const PrefilterPlan& plan) {
  const RowIndices spike_rows = find_spike_rows(context, z);
  std::vector<FilteredSample> samples;
  std::vector<DataView> views;
  views.reserve(plan.candidates.size());
  for (const RowFilter& filter : plan.candidates) {
    views.push_back(remove_original_rows(apply_filter(context, z, filter), spike_rows));
  }
  const RowIndices distant_rows =
      plan.is_recording ? find_distant_rows(context, views[1]) : RowIndices{};
  for (size_t i = 0; i < views.size(); ++i) {
    const RowFilter& filter = plan.candidates[i];
    DataView rows = remove_original_rows(views[i], distant_rows);
    std::optional<AffineTransform> whitening =
        whiten_subspace(context, rows, make_identity_matrix(z.get_column_count()));
    if (!whitening) continue;
    if (filter.type == FilterType::kDifference && !spike_rows.empty()) {
      const DataView spikes =
          z.replace_values(rows.get_original_column(0), nullptr).select_rows(spike_rows);
      const double leverage = compute_second_moments(context, spikes, *whitening).trace() *
                              static_cast<double>(spike_rows.size());
      if (leverage > kMaxSpikeLeverage * static_cast<double>(rows.get_row_count())) continue;
    }
    samples.push_back({filter, std::move(rows), std::move(*whitening)});
  }
  return samples;
}

// An approximate unmixing matrix for z from `sample`, with components of unit variance in
// `unfiltered`.
Matrix fit_pilot(const Context& context, const FilteredSample& sample,
                 const FilteredSample& unfiltered) {
  const size_t n = sample.rows.get_row_count();
  RowIndices rows(
      std::min(n, std::max(kMinPilotRowCount, kPilotValueCount / sample.rows.get_column_count())));
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i] = static_cast<std::uint32_t>(get_sampled_row(i, rows.size(), n));
  }
  const WhitenedData data(context, sample.rows.select_rows(std::move(rows)), sample.whitening,
                          Precision::kSingle);
  const Matrix unmixing = multiply_matrices(context.kernels, sample.whitening.weights,
                                            compute_initial_rotation(context, data));
  return multiply_matrices(context.kernels, unfiltered.whitening.weights,
                           convert_to_sample_weights(context.kernels, unfiltered, unmixing));
}

// The covariance of the rounding error in x * weights.
Matrix compute_rounding_covariance(const Kernels& kernels, const Vector& steps, Matrix weights) {
  for (Index j = 0; j < weights.cols(); ++j) {
    for (Index i = 0; i < weights.rows(); ++i) weights(i, j) *= steps[i] / std::sqrt(12.0);
  }
  return multiply_transposed(kernels, weights, weights);
}

// A filter must lower the error at the components of both its own fit and an unfiltered one, since
// either may have failed. samples[0] is unfiltered.
RowFilter select_by_predicted_error(const Context& context,
                                    const std::vector<FilteredSample>& samples,
                                    const ErrorFactors& factors) {
  const auto predict_error = [&](size_t index, const Matrix& unmixing) {
    return predict_separation_error(context, samples[index], unmixing, factors);
  };
  const Matrix pilot = fit_pilot(context, samples[0], samples[0]);
  std::vector<double> errors(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) errors[i] = predict_error(i, pilot);
  // A smaller error comes from sharp densities, which a fit to filtered rows often fails to use.
  constexpr double kMinImprovableError = 0.003;
  if (errors[0] < kMinImprovableError) return {};
  const double limit = kErrorTolerance * *std::min_element(errors.begin(), errors.end());
  for (size_t i = 1; i < samples.size() && errors[0] > limit; ++i) {
    if (errors[i] > limit) continue;
    const Matrix filtered_pilot = fit_pilot(context, samples[i], samples[0]);
    if (predict_error(0, filtered_pilot) > kErrorTolerance * predict_error(i, filtered_pilot)) {
      return samples[i].filter;
    }
  }
  return {};
}

bool needs_highpass(const Context& context, const FilteredSample& filtered,
                    const FilteredSample& unfiltered, const ErrorFactors& factors,
                    const Matrix& loadings) {
  struct PilotScores {
    Matrix unmixing;
    double unfiltered_error;
    double error_ratio;  // with the filter over without
    bool is_dependent;   // after the filter
  };
  const auto score_pilot = [&](const FilteredSample& sample) -> PilotScores {
    const Matrix pilot = fit_pilot(context, sample, unfiltered);
    const double error = predict_separation_error(context, unfiltered, pilot, factors);
    return {pilot, error, predict_separation_error(context, filtered, pilot, factors) / error,
            has_passband_dependence(context, filtered, pilot, factors.rounding_covariance)};
  };
  // Where the mixing model holds, an unfiltered fit is independent in every band. Otherwise drift
  // may have displaced it from the sources, and its error ratio means nothing.
  const PilotScores before = score_pilot(unfiltered);
  if (!before.is_dependent && before.error_ratio > kRecordingErrorTolerance) return false;
  const PilotScores after = score_pilot(filtered);
  const Vector retained = compute_retained_variances(context.kernels, filtered, unfiltered);
  if (before.is_dependent && after.is_dependent && before.unfiltered_error > kMinRecordingError &&
      after.error_ratio < kRecordingErrorTolerance &&
      retained.minCoeff() < kMaxRecordingRetainedVariance) {
    return true;
  }
  const bool has_drift = kErrorTolerance * after.error_ratio < 1 ||
                         (before.is_dependent && before.unfiltered_error > kMaxCleanError &&
                          has_additive_drift(context.kernels, filtered, unfiltered, loadings));
  return has_drift && are_components_non_gaussian(context, filtered, after.unmixing,
                                                  factors.rounding_covariance);
}

}  // namespace

RowFilter select_prefilter(const Context& context, const DataView& x, const Whitening& whitening) {
  const Matrix& weights = whitening.transform.weights;
  if (x.get_layout().segments.empty() || x.get_row_count() < kMinPrefilterRowCount ||
      weights.cols() < 2) {
    return {};
  }
  const PrefilterPlan plan = plan_prefilters(x.get_layout());
  const DataView sample = select_excerpts(x, get_column_count(weights),
                                          plan.is_recording ? plan.candidates[1].cutoff : 0);
  const DataView z = copy_transformed_rows(context, sample, whitening.transform);
  if (!is_autocorrelated(context, z)) return {};
  const std::vector<FilteredSample> samples = filter_sample(context, z, plan);
  if (samples.size() < 2 || samples[0].filter.type != FilterType::kNone) return {};
  const ErrorFactors factors = {
      estimate_noise_floor(context, z),
      compute_rounding_covariance(context.kernels, whitening.precision, weights)};
  if (!plan.is_recording) return select_by_predicted_error(context, samples, factors);
  return needs_highpass(context, samples[1], samples[0], factors, whitening.loadings)
             ? samples[1].filter
             : RowFilter{};
}

}  // namespace radical
