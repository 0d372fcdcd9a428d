#include "check.h"
#include "math/log_grid.h"

namespace radical {
namespace {

template <typename T>
void check_products(const DenseKernels<T>& kernels, size_t n, size_t inner, size_t outer) {
  const size_t stride = round_up(n, kMaxLanes);
  const auto draw_panel = [&](size_t column_count) {
    std::vector<T> values = draw_values<T>(stride * column_count);
    for (size_t i = 0; i < values.size(); ++i) values[i] = i % stride < n ? values[i] : 0;
    return values;
  };
  const std::vector<T> a = draw_panel(inner);
  const std::vector<T> b = draw_panel(outer);
  const std::vector<T> w = draw_values<T>(inner * outer);
  std::vector<T> product(stride * outer);
  std::vector<double> cross(inner * outer, 1);
  std::vector<double> gram(inner * inner);
  const Panel<const T> left = {a.data(), stride, inner};
  kernels.multiply(left, w.data(), {product.data(), stride, outer}, n);
  kernels.add_cross(left, {b.data(), stride, outer}, n, cross.data());
  kernels.add_cross(left, left, n, gram.data());

  const auto compute_dot = [](const T* x, size_t x_stride, const T* y, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; ++i) sum += static_cast<double>(x[i * x_stride]) * y[i];
    return sum;
  };
  for (size_t j = 0; j < outer; ++j) {
    for (size_t i = 0; i < n; ++i) {
      expect_near("multiply", product[j * stride + i],
                  compute_dot(&a[i], stride, &w[j * inner], inner), kTolerance<T>);
    }
  }
  for (size_t i = 0; i < inner; ++i) {
    for (size_t j = 0; j < outer; ++j) {
      expect_near("add_cross", cross[j * inner + i],
                  1 + compute_dot(&a[i * stride], 1, &b[j * stride], n), kTolerance<T>);
    }
    for (size_t j = i; j < inner; ++j) {
      expect_near("add_cross of one panel", gram[j * inner + i],
                  compute_dot(&a[i * stride], 1, &a[j * stride], n), kTolerance<T>);
    }
  }
  expect_near("dot", kernels.dot(a.data(), b.data(), n), compute_dot(a.data(), 1, b.data(), n),
              kTolerance<T>);
}

template <typename T>
void check_columns(const DenseKernels<T>& kernels, size_t n) {
  const auto values = draw_values<double>(n);
  const auto subtrahend = draw_values<double>(n);
  std::vector<T> x(n);
  std::vector<T> y(n);
  std::vector<double> widened(n);
  kernels.standardize(values.data(), nullptr, n, 0.5, 3, x.data());
  kernels.standardize(values.data(), subtrahend.data(), n, -1, 2, y.data());
  kernels.widen(x.data(), n, widened.data());
  std::vector<T> sum = y;
  kernels.add_scaled(sum.data(), T{0.25}, x.data(), n);
  std::vector<T> u = x;
  std::vector<T> v = y;
  kernels.rotate(u.data(), v.data(), n, static_cast<T>(0.6), static_cast<T>(0.8));
  for (size_t i = 0; i < n; ++i) {
    expect_near("standardize", x[i], (values[i] - 0.5) * 3, kTolerance<T>);
    expect_near("standardize a difference", y[i], (values[i] - subtrahend[i] + 1) * 2,
                kTolerance<T>);
    expect_equal("widen", widened[i], x[i]);
    expect_near("add_scaled", sum[i], y[i] + 0.25 * x[i], kTolerance<T>);
    expect_near("rotate x", u[i], 0.6 * x[i] - 0.8 * y[i], kTolerance<T>);
    expect_near("rotate y", v[i], 0.8 * x[i] + 0.6 * y[i], kTolerance<T>);
  }
}

// `get_reference` returns psi(y) and psi'(y).
template <typename T, typename Reference>
void check_score(const DenseKernels<T>& kernels, const Score& score, size_t n,
                 const Reference& get_reference) {
  const auto y = draw_values<T>(n, 4, kMaxLanes);
  std::vector<T> psi = y;
  ScoreSums sums{};
  kernels.apply_score(score, psi.data(), n, sums);
  ScoreSums expected{};
  for (size_t i = 0; i < n; ++i) {
    const double square = static_cast<double>(y[i]) * y[i];
    const auto [value, slope] = get_reference(y[i]);
    expect_near("score", psi[i], value, kTolerance<T>);
    expected.slope += slope;
    expected.square += square;
    expected.slope_square += slope * square;
    expected.product += (value - score.coefficients.offset) * y[i];
    if (score.kind != ScoreKind::kTanh) continue;
    const double t = std::tanh(score.coefficients.scale * y[i]);
    for (int p = 0; p < 4; ++p) expected.tanh_powers[p] += std::pow(t, p + 1);
    for (int p = 0; p < 2; ++p) expected.tanh_products[p] += y[i] * std::pow(t, p + 1);
  }
  for (size_t i = n; i < psi.size(); ++i) expect_equal("score padding", psi[i], 0);
  const auto expect_mean = [n](const char* name, double sum, double expected_sum) {
    expect_near(name, sum / static_cast<double>(n), expected_sum / static_cast<double>(n),
                kTolerance<T>);
  };
  expect_mean("score slope", sums.slope, expected.slope);
  expect_mean("score square", sums.square, expected.square);
  expect_mean("score slope_square", sums.slope_square, expected.slope_square);
  expect_mean("score product", sums.product, expected.product);
  for (int p = 0; p < 4; ++p)
    expect_mean("tanh power", sums.tanh_powers[p], expected.tanh_powers[p]);
  for (int p = 0; p < 2; ++p)
    expect_mean("tanh product", sums.tanh_products[p], expected.tanh_products[p]);
}

template <typename T>
void check_scores(const DenseKernels<T>& kernels, size_t n) {
  const ScoreCoefficients coefficients = {0.5, -1.5, 0.75, 0.25, 1.25};
  check_score(kernels, {ScoreKind::kTanh, {}, nullptr, coefficients}, n, [](double y) {
    const double t = std::tanh(1.25 * y);
    return std::pair(0.25 + 0.5 * y - 1.5 * t + 0.75 * t * t,
                     0.5 + 1.25 * (1 - t * t) * (1.5 * t - 1.5));
  });
  check_score(kernels, {ScoreKind::kGaussian, {}, nullptr, {0, 2, 0, 0, 1}}, n, [](double y) {
    return std::pair(2 * y * std::exp(-y * y / 2), 2 * (1 - y * y) * std::exp(-y * y / 2));
  });
  check_score(kernels, {ScoreKind::kCube, {}, nullptr, {0, 2, 0, 0, 1}}, n,
              [](double y) { return std::pair(2 * y * y * y, 6 * y * y); });

  const LogGrid grid = make_log_grid({-4, 4}, 0.25, 2, 3, 100);
  const auto values = draw_values<float>(2 * grid.bin_count);
  std::vector<ScoreLine> lines(grid.bin_count);
  for (size_t i = 0; i < lines.size(); ++i) lines[i] = {values[2 * i], values[2 * i + 1]};
  check_score(kernels, {ScoreKind::kTable, grid, lines.data()}, n, [&](double y) {
    const double u = (y - 0.25) / 2;
    size_t bin = 0;
    while (bin + 1 < grid.bin_count && get_bin_edge(grid, bin + 1) <= u) ++bin;
    return std::pair(lines[bin].intercept + lines[bin].slope * u, lines[bin].slope / 2.0);
  });
}

template <typename T>
void check_precision(const DenseKernels<T>& kernels, size_t n) {
  for (const size_t inner : {1U, 4U, 11U}) {
    for (const size_t outer : {1U, 2U, 5U, 13U}) check_products(kernels, n, inner, outer);
  }
  check_columns(kernels, n);
  check_scores(kernels, n);
}

}  // namespace

void check_dense_kernels(const Kernels& kernels, size_t n) {
  check_precision(kernels.floats, n);
  check_precision(kernels.doubles, n);
}

}  // namespace radical
