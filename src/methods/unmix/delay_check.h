// Tests the mixing model. For any instantaneous mixture of independent sources, with or without
// sensor noise, the cross-spectrum of two components is real (Nolte et al., 2004). Delays and
// echoes give it an imaginary part.
#pragma once

#include "data/ordered_components.h"

namespace radical {

// k x k: the amplitude of the part of component j that is a phase-shifted copy of component i,
// relative to that of component j. 0 where that part is not significant.
Matrix estimate_delayed_crosstalk(const Context& context, const OrderedComponents& components);

}  // namespace radical
