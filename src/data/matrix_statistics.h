// Sets of matrices that are all diagonal for independent components, for Z = x after `transform`.
#pragma once

#include <vector>

#include "data/tiles.h"
#include "math/symmetric_matrix_set.h"

namespace radical {

// The number of rows of x that have a row `lag` later in the same segment.
size_t count_lagged_pairs(const DataView& x, size_t lag);

// For each lag, the symmetric part of the mean of z[t] z[t + lag]' over such rows, or 0 if there
// are none.
SymmetricMatrixSet compute_lagged_covariances(const Context& context, const DataView& x,
                                              const AffineTransform& transform,
                                              const std::vector<size_t>& lags);

// For white Z and each pair c <= d, the matrix of cum(z_a, z_b, z_c, z_d) over a and b, times
// sqrt(2) if c < d so that the sum of all squares is that of the whole tensor.
SymmetricMatrixSet compute_cumulant_matrices(const Context& context, const DataView& x,
                                             const AffineTransform& transform);

}  // namespace radical
