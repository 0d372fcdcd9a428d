// Threaded products of a matrix that is large in both dimensions with one of few columns. Each
// entry is summed by one task in a fixed order, so no result depends on the thread count.
#pragma once

#include "data/tiles.h"

namespace radical {

// (x - center) * b.
Matrix multiply_centered(const Context& context, const DataView& x, const Vector& center,
                         const Matrix& b);

// (x - center)' * b.
Matrix multiply_centered_transposed(const Context& context, const DataView& x, const Vector& center,
                                    const Matrix& b);

}  // namespace radical
