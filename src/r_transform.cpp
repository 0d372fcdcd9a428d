// Services on whole matrices for R.
#include <algorithm>
#include <cmath>
#include <string>

#include "data/filters.h"
#include "data/tiles.h"
#include "r_context.h"
#include "runtime/errors.h"

using namespace radical;  // NOLINT(google-build-using-namespace)

namespace {

// Null for NULL.
const double* get_optional_values(SEXP x, size_t expected_size) {
  if (x == R_NilValue) return nullptr;
  if (static_cast<size_t>(Rf_xlength(x)) != expected_size) {
    throw ShapeError("The elements of the fit do not agree in size.");
  }
  return make_data_view(x).get_original_column(0);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_kernel_names() {
  std::vector<std::string> names;
  while (const Kernels* kernels = get_supported_kernels(names.size())) {
    names.emplace_back(kernels->name);
  }
  return names;
}

// [[Rcpp::export(rng = false)]]
bool cpp_sum_is_finite(SEXP x) {
  const auto size = static_cast<size_t>(Rf_xlength(x));
  return TYPEOF(x) == REALSXP &&
         std::isfinite(get_supported_kernels(0)->summarize(REAL_RO(x), size, 0).sum);
}

// (x - center) %*% weights + offset + base, where the last two may be NULL.
// [[Rcpp::export(rng = false)]]
SEXP cpp_transform(SEXP x, SEXP center, SEXP weights, SEXP offset, SEXP base, SEXP dimnames,
                   SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const DataView view = make_data_view(x);
    const AffineTransform transform = {convert_to_vector(center), convert_to_matrix(weights)};
    // A fit is a plain list, which its user may have edited.
    if (get_row_count(transform.weights) != view.get_column_count() ||
        transform.center.size() != transform.weights.rows()) {
      throw ShapeError("The elements of the fit do not agree in size.");
    }
    const size_t output_count = get_column_count(transform.weights);
    const double* offset_values = get_optional_values(offset, output_count);
    const double* base_values = get_optional_values(base, view.get_row_count() * output_count);
    Rcpp::RObject out = allocate_matrix(view.get_row_count(), output_count, dimnames);
    apply_transform(call.get_context(), view, transform, REAL(out), offset_values, base_values);
    return out;
  });
}

// Rows outside `rows` give NA. `cutoff` is in cycles per row.
// [[Rcpp::export(rng = false)]]
SEXP cpp_highpass(SEXP x, SEXP rows, SEXP layout, double cutoff, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const DataView view = make_data_view(x, rows, layout);
    Rcpp::RObject out = allocate_matrix(view.get_original_row_count(), view.get_column_count(),
                                        Rf_getAttrib(x, R_DimNamesSymbol));
    if (rows != R_NilValue) std::fill_n(REAL(out), Rf_xlength(out), NA_REAL);
    apply_highpass(call.get_context(), view, cutoff, REAL(out));
    return out;
  });
}
