// The part of a binding that every unmix*() method shares.
#pragma once

#include <functional>

#include "methods/fit_result.h"
#include "r_context.h"
#include "solvers/convergence_monitor.h"

namespace radical {

// Adds its own elements to `out`, with components in the order of FitResult::unmixing.
using FitFunction = std::function<FitResult(const Context& context, const FitInput& input,
                                            ConvergenceMonitor& monitor, ListBuilder& out)>;

// Runs `fit` on `input`, a list from fit_unmixing() in R, and returns the arranged components.
Rcpp::RObject run_fit(SEXP input, SEXP settings, const FitFunction& fit);

}  // namespace radical
