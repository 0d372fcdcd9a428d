#include "data/leading_eigenpairs.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "data/block_products.h"
#include "math/sampling.h"
#include "runtime/errors.h"

namespace radical {
namespace {

// The product kernels are fastest on a multiple of this many columns.
constexpr size_t kKrylovBlockMultiple = 8;
// A longer basis converges in fewer steps, but each step decomposes a matrix of its size.
constexpr size_t kMaxKrylovBlockCount = 8;
constexpr size_t kMinKrylovBlockCount = 3;
constexpr size_t kPreferredKrylovSize = 1024;
constexpr size_t kMaxLeadingCount = 512;
// A Ritz pair has converged if its residual is under this fraction of its value, which bounds the
// error of its vector by 1e-6 at a relative gap of 1e-3...
constexpr double kRitzTolerance = 1e-9;
// ...plus this fraction of the largest value, which is the rounding error of a product.
constexpr double kRitzRoundingError = 1e-13;
// Unit vectors are dependent along an eigenvector of their Gram matrix with a smaller value.
constexpr double kMinKrylovGramEigenvalue = 1e-10;
// Pure noise, whose leading eigenvalues are closest together, takes about 100 steps.
constexpr size_t kMaxKrylovStepCount = 2000;

// The leading columns of a matrix.
struct ColumnBlock {
  ColumnBlock(const Matrix& a, size_t column_count)
      : view(a.data(), get_row_count(a), column_count),
        center(Vector::Zero(static_cast<Index>(column_count))) {}

  Matrix multiply(const Context& context, const Matrix& b) const {
    return multiply_centered(context, view, center, b);
  }
  Matrix multiply_transposed(const Context& context, const Matrix& b) const {
    return multiply_centered_transposed(context, view, center, b);
  }

  DataView view;
  Vector center;
};

Matrix copy_leading_columns(const Matrix& a, size_t count) {
  Matrix out = make_zero_matrix(get_row_count(a), count);
  std::copy_n(a.data(), out.size(), out.data());
  return out;
}

// An orthonormal basis of the part of `block` outside `basis`, without dependent directions
// (Stathopoulos and Wu, 2002). The second pass removes the rounding error of the first.
Matrix orthonormalize_block(const Context& context, const ColumnBlock& basis, Matrix block) {
  normalize_columns(block);
  for (int pass = 0; pass < 2 && block.cols() > 0; ++pass) {
    if (basis.center.size() > 0) {
      add_scaled(block, -1, basis.multiply(context, basis.multiply_transposed(context, block)));
    }
    const ColumnBlock columns(block, get_column_count(block));
    auto [values, vectors] =
        compute_eigenpairs(context.kernels, columns.multiply_transposed(context, block));
    Index count = 0;
    for (; count < values.size() && values[count] > kMinKrylovGramEigenvalue; ++count) {
      vectors.col(count) *= 1 / std::sqrt(values[count]);
    }
    block = columns.multiply(context, copy_leading_columns(vectors, static_cast<size_t>(count)));
  }
  return block;
}

// An orthonormal basis V, the products A V, and the projection V' A V, in their leading columns.
struct KrylovSpace {
  Matrix basis;
  Matrix products;
  Matrix projection;
  size_t size = 0;

  void append(const Context& context, const Matrix& block, const Matrix& product) {
    std::copy_n(block.data(), block.size(), get_column_data(basis, size));
    std::copy_n(product.data(), product.size(), get_column_data(products, size));
    const size_t first = size;
    size += get_column_count(block);
    const Matrix entries = ColumnBlock(basis, size).multiply_transposed(context, product);
    Matrix extended = make_zero_matrix(size, size);
    for (size_t j = 0; j < size; ++j) {
      std::copy_n(j < first ? get_column_data(projection, j) : get_column_data(entries, j - first),
                  j + 1, get_column_data(extended, j));
    }
    symmetrize(extended);
    projection = std::move(extended);
  }

  // V * rotation and A V * rotation.
  std::pair<Matrix, Matrix> rotate(const Context& context, const Matrix& rotation) const {
    return {ColumnBlock(basis, size).multiply(context, rotation),
            ColumnBlock(products, size).multiply(context, rotation)};
  }
};

// Turns `products` into residuals, and moves those that have not converged to its front.
// Returns them, or no columns if the first `count` have converged.
Matrix select_residuals(const Kernels& kernels, const Vector& values, const Matrix& vectors,
                        Matrix products, size_t count) {
  const size_t size = get_row_count(vectors);
  size_t active_count = 0;
  for (size_t j = 0; j < get_column_count(vectors) && (j < count || active_count > 0); ++j) {
    double* residual = get_column_data(products, j);
    const double value = values.data()[j];
    kernels.doubles.add_scaled(residual, -value, get_column_data(vectors, j), size);
    const double limit = kRitzTolerance * std::abs(value) + kRitzRoundingError * values[0];
    if (std::sqrt(kernels.doubles.dot(residual, residual, size)) > limit) {
      swap_columns(products, active_count++, j);
    }
  }
  return copy_leading_columns(products, active_count);
}

}  // namespace

size_t get_max_leading_count(size_t size) {
  const size_t block_size = size / (kMinKrylovBlockCount + 1);
  return std::min(kMaxLeadingCount, block_size - block_size % kKrylovBlockMultiple);
}

Spectrum compute_leading_eigenpairs(const Context& context, const MatrixProduct& multiply,
                                    size_t size, size_t count) {
  const size_t block_size = round_up(count, kKrylovBlockMultiple);
  const size_t capacity =
      std::min(size, std::clamp(kPreferredKrylovSize, kMinKrylovBlockCount * block_size,
                                kMaxKrylovBlockCount * block_size));
  KrylovSpace space = {make_zero_matrix(size, capacity), make_zero_matrix(size, capacity), {}};
  Matrix block = make_zero_matrix(size, block_size);
  for (size_t i = 0; i < size * block_size; ++i) block.data()[i] = hash_to_uniform(i) - 0.5;
  for (size_t step = 0; step < kMaxKrylovStepCount; ++step) {
    block = orthonormalize_block(context, ColumnBlock(space.basis, space.size), std::move(block));
    if (block.cols() == 0) break;
    space.append(context, block, multiply(block));
    const Spectrum ritz = compute_eigenpairs(context.kernels, space.projection);
    const bool is_full = space.size + block_size > capacity;
    // A restart keeps half of the basis, so that the next steps still see the nearby eigenvalues.
    const size_t kept_count = is_full ? std::max(block_size, capacity / 2) : block_size;
    const auto [vectors, products] =
        space.rotate(context, copy_leading_columns(ritz.vectors, kept_count));
    block =
        select_residuals(context.kernels, ritz.values, copy_leading_columns(vectors, block_size),
                         copy_leading_columns(products, block_size), count);
    if (block.cols() == 0) {
      return {ritz.values.head(static_cast<Index>(count)), copy_leading_columns(vectors, count)};
    }
    if (is_full) {
      space.size = 0;
      space.append(context, vectors, products);
    }
  }
  throw DecompositionError("The leading " + std::to_string(count) +
                           " eigenvectors of a matrix of " + std::to_string(size) +
                           " rows did not converge.");
}

}  // namespace radical
