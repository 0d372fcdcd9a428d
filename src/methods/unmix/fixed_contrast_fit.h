// Estimated densities follow whatever structure the data have. Where noise, rounding or clipping
// make that structure misleading, FastICA's fixed contrast does better.
#pragma once

#include <optional>

#include "data/fit_input.h"
#include "methods/unmix/reliability.h"
#include "solvers/convergence_monitor.h"

namespace radical {

struct AssessedWeights {
  Matrix unmixing;
  Reliability reliability;
};

// If `reliability` shows a failed component, fits the rows `x` of `input`, which `whitening`
// whitens, with a fixed contrast. Returns that fit if it has clearly less cross-talk, and
// then records its steps in `monitor`.
std::optional<AssessedWeights> improve_by_fixed_contrast(const Context& context,
                                                         const FitInput& input, const DataView& x,
                                                         const AffineTransform& whitening,
                                                         const Reliability& reliability,
                                                         ConvergenceMonitor& monitor);

}  // namespace radical
