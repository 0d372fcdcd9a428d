// InfoMax (Bell and Sejnowski, 1995; Lee, Girolami and Sejnowski, 1999): solves f(U)' U / n = I
// for U = Z W. f(u) is tanh(u) for a super-Gaussian component, u - tanh(u) for a sub-Gaussian one,
// and u - tanh(u)^2 or u + tanh(u)^2 for one that is skewed to the right or left.
#pragma once

#include <vector>

#include "data/fit_input.h"
#include "models/source_shape.h"
#include "solvers/convergence_monitor.h"

namespace radical {

enum class SourceDistribution { kAuto, kSuper, kSub };

struct InfoMaxFit {
  Matrix unmixing;  // p x k, which gives U
  std::vector<SourceShape> shapes;
  size_t mismatch_count;  // components whose tails clearly contradict `distribution`
};

InfoMaxFit fit_infomax(const Context& context, const FitInput& input,
                       SourceDistribution distribution, ConvergenceMonitor& monitor);

}  // namespace radical
