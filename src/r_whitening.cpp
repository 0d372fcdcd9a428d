// Whitening for R, which checks the rank before it starts a fit.
#include "r_whitening.h"

#include <utility>

#include "data/fit_input.h"
#include "data/moments.h"
#include "data/outlier_detection.h"
#include "data/quantization.h"
#include "r_context.h"

using namespace radical;  // NOLINT(google-build-using-namespace)

namespace {

// `list` is from make_whitening_options() in R.
WhiteningOptions convert_to_whitening_options(SEXP list) {
  return {get_size(list, "component_count"), get_bool(list, "is_principal"),
          static_cast<Scaling>(get_size(list, "scaling_index") - 1),
          get_bool(list, "uses_precision"), get_double(list, "variance_fraction")};
}

ListBuilder convert_to_list(const Whitening& whitening) {
  ListBuilder list;
  list.add("center", whitening.transform.center)
      .add("weights", whitening.transform.weights)
      .add("loadings", whitening.loadings)
      .add("rank", static_cast<double>(whitening.rank))
      .add("precision", whitening.precision);
  return list;
}

// `x` must be a valid dgCMatrix.
SparseColumns make_sparse_columns(SEXP x) {
  const auto get_slot = [&](const char* name) { return Rf_getAttrib(x, Rf_install(name)); };
  const int* size = INTEGER_RO(get_slot("Dim"));
  return {static_cast<size_t>(size[0]), static_cast<size_t>(size[1]), INTEGER_RO(get_slot("p")),
          INTEGER_RO(get_slot("i")), REAL_RO(get_slot("x"))};
}

}  // namespace

Whitening radical::convert_to_whitening(SEXP list) {
  return {{convert_to_vector(get_element(list, "center")),
           convert_to_matrix(get_element(list, "weights"))},
          convert_to_matrix(get_element(list, "loadings")),
          get_size(list, "rank"),
          convert_to_vector(get_element(list, "precision")),
          convert_to_whitening_options(get_element(list, "options"))};
}

// `rows` is NULL for all rows of `x`. The result's `rows` is empty, unless gross errors were found,
// and then holds the remaining rows.
// [[Rcpp::export(rng = false)]]
SEXP cpp_whiten(SEXP x, SEXP rows, SEXP options, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const Context& context = call.get_context();
    const DataView view = make_data_view(x, rows, R_NilValue);
    const WhiteningOptions whitening_options = convert_to_whitening_options(options);
    const ColumnSummaries columns = summarize_columns(context, view);
    Whitening whitening = compute_whitening(context, view, columns, whitening_options);
    RowIndices remaining_rows;
    if (get_bool(options, "removes_gross_errors")) {
      if (std::optional<RowIndices> indices = remove_gross_errors(view, columns)) {
        const DataView rest = view.select_rows(std::move(*indices));
        Whitening robust =
            compute_whitening(context, rest, summarize_columns(context, rest), whitening_options);
        const size_t max_count = std::max<size_t>(whitening_options.component_count, 1);
        // The rare events of a noiseless source are not errors.
        if (robust.rank >= std::clamp<size_t>(whitening.rank, 1, max_count)) {
          whitening = std::move(robust);
          for (size_t i = 0; i < rest.get_row_count(); ++i) {
            remaining_rows.push_back(static_cast<std::uint32_t>(rest.get_original_row(i)));
          }
        }
      }
    }
    return convert_to_list(whitening).add("rows", remaining_rows).build();
  });
}

// `transposed` is t(x). Returns NULL if `options` needs too many components for a truncation.
// [[Rcpp::export(rng = false)]]
SEXP cpp_whiten_sparse(SEXP x, SEXP transposed, SEXP options, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const CovarianceOperator covariance = make_sparse_covariance(
        call.get_context(), make_sparse_columns(x), make_sparse_columns(transposed));
    const std::optional<Whitening> whitening = compute_truncated_whitening(
        call.get_context(), covariance, Vector::Zero(covariance.sd.size()),
        convert_to_whitening_options(options), covariance.row_count);
    return whitening ? convert_to_list(*whitening).build() : Rcpp::RObject();
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_estimate_precision(SEXP x, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const Context& context = call.get_context();
    const DataView view = make_data_view(x);
    const Vector mean = summarize_columns(context, view).mean;
    const Vector sd =
        compute_second_moments(context, view, {mean, Matrix()}).diagonal().cwiseSqrt();
    return convert_to_sexp(estimate_precision(context, view, mean, sd));
  });
}
