#pragma once

#include <optional>

#include "data/reduction.h"
#include "data/tiles.h"

namespace radical {

struct WhiteningOptions {
  size_t component_count;  // no more than the rank are returned
  // Otherwise any whitening will do at full rank, and one that ignores the units is chosen.
  bool is_principal;
  Scaling scaling;
  // Whether the rank follows the precision of the data, or else a fixed condition number.
  bool uses_precision;
  double variance_fraction = 0;  // decides the count if component_count is 0
};

// A complete decomposition takes time cubic in the smaller dimension of the data.
constexpr size_t kMaxCompleteDecompositionSize = 2048;

// z = (x - center) * weights has identity covariance, and z * loadings is the least-squares
// approximation of x - center.
struct Whitening {
  AffineTransform transform;  // weights is p x k
  Matrix loadings;            // k x p
  size_t rank;                // at most k if only the leading components were computed
  Vector precision;           // see estimate_precision()
  WhiteningOptions options;
};

// `columns` summarizes x. Throws ValueRangeError if the covariance would overflow or underflow.
Whitening compute_whitening(const Context& context, const DataView& x,
                            const ColumnSummaries& columns, const WhiteningOptions& options);

// Computes only the leading components. Returns nothing if that takes more than `max_count`.
std::optional<Whitening> compute_truncated_whitening(const Context& context,
                                                     const CovarianceOperator& covariance,
                                                     const Vector& precision,
                                                     const WhiteningOptions& options,
                                                     size_t max_count);

// The transform nearest to `weights` that whitens x within their span, or nothing if x lacks a
// dimension there. `weights` must whiten a superset of the rows, or the rows before a filter.
std::optional<AffineTransform> whiten_subspace(const Context& context, const DataView& x,
                                               const Matrix& weights);

}  // namespace radical
