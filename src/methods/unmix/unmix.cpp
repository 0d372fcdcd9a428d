#include "methods/unmix/unmix.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/moments.h"
#include "methods/unmix/delay_check.h"
#include "methods/unmix/structured_fit.h"

namespace radical {
namespace {

// The components with a pair whose cross-talk is large in both directions. That includes slow
// Gaussian sources that pass for non-Gaussian by chance.
RowIndices list_imprecise_components(const Matrix& crosstalk) {
  // Such sources reported 0.06 or more in series of 4000 rows.
  constexpr double kMaxPreciseCrosstalk = 0.05;
  RowIndices indices;
  for (Index j = 0; j < crosstalk.cols(); ++j) {
    for (Index i = 0; i < crosstalk.rows(); ++i) {
      if (std::min(crosstalk(i, j), crosstalk(j, i)) <= kMaxPreciseCrosstalk) continue;
      indices.push_back(static_cast<std::uint32_t>(j));
      break;
    }
  }
  return indices;
}

// Returns the model that was applied.
SourceModelKind apply_source_model(const Context& context, const FitInput& input,
                                   SourceModelKind kind, ConvergenceMonitor& monitor,
                                   UnmixFit& fit) {
  if (kind == SourceModelKind::kIid) return kind;
  const bool is_spatial = kind == SourceModelKind::kSpatial;
  const RowStructure structure = is_spatial ? RowStructure::kSpatial : RowStructure::kTemporal;
  const RowIndices unresolved = fit.reliability.unresolved_components;
  RowIndices refined(get_column_count(fit.result.unmixing));
  std::iota(refined.begin(), refined.end(), 0U);
  if (kind == SourceModelKind::kTemporalIfUnresolved) {
    // A filter attenuates slow sources. On filtered EEG, the larger set gave fewer dipolar maps.
    refined = input.is_filtered ? unresolved : list_imprecise_components(fit.reliability.crosstalk);
  }
  // First in their own subspace, where no source that only its density identifies can mix in.
  bool has_changed = refine_by_structure(context, input, structure, unresolved, monitor, fit);
  if (refined != unresolved) {
    has_changed =
        refine_by_structure(context, input, structure, refined, monitor, fit) || has_changed;
  }
  if (!has_changed) return SourceModelKind::kIid;
  return is_spatial ? SourceModelKind::kSpatial : SourceModelKind::kTemporal;
}

// Adds the cross-talk that delays cause to that of `fit`, and returns its maximum.
double add_delayed_crosstalk(const Context& context, const FitInput& input, UnmixFit& fit) {
  Matrix& crosstalk = fit.reliability.crosstalk;
  if (crosstalk.cols() < 2) return 0;
  const Matrix delayed = estimate_delayed_crosstalk(
      context,
      OrderedComponents(context, input.passband, fit.result.unmixing, fit.result.outlier_rows));
  for (Index i = 0; i < crosstalk.size(); ++i) {
    crosstalk(i) = std::min(std::hypot(crosstalk(i), delayed(i)), 1.0);
  }
  return get_max_magnitude(delayed);
}

// The nearest components that are uncorrelated in the values as given. A filter, dithering or a
// structured model leaves them only nearly so.
void decorrelate_components(const Context& context, const FitInput& input, FitResult& fit) {
  const DataView x = remove_original_rows(input.x, fit.outlier_rows);
  const Matrix covariance =
      compute_second_moments(context, x, {summarize_columns(context, x).mean, fit.unmixing});
  for (Index j = 0; j < covariance.cols(); ++j) {
    fit.unmixing.col(j) *= 1 / std::sqrt(covariance(j, j));
  }
  if (const auto whitening = whiten_subspace(context, x, fit.unmixing)) {
    fit.unmixing = whitening->weights;
  }
}

}  // namespace

UnmixResult fit_unmix(const Context& context, const FitInput& input, const UnmixOptions& options,
                      ConvergenceMonitor& monitor) {
  UnmixResult out = {fit_iid_model(context, input, monitor, options.is_orthogonal),
                     SourceModelKind::kIid, 0};
  out.source_model = apply_source_model(context, input, options.source_model, monitor, out.fit);
  if (options.is_orthogonal) decorrelate_components(context, input, out.fit.result);
  if (input.x.get_layout().type == SignalType::kSound) {
    out.max_delayed_crosstalk = add_delayed_crosstalk(context, input, out.fit);
  }
  return out;
}

}  // namespace radical
