// Combines estimates of one unmixing matrix by their standard errors, entry by entry of the
// relative update W (I - E).
#pragma once

#include <vector>

#include "models/noise_regression.h"

namespace radical {

// Of components that start as the identity.
struct WeightEstimate {
  Matrix w;       // k x k, with columns of norm 1
  Matrix errors;  // k x k: the standard error of the fraction of source i in component j
};

// Whether `w` differs from `reference` by more than the errors of that explain, in any order of
// its components.
bool is_significantly_different(const Kernels& kernels, const Matrix& w,
                                const WeightEstimate& reference);

// Averages `estimate` with one Newton step from it under each of several other models.
void average_with_steps(const Kernels& kernels, const std::vector<NoiseFit>& steps,
                        WeightEstimate& estimate);

// Averages `estimate` with the identity, which has `initial_errors`, and puts each component at the
// index of the nearest initial one. Returns false if the identity is as good throughout.
bool average_with_identity(const Kernels& kernels, const Matrix& initial_errors,
                           WeightEstimate& estimate);

}  // namespace radical
