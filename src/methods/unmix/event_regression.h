// The cross-talk between components whose variance lies in a few rows, as for Cauchy or sparse
// sources. A fit can cancel one component exactly at the largest event of another, so its error is
// heavy-tailed and no standard error describes it. The other events measure that error directly.
#pragma once

#include "methods/unmix/pair_statistics.h"

namespace radical {

// False if the component with this score cannot have its variance in a few rows.
bool is_possibly_sparse(const SmoothScore& score, double row_count);

// Replaces the k x k standard `errors` between such components by measured ones, and raises the
// other errors of a component whose variance lies in a single row.
void correct_sparse_errors(const PairStatistics& statistics, Matrix& errors);

}  // namespace radical
