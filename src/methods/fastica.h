// FastICA (Hyvarinen, 1999): orthonormal fixed points of w <- mean(z g(w'z)) - mean(g'(w'z)) w.
#pragma once

#include <vector>

#include "data/fit_input.h"
#include "models/source_shape.h"
#include "solvers/convergence_monitor.h"

namespace radical {

struct FastIcaOptions {
  ScoreKind contrast;
  // With kTanh only: whether skewed components may use g = tanh^2.
  bool detect_skewness;
  bool deflation;
};

struct FastIcaFit {
  Matrix unmixing;  // p x k
  std::vector<SourceShape> shapes;
};

FastIcaFit fit_fastica(const Context& context, const FitInput& input, const FastIcaOptions& options,
                       ConvergenceMonitor& monitor);

}  // namespace radical
