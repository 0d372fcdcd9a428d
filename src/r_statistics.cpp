// Statistics of components for R.
#include "data/moments.h"
#include "math/assignment.h"
#include "math/entropy.h"
#include "math/sampling.h"
#include "r_context.h"
#include "runtime/errors.h"

using namespace radical;  // NOLINT(google-build-using-namespace)

// [[Rcpp::export(rng = false)]]
SEXP cpp_correlations(SEXP x, SEXP y, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    return convert_to_sexp(
        compute_correlations(call.get_context(), make_data_view(x), make_data_view(y)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_moments(SEXP x, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const DataView view = make_data_view(x);
    const AffineTransform identity = {make_zero_matrix(view.get_column_count(), 1).col(0), {}};
    return ListBuilder()
        .add("second", compute_second_moments(call.get_context(), view, identity))
        .add("higher", compute_higher_moments(call.get_context(), view, identity))
        .build();
  });
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_spacing_sums(SEXP x, int m, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const DataView view = make_data_view(x);
    return convert_to_sexp(compute_spacing_sums(call.get_context(), view.get_original_column(0),
                                                view.get_row_count(), view.get_column_count(),
                                                static_cast<size_t>(m)));
  });
}

// x plus deterministic uniform noise, as wide in each column as that element of `widths`.
// [[Rcpp::export(rng = false)]]
SEXP cpp_add_dither(SEXP x, SEXP widths, SEXP settings) {
  return run_with_context(settings, [&](CallContext&) {
    const DataView view = make_data_view(x);
    const Vector column_widths = convert_to_vector(widths);
    const size_t n = view.get_row_count();
    if (static_cast<size_t>(column_widths.size()) != view.get_column_count()) {
      throw ShapeError("`widths` must have an element for each column of `x`.");
    }
    const Rcpp::RObject out = allocate_matrix(n, view.get_column_count());
    for (size_t j = 0; j < view.get_column_count(); ++j) {
      const double* values = view.get_original_column(j);
      double* dithered = REAL(out) + j * n;
      // The key includes the width, so that two applications add independent noise.
      const std::uint64_t first_key = hash_key(get_bits(column_widths.data()[j])) + j * n;
      for (size_t i = 0; i < n; ++i) {
        dithered[i] = values[i] + column_widths.data()[j] * (hash_to_uniform(first_key + i) - 0.5);
      }
    }
    return out;
  });
}

// The column assigned to each row, from 0.
// [[Rcpp::export(rng = false)]]
SEXP cpp_assign(SEXP cost) {
  const DataView view = make_data_view(cost);
  const std::vector<size_t> columns =
      solve_assignment(view.get_original_column(0), view.get_row_count(), view.get_column_count());
  return convert_to_sexp(std::vector<double>(columns.begin(), columns.end()));
}
