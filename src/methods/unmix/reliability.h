// How much cross-talk a fit leaves, and which of its components the data do not resolve.
#pragma once

#include "data/tiles.h"
#include "models/adaptive_density.h"

namespace radical {

struct Reliability {
  // k x k: the root-mean-square fraction of source i in component j, with 0 on the diagonal.
  Matrix crosstalk;
  // The components that another rotation among themselves would fit about as well, in increasing
  // order. There are none or at least two.
  RowIndices unresolved_components;
};

// `x` has the fitted rows in their original order, `components` maps them to components of mean 0
// and variance 1, and `model` has been fitted to those. `quantization_steps` is the precision of
// each column of `x`.
Reliability assess_reliability(const Context& context, const DataView& x,
                               const AffineTransform& components, const AdaptiveDensityModel& model,
                               const Vector& quantization_steps);

// For a model that supplies its own standard errors, from compute_sandwich_errors().
Reliability classify_components(Matrix errors);

}  // namespace radical
