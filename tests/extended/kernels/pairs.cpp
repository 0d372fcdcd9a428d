#include <random>

#include "check.h"
#include "math/log_grid.h"
#include "simd/pair_kernels.h"

namespace radical {
namespace {

void check_twister(const PairKernels& kernels, size_t n) {
  std::mt19937 reference(static_cast<std::uint32_t>(n));
  const size_t word_count = round_up(2 * n, kTwisterWordCount);
  std::vector<std::uint32_t> words(kTwisterWordCount + word_count);
  // The seeding of the C++ standard.
  words[0] = static_cast<std::uint32_t>(n);
  for (std::uint32_t i = 1; i < kTwisterWordCount; ++i) {
    words[i] = 1812433253U * (words[i - 1] ^ (words[i - 1] >> 30)) + i;
  }
  kernels.extend_twister(words.data(), word_count);
  std::vector<double> probabilities(n);
  kernels.convert_twister_words(words.data() + kTwisterWordCount, n, probabilities.data());
  for (const double probability : probabilities) {
    const auto high = static_cast<double>(reference() >> 5);
    expect_equal("twister", probability,
                 (high + static_cast<double>(reference()) * 0x1p-32) * 0x1p-27);
  }
  const std::uint32_t zeros[2] = {};
  kernels.convert_twister_words(zeros, 1, probabilities.data());
  expect_true("twister words of 0", probabilities[0] > 0);
}

void check_points(const PairKernels& kernels, size_t n, bool has_noise) {
  const auto x = draw_values<double>(n);
  const auto y = draw_values<double>(n);
  const auto noise = draw_values<double>(2 * n, has_noise ? 1 : 0);
  std::vector<std::vector<float>> out(6, std::vector<float>(n));
  const double max_square =
      kernels.add_noise({{x.data(), 1, {out[0].data(), out[1].data()}, out[2].data()},
                         {y.data(), -2, {out[3].data(), out[4].data()}, out[5].data()},
                         n,
                         has_noise ? noise.data() : nullptr,
                         0.5,
                         0.25});
  std::vector<double> projection(n);
  kernels.project_points({out[0].data(), out[3].data(), n}, {out[1].data(), out[4].data(), n}, 0.6,
                         -0.8, projection.data());
  double expected_square = 0;
  for (size_t i = 0; i < n; ++i) {
    const double u = x[i] - 1 + 0.5 * noise[2 * i];
    const double v = y[i] + 2 + 0.5 * noise[2 * i + 1];
    expected_square = std::max(expected_square, u * u + v * v);
    expect_near("project_points", projection[i], 0.6 * u - 0.8 * v, 2e-14);
    expect_near("high part", out[0][i], u, kTolerance<float>);
    expect_near("binned x", out[2][i], u - 0.25 * noise[2 * i], kTolerance<float>);
    expect_near("binned y", out[5][i], v - 0.25 * noise[2 * i + 1], kTolerance<float>);
  }
  expect_near("add_noise", max_square, expected_square, kTolerance<double>);
}

// Odd multiples of 2^-10, so that no rounding occurs and no value is on an edge.
std::vector<float> draw_lattice_values(size_t n, double limit) {
  std::vector<float> values = draw_values<float>(n, limit);
  for (float& value : values) value = (std::floor(value * 512) + 0.5F) / 512;
  return values;
}

void check_binned_spacings(const PairKernels& kernels, size_t n, int bits) {
  const auto x = draw_lattice_values(n, 2);
  const auto y = draw_lattice_values(n, 2);
  const LogGrid grid = make_log_grid({-6, 6}, 0, 1, bits, 10000);
  std::vector<std::uint32_t> counts(grid.bin_count + kMaxLanes + 1);
  const Range range = kernels.count_bins({x.data(), y.data(), n}, 1, -2, grid.shift,
                                         counts.data() - grid.first_bin);
  std::vector<double> values(n);
  for (size_t i = 0; i < n; ++i) values[i] = x[i] - 2 * y[i];
  std::sort(values.begin(), values.end());
  expect_equal("count_bins minimum", range.minimum, values.front());
  expect_equal("count_bins maximum", range.maximum, values.back());

  std::vector<double> expanded;
  double bias = 0;
  double cube = 0;
  for (size_t bin = 0; bin < grid.bin_count; ++bin) {
    const double low = get_bin_edge(grid, bin);
    const double high = get_bin_edge(grid, bin + 1);
    const double c = counts[bin];
    expect_equal("count_bins", c,
                 static_cast<double>(std::lower_bound(values.begin(), values.end(), high) -
                                     std::lower_bound(values.begin(), values.end(), low)));
    for (size_t rank = 1; rank <= counts[bin]; ++rank) {
      expanded.push_back(low + (high - low) * static_cast<double>(rank) / (c + 1));
    }
    bias += std::max(c * (c - 2), 0.0);
    cube += c * (c - 1) * (c - 2);
  }
  const size_t m = *std::max_element(counts.begin(), counts.end());
  std::vector<float> workspace(kMinPendingSpacingCount + (kExpandedBinCount + 1) * m +
                               2 * kMaxLanes);
  const BinnedValues bins = {counts.data(), grid.bin_count, grid.first_bin, grid.shift};
  const BinnedSums sums = kernels.sum_binned_spacings(bins, m, workspace.data());
  expect_true("resolved bins", sums.is_resolved);
  expect_near("sum_binned_spacings", sums.log_spacing, compute_reference_spacing_sum(expanded, m),
              kTolerance<float>);
  expect_equal("binned bias", sums.bias, bias);
  expect_near("binned cube", sums.cube, cube, kTolerance<float>);
  expect_true("unresolved bins",
              !kernels.sum_binned_spacings(bins, m - 1, workspace.data()).is_resolved);
}

void check_cells(const PairKernels& kernels, size_t n) {
  const auto x = draw_lattice_values(n, 4);
  const auto y = draw_lattice_values(n, 4);
  std::vector<std::int32_t> cells(n);
  kernels.find_cells({x.data(), y.data(), n}, 2, 11, cells.data());
  for (size_t i = 0; i < n; ++i) {
    const double column = std::floor(2 * x[i] + 5.5);
    const double row = std::floor(2 * y[i] + 5.5);
    const bool is_inside = std::min(column, row) >= 0 && std::max(column, row) < 11;
    expect_equal("find_cells", cells[i], is_inside ? 11 * row + column : 121);
  }
}

void check_grid_projection(const PairKernels& kernels, size_t size, double slope) {
  const size_t stride = size + kGridRowPadding;
  std::vector<float> grid = draw_values<float>(size * stride + kGridRowPadding);
  for (size_t i = 0; i < grid.size(); ++i) grid[i] = i % stride < kGridRowPadding ? 0 : grid[i];
  const float* cells = grid.data() + kGridRowPadding;
  const double origin = static_cast<double>(size) + 1.3;
  std::vector<float> out(3 * size + 2 + kGridRowPadding);
  kernels.project_grid({cells, stride, size}, origin, slope, out.data());
  std::vector<double> expected(out.size());
  for (size_t j = 0; j < size; ++j) {
    for (size_t i = 0; i < size; ++i) {
      const double position = static_cast<double>(i) + origin + slope * static_cast<double>(j);
      const auto nearest = static_cast<size_t>(std::lround(position));
      for (size_t bin = nearest - 1; bin <= nearest + 1; ++bin) {
        const double d = std::abs(static_cast<double>(bin) - position);
        expected[bin] +=
            cells[j * stride + i] * (d < 0.5 ? 0.75 - d * d : (1.5 - d) * (1.5 - d) / 2);
      }
    }
  }
  for (size_t i = 0; i < out.size(); ++i) {
    expect_near("project_grid", out[i], expected[i], kTolerance<float>);
  }
}

void check_weighted_logs(const PairKernels& kernels, size_t n) {
  const auto weights = draw_values<float>(n, 1, kMaxLanes);
  auto values = draw_values<float>(n, 5, kMaxLanes);
  double expected = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    expected += static_cast<double>(weights[i]) * values[i];
    values[i] = std::exp(values[i]);
  }
  expect_near("sum_weighted_logs", kernels.sum_weighted_logs(values.data(), weights.data(), n),
              expected, kTolerance<float>);
}

}  // namespace

void check_pair_kernels(const Kernels& kernels, size_t n) {
  check_twister(*kernels.pairs, n);
  for (const bool has_noise : {false, true}) check_points(*kernels.pairs, n, has_noise);
  for (const int bits : {2, 5, 9}) check_binned_spacings(*kernels.pairs, 3 * n, bits);
  check_cells(*kernels.pairs, n);
  for (const double slope : {-1.0, -0.37, 0.0, 1.0})
    check_grid_projection(*kernels.pairs, n % 64, slope);
  check_weighted_logs(*kernels.pairs, n);
}

}  // namespace radical
