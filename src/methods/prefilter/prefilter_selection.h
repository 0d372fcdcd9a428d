// Chooses the filter that all columns share before a fit to independent rows.
#pragma once

#include "data/filters.h"
#include "data/whitening.h"

namespace radical {

// A filter makes rows less dependent and often sources less Gaussian, but it can also blur sharp
// densities and amplify sensor noise. This predicts the separation error under each candidate, and
// returns the most conventional one that is nearly the best. Unordered or serially uncorrelated
// rows get no filter. `whitening` is that of x.
RowFilter select_prefilter(const Context& context, const DataView& x, const Whitening& whitening);

}  // namespace radical
