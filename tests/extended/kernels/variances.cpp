#include "check.h"

namespace radical {
namespace {

std::vector<float> draw_positive_values(size_t n) {
  std::vector<float> values = draw_values<float>(n, 2);
  for (float& value : values) value = std::exp(value);
  return values;
}

void check_dct4(const VarianceKernels& kernels, size_t size) {
  const auto length = static_cast<double>(size);
  std::vector<float> twiddles;
  std::vector<float> roots;
  std::vector<std::uint32_t> bit_reversal(size / 2);
  const auto append_angle = [](std::vector<float>& table, double angle, double scale) {
    table.push_back(static_cast<float>(scale * std::cos(angle)));
    table.push_back(static_cast<float>(scale * std::sin(angle)));
  };
  for (size_t i = 0; i < size / 2; ++i) {
    const auto index = static_cast<double>(i);
    append_angle(twiddles, kPi * (index + 0.125) / length, std::pow(2 / length, 0.25));
    append_angle(roots, 4 * kPi * index / length, 1);
    bit_reversal[i] = bit_reversal[i / 2] / 2 + static_cast<std::uint32_t>(i % 2 * size / 4);
  }
  const auto in = draw_values<float>(size * kMaxLanes);
  std::vector<float> work(in.size());
  std::vector<float> out(in.size());
  kernels.compute_dct4({size, twiddles.data(), roots.data(), bit_reversal.data()}, in.data(),
                       work.data(), out.data(), kMaxLanes);
  for (size_t i = 0; i < out.size(); ++i) {
    const size_t frequency = i / kMaxLanes;
    double sum = 0;
    for (size_t t = 0; t < size; ++t) {
      const auto phase = static_cast<double>((2 * t + 1) * (2 * frequency + 1));
      sum += in[t * kMaxLanes + i % kMaxLanes] * std::cos(kPi * phase / (4 * length));
    }
    expect_near("compute_dct4", out[i], sum * std::sqrt(2 / length), kTolerance<float>);
  }
}

void check_neighborhood_means(const VarianceKernels& kernels, size_t n) {
  const auto values = draw_values<float>(n + 5);
  auto magnitudes = values;
  const float mean = kernels.normalize_magnitudes(magnitudes.data(), n, 10, 0.5F);
  const std::ptrdiff_t offsets[] = {-2, 0, 3};
  std::vector<float> sums(n);
  kernels.sum_shifted(values.data() + 2, offsets, 3, n, sums.data());
  std::vector<float> products(n);
  kernels.multiply_elements(values.data(), sums.data(), n, products.data());
  const auto totals = draw_positive_values(n);
  const auto excluded = draw_values<float>(n, 0.1);
  const auto counts = draw_positive_values(n);
  auto logs = totals;
  kernels.compute_log_means(logs.data(), excluded.data(), counts.data(), 20, 0.25F, n);
  double expected_mean = 0.5;
  for (size_t i = 0; i < n; ++i) {
    expected_mean += std::abs(values[i]) / 10;
    expect_near("normalize_magnitudes", magnitudes[i] * mean, std::abs(values[i]),
                kTolerance<float>);
    expect_near("sum_shifted", sums[i], values[i] + values[i + 2] + values[i + 5],
                kTolerance<float>);
    expect_near("multiply_elements", products[i], values[i] * sums[i], kTolerance<float>);
    expect_near("compute_log_means", logs[i],
                std::log((totals[i] - excluded[i]) / (20 * counts[i] - 1) + 0.25),
                kTolerance<float>);
  }
  expect_near("mean magnitude", mean, expected_mean, kTolerance<float>);
}

template <typename T, typename Apply>
void check_huber_score(Apply apply_score, size_t n) {
  const auto y = draw_values<T>(n, 3);
  const auto scales = draw_positive_values(n);
  std::vector<T> scores(n);
  std::vector<T> slopes(n);
  apply_score(y.data(), scales.data(), 2, n, scores.data(), slopes.data());
  for (size_t i = 0; i < n; ++i) {
    const double scale = scales[i];
    const double residual = y[i] * scale;
    expect_near("Huber score", scores[i], std::clamp(residual, -2.0, 2.0) * scale, kTolerance<T>);
    expect_near("Huber slope", slopes[i], std::abs(residual) <= 2 ? scale * scale : 0,
                kTolerance<T>);
  }
}

void check_variance_regression(const VarianceKernels& kernels, size_t n) {
  const auto features = draw_positive_values(2 * n);
  const float coefficients[] = {0.25F, -0.5F};
  std::vector<float> scales(n);
  kernels.predict_inverse_sds({features.data(), n, 2}, coefficients, 0.5F, n, scales.data());
  const auto y = draw_values<float>(n, 3);
  std::vector<float> squares(n);
  const double loss =
      kernels.compute_clipped_squares(y.data(), scales.data(), 2, n, squares.data());
  double expected_loss = 0;
  for (size_t i = 0; i < n; ++i) {
    const double sd = std::max(std::exp(0.25 * features[i] - 0.5 * features[n + i]), 0.5);
    expect_near("predict_inverse_sds", scales[i], features[i] / sd, kTolerance<float>);
    const double square = std::pow(y[i] * scales[i], 2);
    expect_near("clipped square", squares[i], std::min(square, 4.0), kTolerance<float>);
    expected_loss += (square < 4 ? square : 4 + 4 * std::log(square / 4)) / 2 - std::log(scales[i]);
  }
  expect_near("compute_clipped_squares", loss, expected_loss, kTolerance<float>);
}

}  // namespace

void check_variance_kernels(const Kernels& kernels, size_t n) {
  const VarianceKernels& variances = kernels.variances;
  const size_t length = round_up(n, kMaxLanes);
  check_dct4(variances, size_t{4} << (n % 5));
  check_neighborhood_means(variances, length);
  check_huber_score<float>(variances.apply_float_score, length);
  check_huber_score<double>(variances.apply_double_score, length);
  check_variance_regression(variances, length);
}

}  // namespace radical
