// Standard errors that allow for autocorrelation and for dependent sources: the sandwich estimator
// (Huber, 1967), with the variance of the estimating equations taken over blocks of rows.
#pragma once

#include <vector>

#include "math/matrix.h"

namespace radical {

// The number of blocks for row_count x component_count data.
size_t choose_block_count(size_t row_count, size_t component_count);

// All are k x k.
struct BlockMoments {
  Matrix mean;             // per row
  Matrix variance;         // the sampling variance of `mean`
  Matrix pair_covariance;  // the sampling covariance of mean(i, j) and mean(j, i)
};

// A k x k statistic, summed over each of several blocks of consecutive rows.
class BlockSums {
 public:
  // Starts at zero. Block b has `block_sizes[b]` rows.
  BlockSums(size_t component_count, std::vector<double> block_sizes);

  size_t get_block_count() const { return block_sizes_.size(); }
  // k x k, column-major. Different threads may write different blocks.
  double* get_block_data(size_t block) { return get_column_data(sums_, block); }

  // From the scatter of the blocks, corrected for the correlation of adjacent ones.
  BlockMoments compute_moments() const;

 private:
  size_t component_count_;
  std::vector<double> block_sizes_;
  Matrix sums_;  // k^2 x block count
};

// k x k: the standard error of the fraction of source i in component j, at most 1, with 0 on the
// diagonal. `products` sums y_i psi_j(y_j) for components of unit variance, and `curvature` is as
// in Derivatives.
Matrix compute_sandwich_errors(const BlockMoments& products, const Matrix& curvature);

inline Matrix compute_sandwich_errors(const BlockSums& products, const Matrix& curvature) {
  return compute_sandwich_errors(products.compute_moments(), curvature);
}

// The non-negative garrote (Breiman, 1995): 0 up to `threshold` in magnitude, and near `value` far
// beyond it.
inline double shrink_to_zero(double value, double threshold) {
  return std::abs(value) > threshold ? value - threshold * threshold / value : 0;
}

}  // namespace radical
