#pragma once

#include <vector>

#include "math/histogram.h"
#include "math/matrix.h"
#include "runtime/buffer.h"

namespace radical {

// tanh((u - location) / width).
struct SigmoidBasis {
  double location;
  double width;
};

struct MatchedScore {
  Vector values;       // psi at each edge of the histogram, then padding
  double information;  // mean(psi')
  double optimism;     // the expected part of that which is due to overfitting
};

// Score matching (Hyvarinen, 2005): the psi that minimises mean(psi^2 - 2 psi') among linear
// combinations of 1, u and given sigmoids, each interpolated linearly within a bin. The sample is
// treated as if it contained Gaussian noise of sd `bandwidth`.
class ScoreMatcher {
 public:
  ScoreMatcher(const Kernels& kernels, const Histogram& sample, double bandwidth,
               size_t max_sigmoid_count);

  // Takes at most `max_sigmoid_count` sigmoids.
  MatchedScore fit_score(const std::vector<SigmoidBasis>& sigmoids);

 private:
  // Maps a function f at the edges to the values first[i] f[i] + second[i] f[i + 1].
  struct BidiagonalMap {
    Eigen::ArrayXd first;
    Eigen::ArrayXd second;
  };

  // Each column holds a function's values at the edges. The first two, 1 and u, never change.
  Panel<const double> evaluate_basis(const std::vector<SigmoidBasis>& sigmoids);
  // The inner products of the mapped columns of `basis`.
  Matrix compute_gram_matrix(Panel<const double> basis, const BidiagonalMap& map);

  const Kernels& kernels_;
  const Histogram& sample_;
  double bandwidth_;
  // The edge count with padding, and so the size of each array. Weights are 0 in the padding.
  Index stride_;
  Eigen::ArrayXf edges_;
  // The root of each bin's probability, and that root over the bin's width.
  Eigen::ArrayXd root_probabilities_;
  Eigen::ArrayXd slope_weights_;
  // Its inner product with f is mean(f').
  Eigen::ArrayXd mean_slope_weights_;
  // Its sum of squares is mean(f^2), with the effect of the noise.
  BidiagonalMap square_map_;
  BidiagonalMap residual_map_;
  Buffer<double> workspace_;
};

}  // namespace radical
