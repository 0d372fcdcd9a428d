// The leading eigenpairs of a large positive semidefinite matrix, from products with it alone.
#pragma once

#include <functional>

#include "math/decompositions.h"
#include "runtime/context.h"

namespace radical {

// Returns the product of the matrix with its argument.
using MatrixProduct = std::function<Matrix(const Matrix&)>;

// The largest `count` that compute_leading_eigenpairs() accepts for a matrix of `size` rows.
size_t get_max_leading_count(size_t size);

// Block Lanczos iteration with thick restarts, in the form of Davidson (1975): the basis grows by
// the residuals of the Ritz vectors that have not converged. The start is a fixed pseudorandom
// block of at least `count` vectors, so repeated eigenvalues are found with their multiplicity.
Spectrum compute_leading_eigenpairs(const Context& context, const MatrixProduct& multiply,
                                    size_t size, size_t count);

}  // namespace radical
