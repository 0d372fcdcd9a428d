// Dense matrices. Products and decompositions use the package's kernels, because Eigen's own would
// add megabytes of debug symbols and could not select an instruction set at run time.
#pragma once

#include <Eigen/Core>

#include "simd/kernels.h"

namespace radical {

using Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

inline size_t get_row_count(const Matrix& a) { return static_cast<size_t>(a.rows()); }
inline size_t get_column_count(const Matrix& a) { return static_cast<size_t>(a.cols()); }
inline double* get_column_data(Matrix& a, size_t j) { return a.data() + j * get_row_count(a); }
inline const double* get_column_data(const Matrix& a, size_t j) {
  return a.data() + j * get_row_count(a);
}

Matrix make_zero_matrix(size_t row_count, size_t column_count);
Matrix make_identity_matrix(size_t size);
Matrix transpose_matrix(const Matrix& a);
Matrix multiply_matrices(const Kernels& kernels, const Matrix& a, const Matrix& b);
// a' b.
Matrix multiply_transposed(const Kernels& kernels, const Matrix& a, const Matrix& b);
// a += factor * b.
void add_scaled(Matrix& a, double factor, const Matrix& b);
// The sum of the products of corresponding entries.
double compute_inner_product(const Matrix& a, const Matrix& b);
// NaN if any entry is NaN.
double get_max_magnitude(const Matrix& a);
Vector compute_column_norms(const Matrix& a);
void normalize_columns(Matrix& a);
void swap_columns(Matrix& a, size_t i, size_t j);
// Copies the upper triangle to the lower.
void symmetrize(Matrix& a);
// Divides `a` by 2^e, so that its largest magnitude is about 2^target_exponent, and returns e.
// Throws DecompositionError if an entry is not finite.
int normalize_exponent(Matrix& a, int target_exponent);

// The orthogonal matrix nearest to `a`: a (a' a)^(-1/2). `tolerance` bounds the error in the inner
// products of its columns.
Matrix orthogonalize_symmetrically(const Kernels& kernels, Matrix a, double tolerance = 1e-16);

// Replaces x and y by (c x - s y, s x + c y), for the cosine c and the sine s of `angle`.
template <typename T>
void rotate_pair(const DenseKernels<T>& kernels, T* x, T* y, size_t n, double angle) {
  kernels.rotate(x, y, n, static_cast<T>(std::cos(angle)), static_cast<T>(std::sin(angle)));
}

}  // namespace radical
