#include "solvers/rotation_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "solvers/fixed_point.h"
#include "solvers/shape_selection.h"

namespace radical {
namespace {

// The entropy under the kernel below has no feature narrower than the resulting step.
constexpr size_t kSearchAngleCount = 12;
constexpr double kSearchAngleStep = kPi / 2 / kSearchAngleCount;
constexpr double kBinsPerSd = 16;
// In sd. Near the sd of RADICAL's added noise.
constexpr double kSearchBandwidth = 0.25;
// A smaller rotation leaves the optimal angles of the other pairs of its components unchanged.
constexpr double kMinInvalidatingAngle = 0.08;
// In nats over all rows searched. A rotation that gains less may be fitting noise.
constexpr double kMinEntropyDecrease = 2;
// The initial rotation used every row, so a subsample must show more to overrule it.
constexpr double kMinSubsampleEntropyDecrease = 8;
constexpr size_t kMaxSearchSweepCount = 30;
// The initial rotation leaves few pairs mixed, and those are dependent. This is all pairs up to 21
// components.
constexpr size_t kScreenedPairsPerComponent = 10;
// Enough rows to resolve an angle to a fraction of kSearchCrosstalk.
constexpr size_t kMinSearchSampleSize = 4000;
constexpr size_t kSearchRowsPerComponent = 40;

using KernelTaps = std::array<float, 2 * kSmoothingRadius + 1>;

KernelTaps make_gaussian_taps() {
  KernelTaps taps{};
  float sum = 0;
  for (size_t i = 0; i < taps.size(); ++i) {
    const double distance =
        (static_cast<double>(i) - kSmoothingRadius) / (kSearchBandwidth * kBinsPerSd);
    taps[i] = static_cast<float>(std::exp(-distance * distance / 2));
    sum += taps[i];
  }
  for (float& tap : taps) tap /= sum;
  return taps;
}

Buffer<float> project_to_floats(const Context& context, const WhitenedData& z, const Matrix& w) {
  const size_t size = z.get_row_count() * get_column_count(w);
  Buffer<double> doubles(size);
  z.project(context, w, doubles.data());
  Buffer<float> floats(size);
  context.kernels.floats.standardize(doubles.data(), nullptr, size, 0, 1, floats.data());
  return floats;
}

using AngleEntropies = std::array<double, kSearchAngleCount>;

// The minimum of a parabola through the lowest of every `stride`th entropy and its neighbours, or 0
// if that is less than `min_decrease` below the entropy at 0.
double interpolate_optimal_angle(const AngleEntropies& entropies, size_t stride,
                                 double min_decrease) {
  size_t best = 0;
  for (size_t i = 0; i < kSearchAngleCount; i += stride) {
    best = entropies[i] < entropies[best] ? i : best;
  }
  const double before = entropies[(best + kSearchAngleCount - stride) % kSearchAngleCount];
  const double after = entropies[(best + stride) % kSearchAngleCount];
  const double curvature = before + after - 2 * entropies[best];
  const double offset = curvature > 0 ? (before - after) / (2 * curvature) : 0;
  if (entropies[0] - entropies[best] + curvature * offset * offset / 2 < min_decrease) return 0;
  const double position = static_cast<double>(best) + offset * static_cast<double>(stride);
  return std::remainder(position * kSearchAngleStep, kPi / 2);
}

// Most pairs are already separated, which half of the angles are enough to show.
double find_optimal_angle(const Kernels& kernels, Plane<float> points, const KernelTaps& taps,
                          double min_total_decrease) {
  AngleEntropies entropies{};
  const auto evaluate_alternate_angles = [&](size_t first) {
    for (size_t i = first; i < kSearchAngleCount; i += 2) {
      const double angle = kSearchAngleStep * static_cast<double>(i);
      const auto cosine = static_cast<float>(kBinsPerSd * std::cos(angle));
      const auto sine = static_cast<float>(kBinsPerSd * std::sin(angle));
      entropies[i] = kernels.compute_smoothed_entropy(points, cosine, -sine, taps.data()) +
                     kernels.compute_smoothed_entropy(points, sine, cosine, taps.data());
    }
  };
  const double min_decrease = min_total_decrease / static_cast<double>(points.n);
  evaluate_alternate_angles(0);
  if (interpolate_optimal_angle(entropies, 2, min_decrease / 2) == 0) return 0;
  evaluate_alternate_angles(1);
  return interpolate_optimal_angle(entropies, 1, min_decrease);
}

struct ComponentPair {
  size_t i, j;
};

// One round of a round-robin schedule of k components. The pairs of a round are disjoint.
std::vector<ComponentPair> list_round_pairs(size_t round, size_t k) {
  const size_t round_count = k - 1 + k % 2;
  std::vector<ComponentPair> pairs;
  if (k % 2 == 0) pairs.push_back({round, k - 1});
  for (size_t gap = 1; 2 * gap < round_count; ++gap) {
    pairs.push_back({(round + gap) % round_count, (round + round_count - gap) % round_count});
  }
  return pairs;
}

// Whether each pair, at i * k + j, is among the kScreenedPairsPerComponent * k whose magnitudes are
// most correlated. `y` holds k components of n rows.
std::vector<bool> screen_pairs(const Context& context, const float* y, size_t n, size_t k) {
  const size_t budget = kScreenedPairsPerComponent * k;
  std::vector<bool> is_selected(k * k, k * (k - 1) / 2 <= budget);
  if (is_selected[0]) return is_selected;
  const size_t stride = round_up(n, kMaxLanes);
  Buffer<float> features(stride * k);
  context.thread_pool.run(k, [&](size_t j, size_t) {
    auto feature = Eigen::ArrayXf::Map(features.data() + j * stride, static_cast<Index>(n));
    feature = 1 / (1 + Eigen::ArrayXf::Map(y + j * n, feature.size()).square());
    feature -= feature.mean();
    feature /= std::sqrt(feature.square().sum()) + std::numeric_limits<float>::min();
    std::fill(feature.data() + n, feature.data() + stride, 0.0F);
  });
  std::vector<double> correlations(k * k);
  const Panel<const float> panel = {features.data(), stride, k};
  context.kernels.floats.add_cross(panel, panel, stride, correlations.data());
  std::vector<std::pair<double, size_t>> order;
  for (size_t j = 0; j < k; ++j) {
    for (size_t i = 0; i < j; ++i) {
      order.emplace_back(-std::abs(correlations[j * k + i]), j * k + i);
    }
  }
  std::nth_element(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(budget), order.end());
  for (size_t rank = 0; rank < budget; ++rank) {
    const size_t index = order[rank].second;
    is_selected[index] = is_selected[index % k * k + index / k] = true;
  }
  return is_selected;
}

// Jacobi sweeps: rotates each pair of the components Z W to its minimum entropy.
Matrix rotate_pairs(const Context& context, const WhitenedData& z, Matrix w, double min_decrease) {
  const size_t k = get_column_count(w);
  const size_t n = z.get_row_count();
  Buffer<float> y = project_to_floats(context, z, w);
  const KernelTaps taps = make_gaussian_taps();
  // A pair is searched again only if one of its components has rotated since its last search.
  const size_t round_count = k - 1 + k % 2;
  const std::vector<bool> is_selected = screen_pairs(context, y.data(), n, k);
  std::vector<size_t> expiry_round(k);
  for (size_t round = 0; round < kMaxSearchSweepCount * round_count; ++round) {
    if (round >=
        std::max(round_count, *std::max_element(expiry_round.begin(), expiry_round.end()))) {
      break;
    }
    std::vector<ComponentPair> pairs;
    for (const ComponentPair pair : list_round_pairs(round % round_count, k)) {
      if (round < std::max(expiry_round[pair.i], expiry_round[pair.j]) ||
          (round < round_count && is_selected[pair.i * k + pair.j])) {
        pairs.push_back(pair);
      }
    }
    context.thread_pool.run(pairs.size(), [&](size_t task, size_t) {
      const auto [i, j] = pairs[task];
      float* first = y.data() + i * n;
      float* second = y.data() + j * n;
      const double angle =
          find_optimal_angle(context.kernels, {first, second, n}, taps, min_decrease);
      if (angle == 0) return;
      rotate_pair(context.kernels.floats, first, second, n, angle);
      rotate_pair(context.kernels.doubles, get_column_data(w, i), get_column_data(w, j),
                  get_row_count(w), angle);
      if (std::abs(angle) > kMinInvalidatingAngle) {
        expiry_round[i] = expiry_round[j] = round + round_count;
      }
    });
  }
  return w;
}

Matrix rotate_sampled_pairs(const Context& context, const WhitenedData& z, const Matrix& w) {
  const WhitenedData sample(context, z, get_search_sample_size(z.get_column_count()));
  const bool is_subsample = sample.get_row_count() < z.get_row_count();
  return rotate_pairs(context, sample, w,
                      is_subsample ? kMinSubsampleEntropyDecrease : kMinEntropyDecrease);
}

}  // namespace

size_t get_search_sample_size(size_t component_count) {
  return std::max(kMinSearchSampleSize, kSearchRowsPerComponent * component_count);
}

Matrix search_rotation(const Context& context, const WhitenedData& z) {
  return rotate_sampled_pairs(context, z, compute_initial_rotation(context, z));
}

Matrix search_rotation_with_events(const Context& context, const WhitenedData& z) {
  constexpr double kKurtosisTolerance = 0.01;
  constexpr size_t kMaxKurtosisStepCount = 30;
  ShapeSelectingSolver solver(context, z, compute_initial_rotation(context, z),
                              std::vector<SourceShape>(z.get_column_count()),
                              make_contrast_rule(ScoreKind::kCube, false, z.get_row_count()),
                              LbfgsSolver::Scales::kOrthogonal);
  const Context quiet_context = context.disable_progress();
  ConvergenceMonitor monitor(quiet_context, kKurtosisTolerance, kMaxKurtosisStepCount);
  solver.solve(monitor);
  return rotate_sampled_pairs(context, z, solver.get_weights());
}

Vector compute_negentropies(const Context& context, const WhitenedData& z, const Matrix& w) {
  const size_t n = z.get_row_count();
  const Buffer<float> y = project_to_floats(context, z, w);
  const KernelTaps taps = make_gaussian_taps();
  const double gaussian_entropy =
      std::log(2 * kPi * (1 + kSearchBandwidth * kSearchBandwidth)) / 2 + 0.5 +
      std::log(kBinsPerSd);
  Vector negentropies(w.cols());
  context.thread_pool.run(get_column_count(w), [&](size_t j, size_t) {
    const float* values = y.data() + j * n;
    negentropies.data()[j] =
        gaussian_entropy -
        context.kernels.compute_smoothed_entropy({values, values, n}, kBinsPerSd, 0, taps.data());
  });
  return negentropies;
}

}  // namespace radical
