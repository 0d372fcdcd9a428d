// Joint diagonalization by Jacobi rotations (Cardoso and Souloumiac, 1996).
#pragma once

#include "math/matrix.h"
#include "math/symmetric_matrix_set.h"
#include "solvers/convergence_monitor.h"

namespace radical {

// Returns a rotation V that minimises the sum of the squared off-diagonal entries of all V' A V,
// starting from the identity. A step of `monitor` is a sweep over all pairs, and its size is the
// largest angle.
Matrix diagonalize_jointly(const Context& context, SymmetricMatrixSet matrices,
                           ConvergenceMonitor& monitor);

}  // namespace radical
