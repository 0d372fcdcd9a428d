// The covariance matrix of data with many columns, represented by its products.
#pragma once

#include <vector>

#include "data/leading_eigenpairs.h"
#include "data/tiles.h"

namespace radical {

// It refers to the context and the data, which must outlive it.
struct CovarianceOperator {
  size_t row_count;
  Vector mean;
  Vector sd;  // 0 for a constant column
  MatrixProduct multiply;
};

CovarianceOperator make_dense_covariance(const Context& context, const DataView& x,
                                         const Vector& mean, const std::vector<bool>& is_varying);

// A matrix in compressed sparse column form. Column j has the entries [starts[j], starts[j + 1]).
struct SparseColumns {
  size_t row_count;
  size_t column_count;
  const int* starts;
  const int* rows;
  const double* values;
};

// `transposed` is the transpose of `x`. The centring is implicit, so neither becomes dense.
CovarianceOperator make_sparse_covariance(const Context& context, const SparseColumns& x,
                                          const SparseColumns& transposed);

}  // namespace radical
