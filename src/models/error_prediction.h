// Predicts how well a fit to filtered rows would separate, from approximate sources.
#pragma once

#include "data/filters.h"
#include "data/tiles.h"

namespace radical {

// The k x k covariance of white noise in the data z, estimated from `row_count` rows.
struct NoiseFloor {
  Matrix covariance;
  size_t row_count;
};

// The covariance at high frequencies in the blocks of rows where z is weakest there, after the
// minimum statistics of Martin (2001).
NoiseFloor estimate_noise_floor(const Context& context, const DataView& z);

struct ErrorFactors {
  NoiseFloor noise;
  Matrix rounding_covariance;  // k x k
};

// The data z after a filter.
struct FilteredSample {
  RowFilter filter;
  DataView rows;
  AffineTransform whitening;  // of `rows`
};

// The W, with columns of norm 1, that gives the components of `unmixing` from the whitened sample.
Matrix convert_to_sample_weights(const Kernels& kernels, const FilteredSample& sample,
                                 const Matrix& unmixing);

// The mean cross-talk over pairs of sources, from sampling error and from the bias that noise
// causes. z * unmixing must approximate the sources, with unit variance before the filter.
double predict_separation_error(const Context& context, const FilteredSample& sample,
                                const Matrix& unmixing, const ErrorFactors& factors);

}  // namespace radical
