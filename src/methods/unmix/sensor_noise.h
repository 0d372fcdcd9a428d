// Cross-talk from noise that was added to the columns. Unmixing makes that noise correlated between
// components, and a fit cancels the correlation by mixing the sources. Each result is k x k: the
// fraction of source i in component j.
#pragma once

#include "methods/unmix/pair_statistics.h"

namespace radical {

// From the rounding error in the components x * `unmixing`. `steps` has the precision of each
// column of x.
Matrix compute_rounding_bias(const Kernels& kernels, Matrix unmixing, const Vector& steps);

// From Gaussian noise of any covariance. It is 0 unless the components differ significantly from an
// estimate that such noise does not bias. `standard_errors` are those of the fit.
Matrix estimate_noise_bias(const PairStatistics& statistics, const Matrix& standard_errors);

// From sources that are weaker than the noise, which estimate_noise_bias() cannot detect. It is 0
// unless a component looks like sensor noise alone. `information` is that of each component.
Matrix estimate_masked_source_bias(const Kernels& kernels, const Matrix& unmixing,
                                   const Vector& information, const PairStatistics& statistics);

}  // namespace radical
