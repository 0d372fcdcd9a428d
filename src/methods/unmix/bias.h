// Cross-talk that shows as dependence between components: that of a wrong optimum, of a clipped
// channel, or of sources that are not independent.
#pragma once

#include "methods/unmix/pair_statistics.h"

namespace radical {

// In standard errors. It keeps the noise of many independent pairs out of a sum of biases.
constexpr double kShrinkageThreshold = 1.5;

// 0 unless `chi_square` is significant as one of `test_count` tests, and near 1 far beyond that.
double compute_significance(double chi_square, size_t degrees, size_t test_count);

// k x k: the fraction of source i in component j that would account for the dependence. A column
// is 0 unless its component is significantly dependent on the others.
Matrix estimate_bias(const PairStatistics& statistics);

}  // namespace radical
