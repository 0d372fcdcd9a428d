#pragma once

#include "data/tiles.h"

namespace radical {

// Without noise, ties give m-spacings near zero, which dominate the sum. If ties are frequent, this
// adds deterministic noise to `whitened`, the product of the centered `x` and `weights`.
void break_ties(const Context& context, const DataView& x, const Matrix& weights, size_t m,
                Matrix& whitened);

}  // namespace radical
