// One-sided Jacobi rotations (Hestenes, 1958). Rotating columns perturbs each row only relative to
// its own norm, so rows of any scales keep their accuracy (Demmel and Veselic, 1992).
#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "math/decompositions.h"
#include "runtime/errors.h"

namespace radical {
namespace {

// Columns with a smaller cosine count as orthogonal. It exceeds the rounding error of a long dot
// product, and its effect on the singular values is of second order.
constexpr double kMaxColumnCosine = 1e-13;
// Entries are scaled to 2^480, so that sums of squares cannot overflow and use the whole range.
constexpr int kWorkingExponent = 480;
// A column with a smaller square norm counts as 0. Above it, products keep their precision.
constexpr double kMinSquareNorm = 1e-280;
// An exactly dependent column shrinks by about 1e-15 per sweep, which takes 20. Others need 1
// to 10.
constexpr size_t kMaxJacobiSweepCount = 100;

// Rotates the pairs of columns of `x` that `gram` shows not to be orthogonal, and those of `basis`
// with them. Keeps the diagonal of `gram` current, and returns whether any pair was rotated.
bool run_jacobi_sweep(const DenseKernels<double>& kernels, Matrix& x, Matrix& gram, Matrix& basis) {
  const size_t m = get_row_count(x);
  bool has_rotated = false;
  for (Index j = 1; j < x.cols(); ++j) {
    for (Index i = 0; i < j; ++i) {
      if (std::min(gram(i, i), gram(j, j)) < kMinSquareNorm) continue;
      const double limit = kMaxColumnCosine * std::sqrt(gram(i, i)) * std::sqrt(gram(j, j));
      if (std::abs(gram(i, j)) <= limit) continue;
      const double product = kernels.dot(&x(0, i), &x(0, j), m);
      if (std::abs(product) <= limit / 2) continue;
      const double half_gap = (gram(j, j) - gram(i, i)) / 2;
      const double tangent =
          product / (half_gap + std::copysign(std::hypot(half_gap, product), half_gap));
      const double cosine = 1 / std::sqrt(1 + tangent * tangent);
      kernels.rotate(&x(0, i), &x(0, j), m, cosine, cosine * tangent);
      if (basis.size() > 0) {
        kernels.rotate(&basis(0, i), &basis(0, j), get_row_count(basis), cosine, cosine * tangent);
      }
      for (const Index column : {i, j}) {
        gram(column, column) = kernels.dot(&x(0, column), &x(0, column), m);
      }
      has_rotated = true;
    }
  }
  return has_rotated;
}

}  // namespace

Spectrum compute_left_singular_pairs(const Kernels& kernels, const Matrix& a) {
  // x * basis gets orthogonal columns. They are the left singular vectors of a tall matrix, and
  // `basis` has those of a wide one.
  const bool is_tall = a.rows() > a.cols();
  Matrix x = is_tall ? a : transpose_matrix(a);
  const int exponent = normalize_exponent(x, kWorkingExponent);
  // These eigenvectors leave only small rotations, except among values under 1e-8 of the largest.
  Matrix basis = compute_eigenpairs(kernels, multiply_transposed(kernels, x, x)).vectors;
  x = multiply_matrices(kernels, x, basis);
  if (is_tall) basis = Matrix();
  Matrix gram;
  size_t sweep_count = 0;
  do {
    if (++sweep_count > kMaxJacobiSweepCount) {
      throw DecompositionError("The singular values of a " + std::to_string(a.rows()) + " x " +
                               std::to_string(a.cols()) + " matrix did not converge.");
    }
    gram = multiply_transposed(kernels, x, x);
  } while (run_jacobi_sweep(kernels.doubles, x, gram, basis));

  Vector values(x.cols());
  for (Index j = 0; j < x.cols(); ++j) {
    const double norm = gram(j, j) < kMinSquareNorm ? 0 : std::sqrt(gram(j, j));
    if (is_tall) x.col(j) *= norm > 0 ? 1 / norm : 0;
    values[j] = std::ldexp(norm, exponent);
  }
  return sort_spectrum({std::move(values), std::move(is_tall ? x : basis)});
}

}  // namespace radical
