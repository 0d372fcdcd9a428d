#include "methods/unmix/delay_check.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "data/coefficients.h"

namespace radical {
namespace {

// Sums over bins. Element (i, j) of each k x k matrix is given.
struct QuadratureSums {
  Matrix statistic;         // (sum^2 - sum of squares) / sum of squares, over blocks of frames
  Matrix statistic_square;  // its square
  Matrix explained_power;   // of component j by component i
  Matrix power;             // k x 1
};

// The imaginary cross-spectrum is summed within blocks of frames. Products of different blocks have
// mean 0 under the model, even if two sources hold the same note for a while.
void add_bin(const Kernels& kernels, const Coefficients& cosines, const Coefficients& sines,
             size_t bin, QuadratureSums& out) {
  constexpr size_t kMaxTimeBlockCount = 16;
  const size_t k = cosines.component_count;
  const size_t n = cosines.get_frame_count();
  const size_t block_size = round_up(divide_rounding_up(n, kMaxTimeBlockCount), kMaxLanes);
  const size_t stride = cosines.get_plane_size();
  const float* real = cosines.values.data() + bin * n;
  const float* imaginary = sines.values.data() + bin * n;
  Matrix products = make_zero_matrix(k, k);
  Matrix sums = products;  // the upper triangle has the sums, and the lower the sums of squares
  for (size_t first = 0; first < n; first += block_size) {
    products.setZero();
    kernels.floats.add_cross({real + first, stride, k}, {imaginary + first, stride, k},
                             std::min(block_size, n - first), products.data());
    for (Index j = 0; j < sums.cols(); ++j) {
      for (Index i = 0; i < j; ++i) {
        const double value = products(i, j) - products(j, i);
        sums(i, j) += value;
        sums(j, i) += value * value;
      }
    }
  }
  for (size_t j = 0; j < k; ++j) {
    const double power = kernels.floats.dot(real + j * stride, real + j * stride, n) +
                         kernels.floats.dot(imaginary + j * stride, imaginary + j * stride, n);
    sums.data()[j * k + j] = power;
    out.power.data()[j] += power;
  }
  for (Index j = 0; j < sums.cols(); ++j) {
    for (Index i = 0; i < j; ++i) {
      if (!(sums(j, i) > 0 && sums(i, i) > 0 && sums(j, j) > 0)) continue;
      const double unbiased_square = sums(i, j) * sums(i, j) - sums(j, i);
      const double statistic = unbiased_square / sums(j, i);
      out.statistic(i, j) += statistic;
      out.statistic_square(i, j) += statistic * statistic;
      out.explained_power(i, j) += unbiased_square / sums(i, i);
      out.explained_power(j, i) += unbiased_square / sums(j, j);
    }
  }
}

}  // namespace

Matrix estimate_delayed_crosstalk(const Context& context, const OrderedComponents& components) {
  // Enough bins for a test across them, and windows longer than the delays between microphones.
  constexpr size_t kLongHopSize = 256;
  constexpr size_t kShortHopSize = 64;
  constexpr size_t kMinLongFrameCount = 8 * kMaxLanes;
  constexpr size_t kBinsPerTask = 16;
  // Of the self-normalised sum over bins, whose correlation gives it a standard deviation near 1.3.
  // A few shared tones cannot reach it.
  constexpr double kMinDelayScore = 4.5;
  const size_t k = components.get_component_count();
  Matrix crosstalk = make_zero_matrix(k, k);
  size_t hop_size = kLongHopSize;
  std::optional<Coefficients> cosines;
  if (components.get_view().get_row_count() >= kMinLongFrameCount * kLongHopSize) {
    cosines = compute_mdct(context, components, hop_size, Mdct::kJitteredCosine);
  }
  if (!cosines) {
    hop_size = kShortHopSize;
    cosines = compute_mdct(context, components, hop_size, Mdct::kJitteredCosine);
  }
  const std::optional<Coefficients> sines =
      compute_mdct(context, components, hop_size, Mdct::kJitteredSine);
  if (!cosines || !sines) return crosstalk;

  std::vector<QuadratureSums> parts(hop_size / kBinsPerTask,
                                    {crosstalk, crosstalk, crosstalk, make_zero_matrix(k, 1)});
  context.thread_pool.run(parts.size(), [&](size_t task, size_t) {
    for (size_t bin = task * kBinsPerTask; bin < (task + 1) * kBinsPerTask; ++bin) {
      add_bin(context.kernels, *cosines, *sines, bin, parts[task]);
    }
  });
  QuadratureSums& total = parts.front();
  for (size_t i = 1; i < parts.size(); ++i) {
    add_scaled(total.statistic, 1, parts[i].statistic);
    add_scaled(total.statistic_square, 1, parts[i].statistic_square);
    add_scaled(total.explained_power, 1, parts[i].explained_power);
    add_scaled(total.power, 1, parts[i].power);
  }
  for (Index j = 0; j < crosstalk.cols(); ++j) {
    for (Index i = 0; i < j; ++i) {
      if (total.statistic(i, j) <= kMinDelayScore * std::sqrt(total.statistic_square(i, j))) {
        continue;
      }
      crosstalk(i, j) = std::sqrt(std::max(total.explained_power(i, j), 0.0) / total.power(j));
      crosstalk(j, i) = std::sqrt(std::max(total.explained_power(j, i), 0.0) / total.power(i));
    }
  }
  return crosstalk;
}

}  // namespace radical
