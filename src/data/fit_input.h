// What every method is given.
#pragma once

#include <optional>

#include "data/whitening.h"

namespace radical {

struct FitInput {
  DataView x;         // the rows that may be fitted, as given
  DataView passband;  // the same rows after any high-pass filter that the user set
  DataView filtered;  // x after any filter; the methods fit these rows
  double noise_gain;  // the factor by which the filter multiplies the variance of white noise
  bool is_filtered;
  Whitening whitening;          // of x
  std::optional<Matrix> start;  // p x k
};

// `original_rows` are indices of rows in the underlying matrix.
DataView remove_original_rows(const DataView& x, const RowIndices& original_rows);

// The input without `original_rows`, whitened anew, or nothing if the rest has fewer dimensions.
std::optional<FitInput> exclude_rows(const Context& context, const FitInput& input,
                                     const RowIndices& original_rows);

// The transform that whitens input.filtered.
// Throws FilterRankError if the filter removed a component.
AffineTransform compute_fit_whitening(const Context& context, const FitInput& input);

// The W, with columns of norm 1, for which whitening.weights * W gives the components of
// `unmixing`.
Matrix convert_to_whitened_weights(const Context& context, const FitInput& input,
                                   const AffineTransform& whitening, const Matrix& unmixing);

// Throws DependentStartError if input.start gives linearly dependent components.
void check_start(const Context& context, const FitInput& input);

}  // namespace radical
