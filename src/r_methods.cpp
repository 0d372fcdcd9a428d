// The classical methods for R.
#include "data/whitened_data.h"
#include "math/decompositions.h"
#include "methods/fastica.h"
#include "methods/infomax.h"
#include "methods/joint_methods.h"
#include "models/score_estimation.h"
#include "r_fit.h"
#include "runtime/errors.h"

#include <array>

using namespace radical;  // NOLINT(google-build-using-namespace)

namespace {

// Indices from 1 in `shape_names` in R.
RowIndices convert_to_shape_indices(const std::vector<SourceShape>& shapes) {
  RowIndices indices;
  for (const SourceShape shape : shapes) indices.push_back(static_cast<std::uint32_t>(shape));
  return indices;
}

}  // namespace

// `contrast_index` counts from 1 in the choices of unmix_fastica().
// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_fastica(SEXP input, int contrast_index, bool deflation, SEXP settings) {
  static constexpr std::array kContrasts = {ScoreKind::kTanh, ScoreKind::kTanh,
                                            ScoreKind::kGaussian, ScoreKind::kCube};
  return run_fit(input, settings, [&](auto& context, auto& fit_input, auto& monitor, auto& out) {
    const FastIcaOptions options = {kContrasts.at(static_cast<size_t>(contrast_index - 1)),
                                    contrast_index == 1, deflation};
    const FastIcaFit fit = fit_fastica(context, fit_input, options, monitor);
    out.add("shape_indices", convert_to_shape_indices(fit.shapes));
    return FitResult{fit.unmixing, {}};
  });
}

// `distribution_index` counts from 1 in the choices of unmix_infomax().
// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_infomax(SEXP input, int distribution_index, SEXP settings) {
  return run_fit(input, settings, [&](auto& context, auto& fit_input, auto& monitor, auto& out) {
    const auto distribution = static_cast<SourceDistribution>(distribution_index - 1);
    const InfoMaxFit fit = fit_infomax(context, fit_input, distribution, monitor);
    out.add("shape_indices", convert_to_shape_indices(fit.shapes));
    out.add("mismatch_count", static_cast<double>(fit.mismatch_count));
    return FitResult{fit.unmixing, {}};
  });
}

// `lags` are positive whole numbers. Returns those that were used as `lags`.
// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_sobi(SEXP input, SEXP lags, SEXP settings) {
  return run_fit(input, settings, [&](auto& context, auto& fit_input, auto& monitor, auto& out) {
    const Vector values = convert_to_vector(lags);
    std::vector<size_t> used_lags(values.data(), values.data() + values.size());
    const Matrix unmixing = fit_sobi(context, fit_input, used_lags, monitor);
    out.add("lags", std::vector<double>(used_lags.begin(), used_lags.end()));
    return FitResult{unmixing, {}};
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_jade(SEXP input, SEXP settings) {
  return run_fit(input, settings, [](auto& context, auto& fit_input, auto& monitor, auto&) {
    return FitResult{fit_jade(context, fit_input, monitor), {}};
  });
}

// For the unit tests: decomposition 1 is the inverse, 2 the eigenpairs and 3 the singular pairs.
// [[Rcpp::export(rng = false)]]
SEXP cpp_decompose(SEXP x, int decomposition_index, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const Kernels& kernels = call.get_context().kernels;
    const Matrix a = convert_to_matrix(x);
    if (decomposition_index < 3 && a.rows() != a.cols()) throw ShapeError("`x` must be square.");
    if (decomposition_index == 1) return convert_to_sexp(invert_matrix(kernels, a, "matrix"));
    const Spectrum spectrum = decomposition_index == 2 ? compute_eigenpairs(kernels, a)
                                                       : compute_left_singular_pairs(kernels, a);
    return ListBuilder().add("values", spectrum.values).add("vectors", spectrum.vectors).build();
  });
}

// For the unit tests: the means of a pass over column 1 of `y`, after that of psi times column 2.
// `kind_index` counts from 1. `parameters` holds the five ScoreCoefficients, or for a table the
// sample to estimate it from.
// [[Rcpp::export(rng = false)]]
SEXP cpp_evaluate_score(SEXP y, int kind_index, SEXP parameters, bool is_single, SEXP settings) {
  static constexpr std::array kKinds = {ScoreKind::kTanh, ScoreKind::kGaussian, ScoreKind::kCube,
                                        ScoreKind::kTable};
  return run_with_context(settings, [&](CallContext& call) {
    const Context& context = call.get_context();
    const DataView view = make_data_view(y);
    const Vector c = convert_to_vector(parameters);
    if (c.size() < 5 || view.get_column_count() != 2) {
      throw ShapeError("`y` must have 2 columns, and `parameters` at least 5 values.");
    }
    Score score = {kKinds.at(static_cast<size_t>(kind_index - 1)),
                   {},
                   nullptr,
                   {c[0], c[1], c[2], c[3], c[4]}};
    ScoreEstimate estimate;
    if (score.kind == ScoreKind::kTable) {
      estimate = estimate_score(
          context.kernels, Histogram(context.kernels, c.data(), static_cast<size_t>(c.size())), 0);
      score = estimate.get_score();
    }
    const WhitenedData z(context, view, {make_zero_matrix(2, 1).col(0), {}},
                         is_single ? Precision::kSingle : Precision::kDouble);
    const ScoreMoments moments =
        z.compute_score_moments(context, make_identity_matrix(2), {score, score});
    const ScoreSums& means = moments.means[0];
    return convert_to_sexp(std::vector<double>{moments.cross(1, 0), means.slope, means.square,
                                               means.slope_square, means.product});
  });
}
