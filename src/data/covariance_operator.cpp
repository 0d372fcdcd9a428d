#include "data/covariance_operator.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "data/block_products.h"
#include "data/moments.h"

namespace radical {
namespace {

// Costs in multiplications per value of x, where forming the covariance costs p / 2. Reading x for
// a product costs this much, in addition to 2 for each column of the other factor.
constexpr size_t kProductReadingCost = 48;
// Even well separated eigenvalues take this many products.
constexpr size_t kMinProductCount = 5;
// A product with a larger covariance matrix is not much cheaper than one with the data.
constexpr size_t kMaxFormedColumnCount = 4096;
constexpr size_t kColumnsPerOperatorTask = 64;

// Calls visit(j) for each j in [0, count), on any thread.
void for_each_column(const Context& context, size_t count,
                     const std::function<void(size_t)>& visit) {
  context.thread_pool.run(
      divide_rounding_up(count, kColumnsPerOperatorTask), [&](size_t task, size_t) {
        const size_t end = std::min(count, (task + 1) * kColumnsPerOperatorTask);
        for (size_t j = task * kColumnsPerOperatorTask; j < end; ++j) visit(j);
      });
}

double compute_column_sd(const Kernels& kernels, const DataView& x, size_t column, double mean) {
  std::array<double, 1024> values{};
  const size_t n = x.get_row_count();
  double sum = 0;
  for (size_t first_row = 0; first_row < n; first_row += values.size()) {
    const size_t row_count = std::min(values.size(), n - first_row);
    read_column(kernels, x, column, first_row, row_count, mean, values.data());
    sum += kernels.doubles.dot(values.data(), values.data(), row_count);
  }
  return std::sqrt(sum / static_cast<double>(n));
}

// a * x, for a dense matrix `a` of few rows.
Matrix multiply_by_sparse(const Context& context, const Matrix& a, const SparseColumns& x) {
  const size_t k = get_row_count(a);
  Matrix out = make_zero_matrix(k, x.column_count);
  for_each_column(context, x.column_count, [&](size_t j) {
    for (int entry = x.starts[j]; entry < x.starts[j + 1]; ++entry) {
      context.kernels.doubles.add_scaled(get_column_data(out, j), x.values[entry],
                                         get_column_data(a, static_cast<size_t>(x.rows[entry])), k);
    }
  });
  return out;
}

}  // namespace

// Tall data switch to the explicit covariance once the products have cost as much as forming it,
// which bounds the total at twice that of the better choice.
CovarianceOperator make_dense_covariance(const Context& context, const DataView& x,
                                         const Vector& mean, const std::vector<bool>& is_varying) {
  const size_t n = x.get_row_count();
  const size_t p = x.get_column_count();
  Vector sd = Vector::Zero(mean.size());
  for_each_column(context, p, [&](size_t j) {
    if (is_varying[j]) sd.data()[j] = compute_column_sd(context.kernels, x, j, mean.data()[j]);
  });
  auto multiply = [&context, x, mean, n, p, covariance = Matrix(),
                   total_cost = size_t{0}](const Matrix& b) mutable {
    const size_t cost = kProductReadingCost + 2 * get_column_count(b);
    total_cost += cost;
    if (covariance.size() == 0 && n > p && p <= kMaxFormedColumnCount &&
        std::max(total_cost, kMinProductCount * cost) > p / 2) {
      covariance = compute_second_moments(context, x, {mean, Matrix()});
    }
    if (covariance.size() > 0) {
      return multiply_centered_transposed(context, DataView(covariance.data(), p, p),
                                          Vector::Zero(mean.size()), b);
    }
    Matrix scores = multiply_centered(context, x, mean, b);
    scores *= 1 / static_cast<double>(n);
    return multiply_centered_transposed(context, x, mean, scores);
  };
  return {n, mean, sd, multiply};
}

CovarianceOperator make_sparse_covariance(const Context& context, const SparseColumns& x,
                                          const SparseColumns& transposed) {
  const auto n = static_cast<double>(x.row_count);
  Vector mean(static_cast<Index>(x.column_count));
  Vector sd(mean.size());
  for_each_column(context, x.column_count, [&](size_t j) {
    const double* values = x.values + x.starts[j];
    const auto count = static_cast<size_t>(x.starts[j + 1] - x.starts[j]);
    // Sums about a value of the column give a constant one an sd of exactly 0.
    const double origin = count == x.row_count ? values[0] : 0;
    double sum = 0;
    for (size_t i = 0; i < count; ++i) sum += values[i] - origin;
    const double center = origin + sum / n;
    double square_sum = static_cast<double>(x.row_count - count) * center * center;
    for (size_t i = 0; i < count; ++i) square_sum += (values[i] - center) * (values[i] - center);
    mean.data()[j] = center;
    sd.data()[j] = std::sqrt(square_sum / n);
  });
  // With the scores y = (x - mean) b, the product is (x' y - mean sum(y)) / n. That sum is rounding
  // error, which a large mean would amplify.
  auto multiply = [&context, x, transposed, mean, n](const Matrix& block) {
    const DenseKernels<double>& kernels = context.kernels.doubles;
    // Zero columns up to a whole number of vectors avoid a scalar loop for each entry of x.
    const size_t k = round_up(get_column_count(block), kMaxLanes / 2);
    Matrix b = make_zero_matrix(x.column_count, k);
    std::copy_n(block.data(), block.size(), b.data());
    const Matrix offset = multiply_transposed(context.kernels, mean, b);
    Matrix scores = multiply_by_sparse(context, transpose_matrix(b), transposed);
    std::vector<double> sums(k);
    for (size_t i = 0; i < x.row_count; ++i) {
      kernels.add_scaled(get_column_data(scores, i), -1, offset.data(), k);
      kernels.add_scaled(sums.data(), 1, get_column_data(scores, i), k);
    }
    Matrix out = transpose_matrix(multiply_by_sparse(context, scores, x));
    for (size_t j = 0; j < k; ++j) {
      kernels.add_scaled(get_column_data(out, j), -sums[j], mean.data(), x.column_count);
    }
    out *= 1 / n;
    return Matrix(out.leftCols(block.cols()));
  };
  return {x.row_count, mean, sd, multiply};
}

}  // namespace radical
