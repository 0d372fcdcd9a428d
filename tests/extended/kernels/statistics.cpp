#include <numeric>

#include "check.h"
#include "math/entropy.h"
#include "math/log_grid.h"

namespace radical {
namespace {

void check_summary(const Kernels& kernels, size_t n) {
  auto values = draw_values<double>(n);
  const Summary summary = kernels.summarize(values.data(), n, 2);
  expect_equal("minimum", summary.range.minimum,
               *std::min_element(values.begin(), values.end()) - 2);
  expect_equal("maximum", summary.range.maximum,
               *std::max_element(values.begin(), values.end()) - 2);
  expect_near("sum", summary.sum,
              std::accumulate(values.begin(), values.end(), -2 * static_cast<double>(n)),
              kTolerance<double>);
  values.back() = NAN;
  expect_true("sum of NaN", std::isnan(kernels.summarize(values.data(), n, 0).sum));
}

void check_bins(const Kernels& kernels, size_t n) {
  const auto values = draw_values<double>(n, 50);
  const LogGrid grid = make_log_grid({-50, 50}, 1, 2, 4, 1000);
  std::vector<std::uint32_t> bins(n);
  kernels.find_bins(values.data(), n, grid, bins.data());
  for (size_t i = 0; i < n; ++i) {
    const double u = (values[i] - 1) / 2;
    const double nearest =
        std::clamp(u, get_bin_edge(grid, bins[i]), get_bin_edge(grid, bins[i] + 1));
    expect_near("find_bins", nearest, u, kTolerance<float>);
  }
}

void check_score_bases(const Kernels& kernels, size_t n) {
  const size_t stride = round_up(n, kMaxLanes);
  const auto u = draw_values<float>(stride, 6);
  std::vector<double> basis = draw_values<double>(2 * stride + 1);
  kernels.evaluate_sigmoid(u.data(), stride, 0.5F, 2, basis.data());
  for (size_t i = 0; i < stride; ++i) {
    expect_near("evaluate_sigmoid", basis[i], std::tanh(2 * (u[i] - 0.5)), kTolerance<float>);
  }
  const auto weights = draw_values<double>(stride);
  const auto next_weights = draw_values<double>(stride);
  std::vector<double> combined(2 * stride);
  kernels.combine_adjacent_rows({basis.data(), stride, 2}, weights.data(), next_weights.data(),
                                combined.data());
  for (const size_t start : {size_t{0}, stride}) {
    for (size_t i = 0; i < stride; ++i) {
      expect_near("combine_adjacent_rows", combined[start + i],
                  weights[i] * basis[start + i] + next_weights[i] * basis[start + i + 1],
                  kTolerance<double>);
    }
  }
}

// Rounding gives ties, and the second pass gets sorted values.
void check_quantile_selection(size_t n) {
  auto values = draw_values<double>(n, 20);
  for (size_t i = 0; i < n; i += 2) values[i] = std::max(std::round(values[i]), 0.0);
  std::vector<double> sorted = values;
  std::sort(sorted.begin(), sorted.end());
  const std::array probabilities = {0.0, 0.3, 0.31, 0.6, 1.0};
  for (std::vector<double> sample : {values, sorted}) {
    const auto quantiles = select_quantiles(sample, probabilities);
    for (size_t i = 0; i < quantiles.size(); ++i) {
      const auto rank = std::lround(probabilities[i] * static_cast<double>(n - 1));
      expect_equal("select_quantiles", quantiles[i], sorted[static_cast<size_t>(rank)]);
    }
  }
}

void check_spacings(const Kernels& kernels, size_t n) {
  auto values = draw_values<double>(n + 1, 1.57);
  for (double& value : values) value = std::tan(value);
  SpacingSumCalculator calculator(kernels);
  for (const size_t m : {size_t{1}, static_cast<size_t>(std::sqrt(static_cast<double>(n))), n}) {
    expect_near("sum_log_spacings", calculator.compute_sum(values.data(), n + 1, m),
                compute_reference_spacing_sum(values, m), 1e-11);
  }
  values.back() = values.front();
  expect_equal("sum_log_spacings of a tie", calculator.compute_sum(values.data(), n + 1, 1),
               -kInfinity);
}

void check_smoothed_entropy(const Kernels& kernels, size_t n) {
  // Integers, so that rounding cannot change a bin.
  auto x = draw_values<float>(n, 100);
  auto y = draw_values<float>(n, 50);
  for (size_t i = 0; i < n; ++i)
    std::tie(x[i], y[i]) = std::pair(std::round(x[i]), std::round(y[i]));
  std::vector<float> taps(2 * kSmoothingRadius + 1);
  for (size_t i = 0; i < taps.size(); ++i) {
    taps[i] = static_cast<float>(1 + std::min(i, taps.size() - 1 - i)) / 200;
  }
  std::vector<double> density(kSmoothedBinCount);
  for (size_t i = 0; i < n; ++i) {
    const auto bin = static_cast<size_t>(
        std::clamp<double>(x[i] - y[i] + kSmoothedBinCount / 2.0, kSmoothingRadius,
                           kSmoothedBinCount - kSmoothingRadius - 1));
    for (size_t tap = 0; tap < taps.size(); ++tap) {
      density[bin + tap - kSmoothingRadius] += taps[tap] / static_cast<double>(n);
    }
  }
  double entropy = 0;
  for (const double p : density) entropy -= p > 0 ? p * std::log(p) : 0;
  expect_near("compute_smoothed_entropy",
              kernels.compute_smoothed_entropy({x.data(), y.data(), n}, 1, -1, taps.data()),
              entropy, kTolerance<float>);
}

// Inverts the distribution function of the C library, in all three ranges of the approximation.
void check_normal_quantiles(const Kernels& kernels, size_t n) {
  for (const double limit : {3.0, 30.0}) {
    auto expected = draw_values<double>(n, limit);
    std::vector<double> values(n);
    for (size_t i = 0; i < n; ++i) {
      // A probability near 1 does not determine its quantile to full precision.
      if (expected[i] > 2.5) expected[i] = -expected[i];
      values[i] = std::erfc(-expected[i] / std::sqrt(2.0)) / 2;
    }
    kernels.compute_normal_quantiles(values.data(), n);
    for (size_t i = 0; i < n; ++i) expect_near("normal quantile", values[i], expected[i], 1e-14);
  }
}

void check_features(const Kernels& kernels, size_t n) {
  const auto values = draw_values<float>(n, 4);
  const size_t stride = round_up(n, kMaxLanes);
  std::vector<float> features(kFeatureCount * stride);
  kernels.compute_features(values.data(), n, {2, 3, 4, 5, 6, 7, 8}, features.data(), stride);
  BellSums sums{};
  kernels.add_bell_sums(values.data(), n, sums);
  for (size_t i = 0; i < n; ++i) {
    const double y = values[i];
    const double bell = std::exp(-y * y / 2);
    const double expected[kFeatureCount] = {y, y * y - 1, (2 * y + 3) * bell + 4 * y + 5,
                                            (2 - y * (2 * y + 3)) * bell + 4 - 6, (bell - 7) * 8};
    for (size_t f = 0; f < kFeatureCount; ++f) {
      expect_near("compute_features", features[f * stride + i], expected[f], kTolerance<float>);
    }
    for (int p = 0; p < 3; ++p) sums.bell[p] -= bell * std::pow(y, p);
    for (int p = 0; p < 5; ++p) sums.squared_bell[p] -= bell * bell * std::pow(y, p);
  }
  const double tolerance = kTolerance<float> * std::sqrt(static_cast<double>(n));
  for (const double error : sums.bell) expect_near("bell sum", error, 0, tolerance);
  for (const double error : sums.squared_bell) expect_near("squared bell sum", error, 0, tolerance);
}

}  // namespace

void check_statistics_kernels(const Kernels& kernels, size_t n) {
  check_summary(kernels, n);
  check_bins(kernels, n);
  check_score_bases(kernels, n);
  check_quantile_selection(n);
  check_spacings(kernels, n);
  check_smoothed_entropy(kernels, n);
  check_normal_quantiles(kernels, n);
  check_features(kernels, n);
}

}  // namespace radical
