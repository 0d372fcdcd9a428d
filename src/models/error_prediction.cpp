#include "models/error_prediction.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "data/moments.h"
#include "math/decompositions.h"
#include "models/score_estimation.h"
#include "runtime/buffer.h"

namespace radical {
namespace {

// Short enough to fit in a pause of speech or a flat region of an image.
constexpr size_t kNoiseBlockRowCount = 64;
constexpr size_t kQuietBlockDivisor = 10;
// The scatter between blocks gives a standard error to about 13%.
constexpr size_t kErrorBlockCount = 32;
// The bias of a fit over the correlation that noise adds to a pair. It is above 1 because scores
// are steepest at small values, where the noise is; measured on noisy speech and photographs.
constexpr double kNoiseBiasFactor = 1.5;
// A pair with more cross-talk is not separated at all.
constexpr double kMaxPairError = 0.3;

// The means of u' psi(u) over each block of rows. `u` is n x k by columns.
std::vector<Matrix> compute_block_gradients(const Context& context, const DataView& u,
                                            const std::vector<ScoreEstimate>& estimates) {
  const size_t n = u.get_row_count();
  const size_t k = u.get_column_count();
  const size_t height = round_up(divide_rounding_up(n, kErrorBlockCount), kMaxLanes);
  const Vector center = Vector::Zero(static_cast<Index>(k));
  std::vector<Matrix> gradients(kErrorBlockCount, make_zero_matrix(k, k));
  std::vector<Buffer<float>> thread_buffers(context.thread_pool.get_thread_count());
  const DenseKernels<float>& kernels = context.kernels.floats;
  context.thread_pool.run(kErrorBlockCount, [&](size_t block, size_t thread_index) {
    const size_t first_row = block * n / kErrorBlockCount;
    const size_t row_count = (block + 1) * n / kErrorBlockCount - first_row;
    float* values = thread_buffers[thread_index].reserve_zeroed(2 * height * k);
    float* scores = values + height * k;
    for (size_t j = 0; j < k; ++j) {
      kernels.standardize(u.get_original_column(j) + first_row, nullptr, row_count, 0, 1,
                          values + j * height);
      std::copy_n(values + j * height, row_count, scores + j * height);
      ScoreSums unused{};
      kernels.apply_score(estimates[j].get_score(), scores + j * height, row_count, unused);
    }
    kernels.add_cross({values, height, k}, {scores, height, k}, row_count, gradients[block].data());
    gradients[block] *= 1 / static_cast<double>(row_count);
  });
  return gradients;
}

// The variance of the Newton step for the fraction of source i in component j.
double compute_step_variance(const std::vector<Matrix>& gradients, Index i, Index j,
                             double information_i, double information_j) {
  const double determinant = information_i * information_j - 1;
  if (!(determinant > 0)) return kInfinity;
  double sum = 0;
  double square_sum = 0;
  for (const Matrix& gradient : gradients) {
    const double step = (information_i * gradient(i, j) - gradient(j, i)) / determinant;
    sum += step;
    square_sum += step * step;
  }
  const auto count = static_cast<double>(gradients.size());
  return std::max(square_sum - sum * sum / count, 0.0) / (count * (count - 1));
}

// The covariance of white noise in z * weights after the filter.
Matrix project_noise(const Kernels& kernels, const Matrix& covariance, const Matrix& weights,
                     const RowFilter& filter) {
  Matrix result =
      multiply_transposed(kernels, weights, multiply_matrices(kernels, covariance, weights));
  result *= compute_noise_gain(filter);
  return result;
}

}  // namespace

NoiseFloor estimate_noise_floor(const Context& context, const DataView& z) {
  // Of second differences.
  constexpr double kNoiseGain = 6;
  const RowFilter difference = {FilterType::kDifference};
  const DataView x = apply_filter(context, apply_filter(context, z, difference), difference);
  const size_t k = x.get_column_count();
  std::vector<std::pair<double, size_t>> levels;
  for (size_t end = kNoiseBlockRowCount; end <= x.get_row_count(); end += kNoiseBlockRowCount) {
    double level = 0;
    for (size_t j = 0; j < k; ++j) {
      double energy = 0;
      for (size_t row = end - kNoiseBlockRowCount; row < end; ++row) {
        energy += x.get_value(row, j) * x.get_value(row, j);
      }
      level += std::log(energy);
    }
    // Digital silence and saturation contain no noise.
    if (std::isfinite(level)) levels.emplace_back(level, end - kNoiseBlockRowCount);
  }
  if (levels.empty()) return {make_zero_matrix(k, k), 1};
  std::sort(levels.begin(), levels.end());
  levels.resize(divide_rounding_up(levels.size(), kQuietBlockDivisor));
  RowIndices rows;
  for (const auto& block : levels) {
    for (size_t i = 0; i < kNoiseBlockRowCount; ++i) {
      rows.push_back(static_cast<std::uint32_t>(block.second + i));
    }
  }
  const size_t row_count = rows.size();
  Matrix covariance = compute_second_moments(context, x.select_rows(std::move(rows)),
                                             {Vector::Zero(static_cast<Index>(k)), Matrix()});
  covariance *= 1 / kNoiseGain;
  return {std::move(covariance), row_count};
}

Matrix convert_to_sample_weights(const Kernels& kernels, const FilteredSample& sample,
                                 const Matrix& unmixing) {
  Matrix w = multiply_matrices(
      kernels, invert_matrix(kernels, sample.whitening.weights, "whitening matrix"), unmixing);
  normalize_columns(w);
  return w;
}

double predict_separation_error(const Context& context, const FilteredSample& sample,
                                const Matrix& unmixing, const ErrorFactors& factors) {
  const Kernels& kernels = context.kernels;
  const size_t n = sample.rows.get_row_count();
  const size_t k = sample.rows.get_column_count();
  Matrix whitened_weights = multiply_matrices(
      kernels, invert_matrix(kernels, sample.whitening.weights, "whitening matrix"), unmixing);
  const Vector sd = compute_column_norms(whitened_weights);
  normalize_columns(whitened_weights);
  // Decorrelation removes part of the error of `unmixing`, but would hide the noise.
  const Matrix weights = multiply_matrices(kernels, sample.whitening.weights, whitened_weights);
  const Matrix noise = project_noise(kernels, factors.noise.covariance, weights, sample.filter);
  const Matrix rounding =
      project_noise(kernels, factors.rounding_covariance, weights, sample.filter);
  const Matrix rotation = orthogonalize_symmetrically(kernels, whitened_weights);
  Buffer<double> values(n * k);
  apply_transform(
      context, sample.rows,
      {sample.whitening.center, multiply_matrices(kernels, sample.whitening.weights, rotation)},
      values.data());
  std::vector<ScoreEstimate> estimates(k);
  context.thread_pool.run(k, [&](size_t j, size_t) {
    // Half a quantization step, as in the fit.
    const double bandwidth = std::sqrt(3 * rounding.data()[j * k + j]);
    estimates[j] = estimate_score(kernels, Histogram(kernels, values.data() + j * n, n), bandwidth);
  });
  const std::vector<Matrix> gradients =
      compute_block_gradients(context, DataView(values.data(), n, k), estimates);

  // Two standard errors of a correlation between second differences of white noise, squared.
  const double noise_threshold = 8 / static_cast<double>(factors.noise.row_count);
  double total = 0;
  for (Index j = 0; j < noise.cols(); ++j) {
    for (Index i = 0; i < noise.rows(); ++i) {
      if (i == j) continue;
      const double variance =
          compute_step_variance(gradients, i, j, estimates[static_cast<size_t>(i)].information,
                                estimates[static_cast<size_t>(j)].information);
      const double noise_square =
          std::max(noise(i, j) * noise(i, j) - noise_threshold * noise(i, i) * noise(j, j),
                   rounding(i, j) * rounding(i, j));
      // The result is applied to unfiltered data, where an attenuated source leaks more.
      total += sd[j] / sd[i] *
               std::min(std::sqrt(variance + kNoiseBiasFactor * kNoiseBiasFactor * noise_square),
                        kMaxPairError);
    }
  }
  return total / static_cast<double>(k * (k - 1));
}

}  // namespace radical
