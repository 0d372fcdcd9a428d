// The choice of the principal subspace.
#pragma once

#include <optional>

#include "data/covariance_operator.h"

namespace radical {

// Whether the columns are standardised before a reduction. In the order of the index from R.
// kAuto standardises if the columns differ widely in scale, unless the discarded variance is more
// like isotropic noise without that.
enum class Scaling { kAuto, kNone, kUnitVariance };

struct ReductionOptions {
  size_t component_count;    // or 0 for the fewest components that reach...
  double variance_fraction;  // ...this fraction of the variance, after any scaling
  Scaling scaling;
};

// `loadings` (r x p) maps the principal components of the correlation matrix, at unit variance, to
// the data. Returns the rotation of them, with r rows, to the leading principal components.
Matrix find_principal_rotation(const Kernels& kernels, const Matrix& loadings,
                               const ReductionOptions& options);

// The components (x - mean) * weights have unit variance, and `loadings` is their covariance with
// x.
struct PrincipalSubspace {
  Matrix weights;    // p x k; zero for a component whose variance is not positive
  Matrix loadings;   // k x p
  Vector variances;  // of the components before they were whitened, up to a common factor
};

// The leading principal components, without computing the others. Returns nothing if that takes
// more than `max_count` components, which must not exceed get_max_leading_count().
std::optional<PrincipalSubspace> find_principal_subspace(const Context& context,
                                                         const CovarianceOperator& covariance,
                                                         const ReductionOptions& options,
                                                         size_t max_count);

}  // namespace radical
