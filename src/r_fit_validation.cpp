// Checks that the elements of a fitted object agree. In R, this would take longer than predict().
#include <cstring>

#include "r_conversion.h"

using namespace radical;  // NOLINT(google-build-using-namespace)

namespace {

bool is_matrix_size(SEXP dimensions, R_xlen_t row_count, R_xlen_t column_count) {
  return TYPEOF(dimensions) == INTSXP && Rf_xlength(dimensions) == 2 &&
         INTEGER_ELT(dimensions, 0) == row_count && INTEGER_ELT(dimensions, 1) == column_count;
}

bool is_double_matrix(SEXP x, R_xlen_t row_count, R_xlen_t column_count) {
  return TYPEOF(x) == REALSXP &&
         is_matrix_size(Rf_getAttrib(x, R_DimSymbol), row_count, column_count);
}

bool is_string_in(SEXP x, SEXP choices) {
  if (TYPEOF(x) != STRSXP || Rf_xlength(x) != 1) return false;
  for (R_xlen_t i = 0; i < Rf_xlength(choices); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(x, 0)), CHAR(STRING_ELT(choices, i))) == 0) return true;
  }
  return false;
}

// At least one row must remain.
bool are_excluded_rows_valid(SEXP rows, R_xlen_t row_count) {
  const bool is_double = TYPEOF(rows) == REALSXP;
  if (!is_double && Rf_isInteger(rows) == FALSE) return false;
  for (R_xlen_t i = 0; i < Rf_xlength(rows); ++i) {
    const double row = is_double ? REAL_ELT(rows, i) : INTEGER_ELT(rows, i);
    if (!(row >= 1 && row <= static_cast<double>(row_count))) return false;
  }
  return Rf_xlength(rows) < row_count;
}

const char* find_invalid_row_element(SEXP fit, SEXP residual_size, R_xlen_t p, R_xlen_t k) {
  // `sources` may be an array of epochs.
  SEXP sources = get_element(fit, "sources");
  if (TYPEOF(sources) != REALSXP || Rf_xlength(sources) == 0 || Rf_ncols(sources) != k) {
    return "sources";
  }
  const R_xlen_t n = Rf_xlength(sources) / k;
  if (SEXP residual = get_element(fit, "residual"); residual != R_NilValue) {
    const bool has_valid_type =
        TYPEOF(residual) == REALSXP || Rf_inherits(residual, "sparse_residual") == TRUE;
    if (!has_valid_type || !is_matrix_size(residual_size, n, p)) return "residual";
  }
  if (!are_excluded_rows_valid(get_element(fit, "excluded_rows"), n)) return "excluded_rows";
  SEXP passthrough = get_element(fit, "passthrough");
  if (passthrough == R_NilValue) return "";
  SEXP values = TYPEOF(passthrough) == VECSXP ? get_element(passthrough, "values") : R_NilValue;
  return Rf_isVector(values) == TRUE && Rf_nrows(values) == n ? "" : "passthrough";
}

}  // namespace

// The name of the first element of the list `fit` with a wrong type or size, or "". `residual_size`
// is dim(fit$residual), which may dispatch to a method.
// [[Rcpp::export(rng = false)]]
const char* cpp_find_invalid_element(SEXP fit, bool needs_rows, SEXP residual_size,
                                     SEXP method_names, SEXP filter_names) {
  SEXP unmixing = get_element(fit, "unmixing");
  if (TYPEOF(unmixing) != REALSXP || Rf_isMatrix(unmixing) == FALSE || Rf_xlength(unmixing) == 0) {
    return "unmixing";
  }
  const R_xlen_t p = Rf_nrows(unmixing);
  const R_xlen_t k = Rf_ncols(unmixing);
  if (!is_double_matrix(get_element(fit, "mixing"), k, p)) return "mixing";
  SEXP center = get_element(fit, "center");
  if (TYPEOF(center) != REALSXP || Rf_xlength(center) != p) return "center";
  if (!is_string_in(get_element(fit, "method"), method_names)) return "method";
  if (!is_string_in(get_element(fit, "prefilter"), filter_names)) return "prefilter";
  SEXP crosstalk = get_element(fit, "crosstalk");
  if (crosstalk != R_NilValue && !is_double_matrix(crosstalk, k, k)) return "crosstalk";
  return needs_rows ? find_invalid_row_element(fit, residual_size, p, k) : "";
}
