// Pseudorandom choices of rows that depend on the values of the rows, and not on their order.
#pragma once

#include <cstdint>
#include <vector>

#include "data/data_view.h"
#include "runtime/context.h"

namespace radical {

using RowKeys = std::vector<std::uint64_t>;

// A uniform 64-bit key for each row. Rows that often repeat get a different key for each copy.
RowKeys compute_row_keys(const Context& context, const DataView& x);

// The `size` rows with the smallest keys, or all rows if there are fewer, in the order of the keys.
// Any prefix of the result is also a random sample.
RowIndices draw_row_sample(const RowKeys& keys, size_t size);

}  // namespace radical
