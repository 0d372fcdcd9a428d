#include "models/sandwich.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace radical {
namespace {

// For each component, the factor by which dependence that outlasts a block, as in a random walk,
// multiplies a standard error. It is that of an AR(1) series of blocks, pooled over the pairs of
// the component. `lagged_scatter` is `scatter` with one factor from the preceding block.
std::vector<double> compute_serial_factors(const Matrix& scatter, const Matrix& lagged_scatter,
                                           double block_count) {
  const Index k = scatter.cols();
  // One standard error of a correlation. At the limit, two blocks' worth of information remain.
  const double noise_level = 1 / std::sqrt(block_count);
  const double max_factor = std::sqrt(std::max(block_count / 2, 1.0));
  std::vector<double> factors;
  factors.reserve(static_cast<size_t>(k));
  for (Index j = 0; j < k; ++j) {
    double sum = 0;
    double lagged_sum = 0;
    for (Index i = 0; i < k; ++i) {
      if (i == j) continue;
      sum += scatter(i, j) + scatter(j, i);
      lagged_sum += lagged_scatter(i, j) + lagged_scatter(j, i);
    }
    const double correlation = lagged_sum > 0 ? shrink_to_zero(lagged_sum / sum, noise_level) : 0;
    factors.push_back(std::min(std::sqrt((1 + correlation) / (1 - correlation)), max_factor));
  }
  return factors;
}

}  // namespace

size_t choose_block_count(size_t row_count, size_t component_count) {
  // The relative error of a standard error from B blocks is 1 / sqrt(2 B): 12% at the maximum.
  constexpr size_t kMaxBlockCount = 32;
  constexpr size_t kMinBlockCount = 4;
  // A block fills at least one vector, and its k x k sums are smaller than its rows.
  const size_t min_block_size = std::max(kMaxLanes, 4 * component_count);
  return std::min(row_count,
                  std::clamp(row_count / min_block_size, kMinBlockCount, kMaxBlockCount));
}

BlockSums::BlockSums(size_t component_count, std::vector<double> block_sizes)
    : component_count_(component_count),
      block_sizes_(std::move(block_sizes)),
      sums_(make_zero_matrix(component_count * component_count, block_sizes_.size())) {}

BlockMoments BlockSums::compute_moments() const {
  const size_t k = component_count_;
  const size_t size = k * k;
  const double row_count = std::accumulate(block_sizes_.begin(), block_sizes_.end(), 0.0);
  Matrix lagged_scatter = make_zero_matrix(k, k);
  BlockMoments out = {lagged_scatter, lagged_scatter, lagged_scatter};
  double* mean = out.mean.data();
  for (size_t block = 0; block < get_block_count(); ++block) {
    for (size_t index = 0; index < size; ++index) mean[index] += sums_.data()[block * size + index];
  }
  for (size_t index = 0; index < size; ++index) mean[index] /= row_count;

  std::vector<double> deviations(size);
  for (size_t block = 0; block < get_block_count(); ++block) {
    for (size_t index = 0; index < size; ++index) {
      const double deviation =
          sums_.data()[block * size + index] - block_sizes_[block] * mean[index];
      out.variance.data()[index] += deviation * deviation;
      lagged_scatter.data()[index] += deviation * std::exchange(deviations[index], deviation);
    }
    for (size_t j = 0; j < k; ++j) {
      double* column = get_column_data(out.pair_covariance, j);
      for (size_t i = 0; i <= j; ++i) column[i] += deviations[j * k + i] * deviations[i * k + j];
    }
  }
  symmetrize(out.pair_covariance);

  const auto block_count = static_cast<double>(get_block_count());
  const double weight = block_count / std::max(block_count - 1, 1.0) / (row_count * row_count);
  const std::vector<double> factors =
      compute_serial_factors(out.variance, lagged_scatter, block_count);
  for (size_t j = 0; j < k; ++j) {
    for (size_t i = 0; i < k; ++i) {
      out.variance.data()[j * k + i] *= weight * factors[i] * factors[j];
      out.pair_covariance.data()[j * k + i] *= weight * factors[i] * factors[j];
    }
  }
  return out;
}

Matrix compute_sandwich_errors(const BlockMoments& products, const Matrix& curvature) {
  Matrix errors = make_zero_matrix(get_row_count(curvature), get_row_count(curvature));
  for (Index j = 0; j < errors.cols(); ++j) {
    for (Index i = 0; i < errors.rows(); ++i) {
      if (i == j) continue;
      // Row 1 of the inverse of [curvature(i, j), 1; 1, h] is (h, -1) / determinant.
      const double h = curvature(j, i);
      const double determinant = curvature(i, j) * h - 1;
      const double variance = h * h * products.variance(i, j) -
                              2 * h * products.pair_covariance(i, j) + products.variance(j, i);
      const double deviation = std::sqrt(std::max(variance, 0.0));
      errors(i, j) = h > 0 && deviation < determinant ? deviation / determinant : 1;
    }
  }
  return errors;
}

}  // namespace radical
