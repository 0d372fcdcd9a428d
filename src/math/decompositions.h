// Dense decompositions on the package's kernels. They call no BLAS, whose threads would compete
// with the thread pool.
#pragma once

#include "math/matrix.h"

namespace radical {

// Throws SingularMatrixError, with `name` in its message, if `a` is singular.
Matrix invert_matrix(const Kernels& kernels, Matrix a, const char* name);

// Values in descending order, with the matching vector in each column.
struct Spectrum {
  Vector values;
  Matrix vectors;
};

// Restores the descending order.
Spectrum sort_spectrum(Spectrum spectrum);

// Of the symmetric matrix `a`. Throws DecompositionError if an entry is not finite.
Spectrum compute_eigenpairs(const Kernels& kernels, Matrix a);

// The min(m, n) singular values and left singular vectors of the m x n matrix `a`. For m <= n the
// accuracy of each value does not depend on the scales of the columns. For m > n it does not depend
// on those of the rows, and the vector of a zero value is zero.
Spectrum compute_left_singular_pairs(const Kernels& kernels, const Matrix& a);

}  // namespace radical
