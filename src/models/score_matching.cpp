#include "models/score_matching.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "math/decompositions.h"
#include "runtime/context.h"

namespace radical {
namespace {

// A step function smoothed by a Gaussian kernel is near a tanh of at least this width.
constexpr double kMinWidthPerBandwidth = 1.5;
// Keep the Gram matrix invertible where sigmoids coincide, or are constant over the sample.
constexpr double kRelativeRidge = 1e-6;
constexpr double kAbsoluteRidge = 1e-12;

}  // namespace

ScoreMatcher::ScoreMatcher(const Kernels& kernels, const Histogram& sample, double bandwidth,
                           size_t max_sigmoid_count)
    : kernels_(kernels),
      sample_(sample),
      bandwidth_(bandwidth),
      stride_(static_cast<Index>(round_up(sample.get_edges().size(), kMaxLanes))),
      edges_(Eigen::ArrayXf::Zero(stride_)),
      root_probabilities_(Eigen::ArrayXd::Zero(stride_)),
      slope_weights_(root_probabilities_),
      mean_slope_weights_(root_probabilities_),
      square_map_{root_probabilities_, root_probabilities_},
      residual_map_(square_map_),
      // The basis, a column that starts with 0, and the mapped basis.
      workspace_((2 * (max_sigmoid_count + 2) + 1) * static_cast<size_t>(stride_)) {
  const size_t bin_count = sample.get_grid().bin_count;
  kernels.floats.standardize(sample.get_edges().data(), nullptr, bin_count + 1, 0, 1,
                             edges_.data());
  Eigen::ArrayXd::Map(workspace_.data(), stride_).setOnes();
  kernels.floats.widen(edges_.data(), static_cast<size_t>(stride_), workspace_.data() + stride_);
  // mean(f^2) is a tridiagonal quadratic form in the values at the edges, to which noise adds its
  // variance times mean(f'^2), to first order. `square_map_` is the Cholesky factor of that form.
  double pivot = 0;
  for (size_t bin = 0; bin < bin_count; ++bin) {
    const auto i = static_cast<Index>(bin);
    const double probability = sample.get_probability(bin);
    const double inverse_width = 1 / sample.get_bin_width(bin);
    root_probabilities_[i] = std::sqrt(probability);
    slope_weights_[i] = root_probabilities_[i] * inverse_width;
    mean_slope_weights_[i] -= probability * inverse_width;
    mean_slope_weights_[i + 1] = probability * inverse_width;
    const double noise = bandwidth * bandwidth * slope_weights_[i] * slope_weights_[i];
    const double diagonal = probability / 4 + noise;
    const double off_diagonal = probability / 4 - noise;
    pivot += diagonal;
    const double ratio = off_diagonal / std::max(pivot, std::numeric_limits<double>::min());
    square_map_.first[i] = std::sqrt(pivot);
    square_map_.second[i] = ratio * square_map_.first[i];
    pivot = std::max(diagonal - ratio * off_diagonal, 0.0);
  }
  square_map_.first[static_cast<Index>(bin_count)] = std::sqrt(pivot);
}

Panel<const double> ScoreMatcher::evaluate_basis(const std::vector<SigmoidBasis>& sigmoids) {
  const auto stride = static_cast<size_t>(stride_);
  const size_t size = sigmoids.size() + 2;
  double* basis = workspace_.data();
  for (size_t j = 0; j < sigmoids.size(); ++j) {
    const double width = std::max(sigmoids[j].width, kMinWidthPerBandwidth * bandwidth_);
    kernels_.evaluate_sigmoid(edges_.data(), stride, static_cast<float>(sigmoids[j].location),
                              static_cast<float>(1 / width), basis + (j + 2) * stride);
  }
  basis[size * stride] = 0;
  return {basis, stride, size};
}

Matrix ScoreMatcher::compute_gram_matrix(Panel<const double> basis, const BidiagonalMap& map) {
  double* values = workspace_.data() + (basis.columns + 1) * basis.stride;
  kernels_.combine_adjacent_rows(basis, map.first.data(), map.second.data(), values);
  const Panel<const double> mapped = {values, basis.stride, basis.columns};
  Matrix gram = make_zero_matrix(basis.columns, basis.columns);
  kernels_.doubles.add_cross(mapped, mapped, sample_.get_edges().size(), gram.data());
  symmetrize(gram);
  return gram;
}

MatchedScore ScoreMatcher::fit_score(const std::vector<SigmoidBasis>& sigmoids) {
  const Panel<const double> basis = evaluate_basis(sigmoids);
  Matrix mean_slope = make_zero_matrix(basis.columns, 1);
  kernels_.doubles.add_cross(basis, {mean_slope_weights_.data(), basis.stride, 1}, basis.stride,
                             mean_slope.data());
  Matrix gram = compute_gram_matrix(basis, square_map_);
  for (Index j = 0; j < gram.cols(); ++j) {
    gram(j, j) = gram(j, j) * (1 + kRelativeRidge) + kAbsoluteRidge;
  }
  const Matrix precision =
      invert_matrix(kernels_, std::move(gram), "Gram matrix of the score basis");
  const Matrix weights = multiply_matrices(kernels_, precision, mean_slope);
  MatchedScore score = {Vector(stride_), compute_inner_product(weights, mean_slope), 0};
  kernels_.doubles.multiply(basis, weights.data(), {score.values.data(), basis.stride, 1},
                            basis.stride);

  // Takeuchi's criterion: the optimism is trace(gram^-1 var(b psi - b')) / n.
  const Index count = stride_ - 1;
  const auto psi = score.values.array();
  auto& [first, second] = residual_map_;
  first.head(count) = root_probabilities_.head(count) * (psi.head(count) + psi.tail(count)) * 0.25;
  second = first - slope_weights_;
  first += slope_weights_;
  score.optimism = compute_inner_product(precision, compute_gram_matrix(basis, residual_map_)) /
                   sample_.get_sample_size();
  return score;
}

}  // namespace radical
