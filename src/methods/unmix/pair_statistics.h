// Statistics of each pair of components, over blocks of rows. They use a smooth score with two
// parameters and not the fitted density, so their null distribution does not depend on how
// flexible that density is.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "data/tiles.h"
#include "models/sandwich.h"
#include "runtime/buffer.h"

namespace radical {

// The nonlinear part r of a component's score, fitted by score matching from y b and b, with
// b = exp(-y^2 / 2). It is uncorrelated with y and has mean 0 and variance 1.
struct SmoothScore {
  FeatureWeights weights;
  // The Fisher information of the component in this family, less 1.
  double excess_information;
};

// Under independence every off-diagonal mean is 0, with variance 1 / n for independent rows.
struct PairStatistics {
  Buffer<float> components;  // n x k
  std::vector<SmoothScore> scores;
  BlockMoments correlation;        // y_i y_j
  BlockMoments score_correlation;  // y_i r_j
  BlockMoments scale_correlation;  // b_i b_j, both standardised
  BlockMoments asymmetry;          // y_i b_j, which a distortion of one sign causes
  // The curvature of the smooth likelihood along the rotation of a pair, relative to that under
  // independence: 0 for a spherical pair, and negative at a saddle point.
  Matrix curvature_ratio;
  size_t block_count;
  double row_count;

  // A Gaussian has mean(b) = sqrt(1 / 2).
  bool is_heavy_tailed_pair(size_t i, size_t j) const {
    return std::min(scores[i].weights.bell_mean, scores[j].weights.bell_mean) > std::sqrt(0.5);
  }
  // Blocks can understate a variance by chance, so that of independent rows is a lower limit.
  double get_variance(const BlockMoments& moments, size_t index) const {
    return std::max(moments.variance.data()[index], 1 / row_count);
  }
  double get_standard_error(const BlockMoments& moments, size_t index) const {
    return std::sqrt(get_variance(moments, index));
  }
  double get_scale_z_score(size_t i, size_t j) const {
    const size_t index = j * scores.size() + i;
    return scale_correlation.mean.data()[index] / get_standard_error(scale_correlation, index);
  }
};

// `components` maps the rows of `x` to components of mean 0 and variance 1.
PairStatistics compute_pair_statistics(const Context& context, const DataView& x,
                                       const AffineTransform& components);

}  // namespace radical
