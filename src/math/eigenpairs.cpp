// Householder tridiagonalization, then implicit QR steps with Wilkinson's shift (Golub and Van
// Loan, Matrix Computations, section 8.3).
#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "math/decompositions.h"
#include "runtime/buffer.h"
#include "runtime/context.h"
#include "runtime/errors.h"

namespace radical {
namespace {

// This many columns stay in the level 2 cache while all reflectors are applied to them.
constexpr size_t kReflectedBlockWidth = 16;
// A strip of about this many entries stays in the level 2 cache while it is rotated.
constexpr size_t kRotatedStripSize = 32768;
// Enough to repay the packing of the strips at 2048 columns.
constexpr size_t kMaxPendingRotationCount = 250000;
// The steps converge cubically, and take about 2 per eigenvalue.
constexpr size_t kMaxQrStepsPerValue = 30;
// In a matrix scaled to 1, smaller entries count as 0, because their squares could underflow.
constexpr double kNegligibleEntry = 1e-100;

struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> subdiagonal;
};

// Reduces the lower triangle of `a`. Column k below the diagonal becomes the vector v of the
// reflector I - v v'.
Tridiagonal tridiagonalize(const DenseKernels<double>& kernels, Matrix& a) {
  const size_t n = get_row_count(a);
  Tridiagonal out = {std::vector<double>(n), std::vector<double>(n)};
  std::vector<double> update(n);
  for (size_t k = 0; k < n; ++k) {
    double* v = get_column_data(a, k) + k + 1;
    out.diagonal[k] = v[-1];
    const size_t size = n - k - 1;
    const double norm = std::sqrt(kernels.dot(v, v, size));
    if (norm < kNegligibleEntry) {
      std::fill_n(v, size, 0.0);
      continue;
    }
    out.subdiagonal[k] = -std::copysign(norm, v[0]);
    v[0] -= out.subdiagonal[k];
    const double scale = 1 / std::sqrt(norm * std::abs(v[0]));
    for (size_t i = 0; i < size; ++i) v[i] *= scale;

    // With u = B v - (v' B v / 2) v, the trailing block B becomes B - u v' - v u'.
    double* u = update.data();
    std::fill_n(u, size, 0.0);
    const auto get_trailing_column = [&](size_t j) {
      return get_column_data(a, k + 1 + j) + k + 1 + j;
    };
    for (size_t j = 0; j < size; ++j) {
      const double* column = get_trailing_column(j);
      u[j] += kernels.dot(column, v + j, size - j);
      kernels.add_scaled(u + j + 1, v[j], column + 1, size - j - 1);
    }
    kernels.add_scaled(u, -kernels.dot(u, v, size) / 2, v, size);
    for (size_t j = 0; j < size; ++j) {
      kernels.add_scaled(get_trailing_column(j), -v[j], u + j, size - j);
      kernels.add_scaled(get_trailing_column(j), -u[j], v + j, size - j);
    }
  }
  return out;
}

// The product of the reflectors that tridiagonalize() stored.
Matrix multiply_reflectors(const DenseKernels<double>& kernels, const Matrix& reflectors) {
  const size_t n = get_row_count(reflectors);
  Matrix product = make_identity_matrix(n);
  for (size_t first = 0; first < n; first += kReflectedBlockWidth) {
    const size_t last = std::min(n, first + kReflectedBlockWidth);
    for (size_t k = last - 1; k-- > 0;) {
      const double* v = get_column_data(reflectors, k) + k + 1;
      for (size_t j = std::max(first, k + 1); j < last; ++j) {
        double* column = get_column_data(product, j) + k + 1;
        kernels.add_scaled(column, -kernels.dot(v, column, n - k - 1), v, n - k - 1);
      }
    }
  }
  return product;
}

// A rotation of columns `column` and `column + 1`.
struct AdjacentRotation {
  size_t column;
  double cosine;
  double sine;
};

// Applies and clears `rotations`, on one packed strip of rows at a time.
void apply_rotations(const DenseKernels<double>& kernels, std::vector<AdjacentRotation>& rotations,
                     Matrix& vectors) {
  const size_t n = get_row_count(vectors);
  const size_t height = std::min(n, round_up(kRotatedStripSize / n + 1, 2 * kMaxLanes));
  const size_t stride = round_up(height, kMaxLanes / 2);
  Buffer<double> buffer;
  double* strip = buffer.reserve_zeroed(stride * n);
  for (size_t first = 0; first < n; first += height) {
    const size_t count = std::min(height, n - first);
    for (size_t j = 0; j < n; ++j) {
      std::copy_n(get_column_data(vectors, j) + first, count, strip + j * stride);
    }
    for (const auto& [j, cosine, sine] : rotations) {
      kernels.rotate(strip + j * stride, strip + (j + 1) * stride, stride, cosine, sine);
    }
    for (size_t j = 0; j < n; ++j) {
      std::copy_n(strip + j * stride, count, get_column_data(vectors, j) + first);
    }
  }
  rotations.clear();
}

// One step on rows [first, last] of `t`.
void take_qr_step(Tridiagonal& t, size_t first, size_t last,
                  std::vector<AdjacentRotation>& rotations) {
  std::vector<double>& d = t.diagonal;
  std::vector<double>& e = t.subdiagonal;
  const double half_gap = (d[last - 1] - d[last]) / 2;
  const double square = e[last - 1] * e[last - 1];
  const double root = std::copysign(std::sqrt(half_gap * half_gap + square), half_gap);
  double x = d[first] - (d[last] - square / (half_gap + root));
  double bulge = e[first];
  for (size_t k = first; k < last; ++k) {
    const double radius = std::sqrt(x * x + bulge * bulge);
    if (radius < kNegligibleEntry && k > first) {
      e[k - 1] = 0;
      return;
    }
    const double cosine = x / radius;
    const double sine = bulge / radius;
    if (k > first) e[k - 1] = radius;
    const double mixed = sine * (d[k + 1] - d[k]) + 2 * cosine * e[k];
    d[k] += sine * mixed;
    d[k + 1] -= sine * mixed;
    x = e[k] = cosine * mixed - e[k];
    bulge = sine * e[k + 1];
    e[k + 1] *= cosine;
    rotations.push_back({k, cosine, -sine});
  }
}

void diagonalize(const DenseKernels<double>& kernels, Tridiagonal& t, Matrix& vectors) {
  const size_t n = t.diagonal.size();
  const auto is_coupled = [&](size_t k) {
    const double size = std::abs(t.diagonal[k]) + std::abs(t.diagonal[k + 1]);
    const double limit = std::numeric_limits<double>::epsilon() / 2 * size + kNegligibleEntry;
    if (std::abs(t.subdiagonal[k]) <= limit) t.subdiagonal[k] = 0;
    return t.subdiagonal[k] != 0;
  };
  std::vector<AdjacentRotation> rotations;
  size_t step_count = 0;
  for (size_t last = n - 1; last > 0;) {
    size_t first = last;
    while (first > 0 && is_coupled(first - 1)) --first;
    if (first == last) {
      --last;
    } else if (++step_count <= kMaxQrStepsPerValue * n) {
      take_qr_step(t, first, last, rotations);
      if (rotations.size() > kMaxPendingRotationCount) apply_rotations(kernels, rotations, vectors);
    } else {
      throw DecompositionError("The eigenvalues of a matrix of order " + std::to_string(n) +
                               " did not converge.");
    }
  }
  apply_rotations(kernels, rotations, vectors);
}

}  // namespace

Spectrum sort_spectrum(Spectrum spectrum) {
  double* values = spectrum.values.data();
  const auto n = static_cast<size_t>(spectrum.values.size());
  for (size_t j = 0; j < n; ++j) {
    const auto largest = static_cast<size_t>(std::max_element(values + j, values + n) - values);
    std::swap(values[j], values[largest]);
    swap_columns(spectrum.vectors, j, largest);
  }
  return spectrum;
}

Spectrum compute_eigenpairs(const Kernels& kernels, Matrix a) {
  if (a.size() == 0) return {};
  const int exponent = normalize_exponent(a, 0);
  Tridiagonal t = tridiagonalize(kernels.doubles, a);
  Spectrum spectrum = {Vector(a.rows()), multiply_reflectors(kernels.doubles, a)};
  diagonalize(kernels.doubles, t, spectrum.vectors);
  for (size_t j = 0; j < t.diagonal.size(); ++j) {
    spectrum.values.data()[j] = std::ldexp(t.diagonal[j], exponent);
  }
  return sort_spectrum(std::move(spectrum));
}

}  // namespace radical
