#include "math/matrix.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "runtime/buffer.h"
#include "runtime/errors.h"

namespace radical {
namespace {

// A multiple of the block height of every product kernel.
constexpr size_t kStripHeight = 48;
// From this many columns, a strip of rows is evicted from the cache unless it is contiguous.
constexpr size_t kMinPackedColumnCount = 48;

// The product with `b` of the row_count x b.rows() matrix whose entry (i, j) is
// a[i * row_stride + j * column_stride], computed on packed strips of its rows.
Matrix multiply_packed(const Kernels& kernels, const double* a, size_t row_count, size_t row_stride,
                       size_t column_stride, const Matrix& b) {
  const size_t inner_count = get_row_count(b);
  Matrix out(static_cast<Index>(row_count), b.cols());
  Buffer<double> buffer(std::min(kStripHeight, row_count) * inner_count);
  double* strip = buffer.data();
  for (size_t first = 0; first < row_count; first += kStripHeight) {
    const size_t height = std::min(kStripHeight, row_count - first);
    for (size_t j = 0; j < inner_count; ++j) {
      const double* column = a + first * row_stride + j * column_stride;
      if (row_stride == 1) {
        std::copy_n(column, height, strip + j * height);
        continue;
      }
      for (size_t i = 0; i < height; ++i) strip[j * height + i] = column[i * row_stride];
    }
    kernels.doubles.multiply({strip, height, inner_count}, b.data(),
                             {out.data() + first, row_count, get_column_count(b)}, height);
  }
  return out;
}

// For a positive definite matrix: an estimate of the smallest eigenvalue, from the radius of a
// random matrix's spectrum, and Gershgorin's bound on the largest.
Range estimate_eigenvalue_range(const Matrix& a) {
  Range range = {a(0, 0), 0};
  for (Index j = 0; j < a.cols(); ++j) {
    double magnitude_sum = 0;
    double square_sum = 0;
    for (Index i = 0; i < a.rows(); ++i) {
      magnitude_sum += std::abs(a(i, j));
      if (i != j) square_sum += a(i, j) * a(i, j);
    }
    range = {std::min(range.minimum, a(j, j) - 2 * std::sqrt(square_sum)),
             std::max(range.maximum, magnitude_sum)};
  }
  return range;
}

}  // namespace

Matrix make_zero_matrix(size_t row_count, size_t column_count) {
  Matrix out(static_cast<Index>(row_count), static_cast<Index>(column_count));
  std::fill_n(out.data(), row_count * column_count, 0.0);
  return out;
}

Matrix make_identity_matrix(size_t size) {
  Matrix out = make_zero_matrix(size, size);
  for (Index j = 0; j < out.cols(); ++j) out(j, j) = 1;
  return out;
}

Matrix transpose_matrix(const Matrix& a) { return a.transpose(); }

Matrix multiply_matrices(const Kernels& kernels, const Matrix& a, const Matrix& b) {
  const size_t row_count = get_row_count(a);
  if (get_column_count(a) >= kMinPackedColumnCount) {
    return multiply_packed(kernels, a.data(), row_count, 1, row_count, b);
  }
  Matrix out(a.rows(), b.cols());
  kernels.doubles.multiply({a.data(), row_count, get_column_count(a)}, b.data(),
                           {out.data(), row_count, get_column_count(out)}, row_count);
  return out;
}

Matrix multiply_transposed(const Kernels& kernels, const Matrix& a, const Matrix& b) {
  return multiply_packed(kernels, a.data(), get_column_count(a), get_row_count(a), 1, b);
}

void add_scaled(Matrix& a, double factor, const Matrix& b) { a += factor * b; }

double compute_inner_product(const Matrix& a, const Matrix& b) { return a.cwiseProduct(b).sum(); }

double get_max_magnitude(const Matrix& a) {
  double largest = 0;
  for (Index i = 0; i < a.size(); ++i) {
    // Rarely taken, so the loop has no chain of dependent operations.
    if (std::abs(a(i)) <= largest) continue;
    if (std::isnan(a(i))) return a(i);
    largest = std::abs(a(i));
  }
  return largest;
}

Vector compute_column_norms(const Matrix& a) {
  Vector norms(a.cols());
  for (Index j = 0; j < a.cols(); ++j) norms[j] = a.col(j).norm();
  return norms;
}

void normalize_columns(Matrix& a) {
  for (Index j = 0; j < a.cols(); ++j) a.col(j).normalize();
}

void swap_columns(Matrix& a, size_t i, size_t j) {
  double* column = get_column_data(a, i);
  if (i != j) std::swap_ranges(column, column + a.rows(), get_column_data(a, j));
}

int normalize_exponent(Matrix& a, int target_exponent) {
  const double largest = get_max_magnitude(a);
  if (!std::isfinite(largest)) {
    throw DecompositionError("Cannot decompose a " + std::to_string(a.rows()) + " x " +
                             std::to_string(a.cols()) + " matrix with a non-finite entry.");
  }
  const int exponent = largest > 0 ? std::ilogb(largest) - target_exponent : 0;
  // In two factors, because 2^exponent may be outside the range of a double.
  for (const int part : {exponent / 2, exponent - exponent / 2}) a *= std::ldexp(1.0, -part);
  return exponent;
}

void symmetrize(Matrix& a) {
  for (Index j = 0; j < a.cols(); ++j) {
    for (Index i = 0; i < j; ++i) a(j, i) = a(i, j);
  }
}

// The Newton-Schulz iteration a <- b (3 I - b' b) / 2 for b = c a, with the factors c of Chen and
// Chow (2014). They take singular values in [lower, 1] to 1 fastest, and smaller ones more slowly.
Matrix orthogonalize_symmetrically(const Kernels& kernels, Matrix a, double tolerance) {
  // Small singular values grow by at least 1.5 per step, so this covers all but rounding error.
  constexpr int kMaxStepCount = 200;
  // A smaller estimate of `lower` would cost more steps than it usually saves.
  constexpr double kMinLowerSquare = 1e-3;
  double lower = 1;
  for (int step = 0; step < kMaxStepCount; ++step) {
    Matrix gram = multiply_transposed(kernels, a, a);
    double scale = 1;
    if (step == 0) {
      const auto [estimate, bound] = estimate_eigenvalue_range(gram);
      lower = std::sqrt(std::max(estimate / bound, kMinLowerSquare));
      scale = 1 / bound;
    }
    const double gain = 3 / (1 + lower + lower * lower);
    lower *= std::sqrt(gain) * (3 - gain * lower * lower) / 2;
    scale *= gain;
    gram *= -scale;
    gram.diagonal().array() += 1;
    const double error = get_max_magnitude(gram);
    gram.diagonal().array() += 2;
    gram *= std::sqrt(scale) / 2;
    a = multiply_matrices(kernels, a, gram);
    // A step squares the error.
    if (error * error < tolerance) return a;
  }
  throw SingularMatrixError("Cannot orthogonalize " + std::to_string(a.cols()) +
                            " linearly dependent components.");
}

}  // namespace radical
