#pragma once

#include "methods/fit_result.h"
#include "methods/unmix/reliability.h"
#include "solvers/convergence_monitor.h"

namespace radical {

struct UnmixFit {
  FitResult result;  // the components have unit variance on the fitted rows of input.filtered
  Reliability reliability;
};

// Fits input.filtered as independent rows: rejects outliers, searches, and refines. With
// `is_orthogonal`, the components are uncorrelated, and only outliers that would dominate one of
// them are rejected.
UnmixFit fit_iid_model(const Context& context, const FitInput& input, ConvergenceMonitor& monitor,
                       bool is_orthogonal);

}  // namespace radical
