// A column with repeated values looks like a perfect source to an estimated density. This replaces
// such values by pseudorandom ones from the intervals that they stand for.
#pragma once

#include "data/whitening.h"

namespace radical {

// Dithers coarsely rounded columns by half a step, and extends clipped columns beyond their limits.
// `columns` summarizes x. Returns x itself if no column needs either. The result does not depend on
// the order of the rows.
DataView dequantize_columns(const Context& context, const DataView& x,
                            const ColumnSummaries& columns, const Whitening& whitening);

}  // namespace radical
