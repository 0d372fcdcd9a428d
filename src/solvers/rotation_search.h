#pragma once

#include "data/whitened_data.h"

namespace radical {

// The cross-talk that the search may leave, as a fraction of each component.
constexpr double kSearchCrosstalk = 0.1;

// RADICAL's global search for the rotation of minimum entropy, with a kernel density estimate in
// place of its added noise. It finds the basin of the optimum, and leaves the rest to refinement.
Matrix search_rotation(const Context& context, const WhitenedData& z);

// The same for data with a few extreme events, which bounded contrasts and the density estimate
// cannot place. The kurtosis separates those first.
Matrix search_rotation_with_events(const Context& context, const WhitenedData& z);

// The number of rows on which the search compares angles.
size_t get_search_sample_size(size_t component_count);

// The objective of the search, in nats per row, for each component of Z W. Columns have norm 1.
Vector compute_negentropies(const Context& context, const WhitenedData& z, const Matrix& w);

}  // namespace radical
