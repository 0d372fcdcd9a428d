// Tests whether the band that a high-pass filter removes contains more than the sources.
#pragma once

#include "models/error_prediction.h"

namespace radical {

// Whether every component z * unmixing is non-Gaussian after the filter. Removing drift leaves all
// sources, whereas removing a slow source leaves only noise in its place.
// `rounding_covariance` is that of the rounding error in z.
bool are_components_non_gaussian(const Context& context, const FilteredSample& filtered,
                                 const Matrix& unmixing, const Matrix& rounding_covariance);

// Whether the components z * unmixing are dependent after the filter, as those of EEG are, and
// those of a fit that drift has displaced from the sources.
bool has_passband_dependence(const Context& context, const FilteredSample& filtered,
                             const Matrix& unmixing, const Matrix& rounding_covariance);

// The fractions of the variance that the filter retains in k uncorrelated directions, descending.
Vector compute_retained_variances(const Kernels& kernels, const FilteredSample& filtered,
                                  const FilteredSample& unfiltered);

// The predictions take whatever a filter removes for part of a source. This recognises drift that
// is added to the sources instead. `loadings` maps z to the columns of the data.
bool has_additive_drift(const Kernels& kernels, const FilteredSample& filtered,
                        const FilteredSample& unfiltered, const Matrix& loadings);

}  // namespace radical
