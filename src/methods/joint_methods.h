// The two methods that jointly diagonalize statistics of the whitened data. Both return the p x k
// unmixing matrix.
#pragma once

#include <vector>

#include "data/fit_input.h"
#include "solvers/convergence_monitor.h"

namespace radical {

// SOBI (Belouchrani, Abed-Meraim, Cardoso and Moulines, 1997). Removes from `lags` those that no
// segment is long enough for.
Matrix fit_sobi(const Context& context, const FitInput& input, std::vector<size_t>& lags,
                ConvergenceMonitor& monitor);

// JADE (Cardoso and Souloumiac, 1993).
Matrix fit_jade(const Context& context, const FitInput& input, ConvergenceMonitor& monitor);

}  // namespace radical
