// Means of products of the columns of x after `transform`.
#pragma once

#include "data/tiles.h"

namespace radical {

Matrix compute_second_moments(const Context& context, const DataView& x,
                              const AffineTransform& transform);

// k x 2: the means of the third and fourth powers of each column.
Matrix compute_higher_moments(const Context& context, const DataView& x,
                              const AffineTransform& transform);

// Entry (i, j) is for column i of x and column j of y, and NaN if either is constant.
Matrix compute_correlations(const Context& context, const DataView& x, const DataView& y);

}  // namespace radical
