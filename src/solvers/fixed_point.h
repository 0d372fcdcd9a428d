// The symmetric fixed-point iteration of Hyvarinen (1999), as a start for other solvers:
// w <- mean(g'(w'z)) w - mean(z g(w'z)) for each column, followed by orthogonalization.
#pragma once

#include <vector>

#include "data/whitened_data.h"
#include "models/source_shape.h"

namespace radical {

// x after `whitening`. With few rows per pair of components, a fit amplifies even the rounding
// errors of its sums, so the rows are then put in an order that depends on their values alone.
WhitenedData whiten_for_search(const Context& context, const DataView& x,
                               const AffineTransform& whitening, Precision precision);

struct InitialRotation {
  Matrix w;
  // A guess for each component, from its last evaluation.
  std::vector<SourceShape> shapes;
};

// A k x k rotation that approximately separates sources that are skewed, or sub- or super-Gaussian.
// It does not depend on the order of the rows.
InitialRotation estimate_initial_rotation(const Context& context, const WhitenedData& z);

inline Matrix compute_initial_rotation(const Context& context, const WhitenedData& z) {
  return estimate_initial_rotation(context, z).w;
}

}  // namespace radical
