#pragma once

#include "models/source_model.h"
#include "solvers/convergence_monitor.h"

namespace radical {

struct RefinementOptions {
  size_t max_round_count;
  // Whether the last round continues to the monitor's tolerance.
  bool run_to_tolerance;
  // The cross-talk that the initial W may have, and so the bandwidth of the first round. A smaller
  // bandwidth would fit detail that the cross-talk made, and W would stay at a local maximum.
  // At 0, an initial W that the first round moves by less than its standard errors is returned.
  double initial_crosstalk;
  // Whether the components stay exactly uncorrelated.
  bool is_orthogonal = false;
};

// Alternates between estimating the parameters of `model` and maximising its likelihood over
// W, until a round moves W by little of its standard errors. Columns have norm 1.
Matrix refine_weights(const Context& context, AdaptiveSourceModel& model, const Matrix& w,
                      const RefinementOptions& options, ConvergenceMonitor& monitor);

}  // namespace radical
