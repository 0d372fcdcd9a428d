#pragma once

#include "simd/kernels.h"

namespace radical {

// Covers `range` with 2^bits bins for each doubling of scale + |y - center|, or with fewer if
// that would exceed `max_bin_count`.
LogGrid make_log_grid(Range range, double center, double scale, int bits, size_t max_bin_count);

// The u at the lower edge of `bin`.
double get_bin_edge(const LogGrid& grid, size_t bin);

// The bins of `grid` that overlap `range`.
LogGrid narrow_log_grid(LogGrid grid, Range range);

}  // namespace radical
