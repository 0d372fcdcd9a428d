// The fixed-point iteration of Hyvarinen (1999) for one component after another:
// w <- mean(z g(w'z)) - mean(g'(w'z)) w, orthonormalized against the earlier columns.
#pragma once

#include <vector>

#include "data/whitened_data.h"
#include "solvers/convergence_monitor.h"

namespace radical {

// The result depends on the order of the columns, which a finished fit has lost. Returns an order
// in which `start` is a fixed point if there is one, and otherwise the given order.
std::vector<Index> find_deflation_order(const Context& context, const WhitenedData& z,
                                        const Matrix& start, const std::vector<Score>& scores,
                                        double tolerance);

// Fits column j of `start` with scores[j], in the given `order`. Each column has the whole step
// limit of `monitor`.
Matrix solve_by_deflation(const Context& context, const WhitenedData& z, const Matrix& start,
                          const std::vector<Score>& scores, const std::vector<Index>& order,
                          ConvergenceMonitor& monitor);

}  // namespace radical
