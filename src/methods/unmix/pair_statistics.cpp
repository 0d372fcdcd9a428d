#include "methods/unmix/pair_statistics.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace radical {
namespace {

// The components in single precision, by columns, with their sums.
struct ProjectedComponents {
  Buffer<float> values;
  std::vector<BellSums> sums;  // chunk by chunk
};

ProjectedComponents project_components(const Context& context, const DataView& x,
                                       const AffineTransform& components, const Tiling& tiling) {
  const size_t n = x.get_row_count();
  const size_t k = get_output_count(x, components);
  ProjectedComponents out = {Buffer<float>(n * k), std::vector<BellSums>(tiling.chunk_count * k)};
  for_each_tile(context, x, components, tiling, [&](const Tile& tile) {
    for (size_t j = 0; j < k; ++j) {
      float* y = out.values.data() + j * n + tile.first_row;
      context.kernels.floats.standardize(tile.values.data + j * tile.values.stride, nullptr,
                                         tile.row_count, 0, 1, y);
      context.kernels.add_bell_sums(y, tile.row_count, out.sums[tile.chunk * k + j]);
    }
  });
  return out;
}

BellSums average_bell_sums(const std::vector<BellSums>& sums, size_t component,
                           size_t component_count, size_t row_count) {
  const double weight = 1 / static_cast<double>(row_count);
  BellSums means{};
  for (size_t index = component; index < sums.size(); index += component_count) {
    for (size_t p = 0; p < 3; ++p) means.bell[p] += weight * sums[index].bell[p];
    for (size_t p = 0; p < 5; ++p) means.squared_bell[p] += weight * sums[index].squared_bell[p];
  }
  return means;
}

// Score matching on the basis f = (y b, b), less its regression on 1 and y.
SmoothScore fit_smooth_score(const BellSums& means) {
  // The variance of notional noise, which keeps the fit finite for discrete and sparse components.
  constexpr double kNoiseVariance = 1e-3;
  // Below this, single precision determines a variance.
  constexpr double kMinVariance = 1e-5;
  const auto& [m0, m1, m2] = means.bell;
  const auto& [s0, s1, s2, s3, s4] = means.squared_bell;
  // The covariances of f, the means of the products of its slopes f' = ((1 - y^2) b, -y b) less
  // (m2, m1), and the means of those slopes.
  const double odd_variance = s2 - m1 * m1 - m2 * m2;
  const double covariance = s1 - m0 * m1 - m1 * m2;
  const double even_variance = s0 - m0 * m0 - m1 * m1;
  const double odd_slope = m0 - 2 * m2;
  const double even_slope = -2 * m1;
  const double odd_slope_square = s0 - 2 * s2 + s4 - 2 * m2 * (m0 - m2) + m2 * m2;
  const double slope_product = s3 - s1 - m1 * (m0 - 2 * m2) + m1 * m2;
  const double even_slope_square = s2 + 3 * m1 * m1;

  const double a = odd_variance + kNoiseVariance * odd_slope_square + kMinVariance;
  const double b = covariance + kNoiseVariance * slope_product;
  const double c = even_variance + kNoiseVariance * even_slope_square + kMinVariance;
  const double odd = (c * odd_slope - b * even_slope) / (a * c - b * b);
  const double even = (a * even_slope - b * odd_slope) / (a * c - b * b);
  const double information = odd * odd_slope + even * even_slope;
  const double variance = odd * odd * (odd_variance + kMinVariance) + 2 * odd * even * covariance +
                          even * even * (even_variance + kMinVariance);
  const double scale = variance > 0 ? 1 / std::sqrt(variance) : 0;
  const auto narrow = [](double value) { return static_cast<float>(value); };
  return {{narrow(scale * odd), narrow(scale * even), narrow(-scale * (odd * m2 + even * m1)),
           narrow(-scale * (odd * m1 + even * m0)), narrow(scale * information), narrow(m0),
           narrow(1 / std::sqrt(std::max(s0 - m0 * m0, kMinVariance)))},
          information};
}

// The first row of each block, and then row_count. Blocks start on whole vectors where they can.
std::vector<size_t> split_into_blocks(size_t row_count, size_t block_count) {
  const size_t unit = row_count >= block_count * kMaxLanes ? kMaxLanes : 1;
  std::vector<size_t> starts(block_count + 1, row_count);
  for (size_t block = 0; block < block_count; ++block) {
    starts[block] = block * divide_rounding_up(row_count, unit) / block_count * unit;
  }
  return starts;
}

void copy_upper_triangle(double* values, size_t size) {
  for (size_t j = 0; j < size; ++j) {
    for (size_t i = 0; i < j; ++i) values[i * size + j] = values[j * size + i];
  }
}

// `slope_sums` has the sums of (y_i^2 - 1) (r_j' - mean(r_j')). A score's part in the curvature of
// a pair is its excess information, and mean(r') is near the square root of that.
Matrix compute_curvature_ratios(const Matrix& slope_sums, const std::vector<SmoothScore>& scores,
                                double row_count) {
  const size_t k = scores.size();
  Matrix ratios = make_zero_matrix(k, k);
  for (size_t j = 0; j < k; ++j) {
    for (size_t i = 0; i < k; ++i) {
      const double slope_i = scores[i].weights.mean_slope;
      const double slope_j = scores[j].weights.mean_slope;
      const double change =
          slope_j * slope_sums.data()[j * k + i] + slope_i * slope_sums.data()[i * k + j];
      ratios.data()[j * k + i] = 1 + change / (row_count * (slope_i * slope_i + slope_j * slope_j));
    }
  }
  return ratios;
}

}  // namespace

PairStatistics compute_pair_statistics(const Context& context, const DataView& x,
                                       const AffineTransform& components) {
  const Kernels& kernels = context.kernels;
  const size_t n = x.get_row_count();
  const size_t k = get_output_count(x, components);
  const Tiling tiling(n, x.get_column_count(), k);
  ProjectedComponents y = project_components(context, x, components, tiling);
  std::vector<SmoothScore> scores(k);
  for (size_t j = 0; j < k; ++j) scores[j] = fit_smooth_score(average_bell_sums(y.sums, j, k, n));

  const size_t block_count = choose_block_count(n, k);
  const std::vector<size_t> starts = split_into_blocks(n, block_count);
  std::vector<double> block_sizes(block_count);
  for (size_t block = 0; block < block_count; ++block) {
    block_sizes[block] = static_cast<double>(starts[block + 1] - starts[block]);
  }
  BlockSums value_sums(k, std::move(block_sizes));
  BlockSums score_sums = value_sums;
  BlockSums bell_sums = value_sums;
  BlockSums asymmetry_sums = value_sums;
  const size_t task_count = std::min(tiling.chunk_count, block_count);
  std::vector<Matrix> slope_sums(task_count, make_zero_matrix(k, k));
  const size_t height = tiling.height;
  std::vector<Buffer<float>> thread_buffers(context.thread_pool.get_thread_count());
  context.thread_pool.run(task_count, [&](size_t task, size_t thread_index) {
    float* features = thread_buffers[thread_index].reserve(kFeatureCount * k * height);
    const auto get_panel = [&](Feature feature) {
      return Panel<const float>{features + feature * k * height, height, k};
    };
    for (size_t block = task; block < block_count; block += task_count) {
      for (size_t first_row = starts[block]; first_row < starts[block + 1]; first_row += height) {
        const size_t row_count = std::min(height, starts[block + 1] - first_row);
        for (size_t j = 0; j < k; ++j) {
          kernels.compute_features(y.values.data() + j * n + first_row, row_count,
                                   scores[j].weights, features + j * height, k * height);
        }
        const auto add_products = [&](Feature left, Feature right, double* sums) {
          kernels.floats.add_cross(get_panel(left), get_panel(right), row_count, sums);
        };
        add_products(kValueFeature, kValueFeature, value_sums.get_block_data(block));
        add_products(kValueFeature, kScoreFeature, score_sums.get_block_data(block));
        add_products(kBellFeature, kBellFeature, bell_sums.get_block_data(block));
        add_products(kValueFeature, kBellFeature, asymmetry_sums.get_block_data(block));
        add_products(kSquareFeature, kSlopeFeature, slope_sums[task].data());
      }
      copy_upper_triangle(value_sums.get_block_data(block), k);
      copy_upper_triangle(bell_sums.get_block_data(block), k);
    }
  });

  for (size_t task = 1; task < task_count; ++task) add_scaled(slope_sums[0], 1, slope_sums[task]);
  const auto row_count = static_cast<double>(n);
  Matrix curvature_ratio = compute_curvature_ratios(slope_sums[0], scores, row_count);
  return {std::move(y.values),
          std::move(scores),
          value_sums.compute_moments(),
          score_sums.compute_moments(),
          bell_sums.compute_moments(),
          asymmetry_sums.compute_moments(),
          std::move(curvature_ratio),
          block_count,
          row_count};
}

}  // namespace radical
