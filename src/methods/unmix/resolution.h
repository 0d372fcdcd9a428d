// Which components are more non-Gaussian than a search would make them in noise.
#pragma once

#include <vector>

#include "methods/unmix/pair_statistics.h"

namespace radical {

// k x k, column-major and symmetric.
using PairFlags = std::vector<bool>;

// The pairs whose rotation the data do not determine. `curvature_ratios` replaces that of
// `statistics`.
PairFlags find_unresolved_pairs(const PairStatistics& statistics, const Matrix& curvature_ratios);

}  // namespace radical
