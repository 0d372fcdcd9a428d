#pragma once

#include "data/tiles.h"

namespace radical {

// The k x k matrix that maps the components x * unmixing to uncorrelated ones with the most
// distinct spectra and variance profiles. Those do not depend on the rotation of `unmixing`,
// whereas the likelihood has a saddle point wherever two components are equal mixtures of two
// sources.
Matrix compute_structured_start(const Context& context, const DataView& x, const Matrix& unmixing);

}  // namespace radical
