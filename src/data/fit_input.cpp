#include "data/fit_input.h"

#include <utility>
#include <vector>

#include "math/decompositions.h"
#include "runtime/errors.h"

namespace radical {

DataView remove_original_rows(const DataView& x, const RowIndices& original_rows) {
  if (original_rows.empty()) return x;
  std::vector<bool> is_removed(x.get_original_row_count());
  for (const size_t row : original_rows) is_removed[row] = true;
  RowIndices rows;
  rows.reserve(x.get_row_count());
  for (std::uint32_t row = 0; row < x.get_row_count(); ++row) {
    if (!is_removed[x.get_original_row(row)]) rows.push_back(row);
  }
  return x.select_rows(std::move(rows));
}

std::optional<FitInput> exclude_rows(const Context& context, const FitInput& input,
                                     const RowIndices& original_rows) {
  FitInput rest = input;
  for (DataView* view : {&rest.x, &rest.passband, &rest.filtered}) {
    *view = remove_original_rows(*view, original_rows);
  }
  const size_t k = get_column_count(input.whitening.transform.weights);
  WhiteningOptions options = input.whitening.options;
  options.component_count = k;
  rest.whitening =
      compute_whitening(context, rest.passband, summarize_columns(context, rest.passband), options);
  if (rest.whitening.rank < k) return std::nullopt;
  return rest;
}

AffineTransform compute_fit_whitening(const Context& context, const FitInput& input) {
  if (!input.is_filtered) return input.whitening.transform;
  const std::optional<AffineTransform> whitening =
      whiten_subspace(context, input.filtered, input.whitening.transform.weights);
  if (!whitening) {
    throw FilterRankError(
        "The filtered rows have a lower rank than the data, as with a straight trend.");
  }
  return *whitening;
}

Matrix convert_to_whitened_weights(const Context& context, const FitInput& input,
                                   const AffineTransform& whitening, const Matrix& unmixing) {
  const Kernels& kernels = context.kernels;
  const Matrix& loadings = input.whitening.loadings;
  Matrix w = multiply_matrices(
      kernels,
      invert_matrix(context.kernels, multiply_matrices(kernels, loadings, whitening.weights),
                    "whitening matrix"),
      multiply_matrices(kernels, loadings, unmixing));
  normalize_columns(w);
  return w;
}

void check_start(const Context& context, const FitInput& input) {
  // Far above the rounding error of a matrix with columns of norm 1.
  constexpr double kMinSingularValue = 1e-10;
  if (!input.start) return;
  const Matrix w =
      convert_to_whitened_weights(context, input, input.whitening.transform, *input.start);
  const Vector values = compute_left_singular_pairs(context.kernels, w).values;
  if (!(values[values.size() - 1] > kMinSingularValue)) {
    throw DependentStartError("The initial unmixing matrix gives linearly dependent components.");
  }
}

}  // namespace radical
