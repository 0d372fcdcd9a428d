// The sets of transform coefficients whose magnitudes predict the variance of the one at their
// centre.
#pragma once

#include <cstddef>
#include <vector>

#include "data/coefficients.h"

namespace radical {

constexpr size_t kNeighborhoodCount = 5;

// Refers to a matrix of magnitudes with a column for each frame. Its rows are the bins, then the
// sum over each band, then the sum over all bands.
struct Neighborhood {
  // For each bin, the offsets of the rows of magnitudes to add, and how many bins those cover.
  std::vector<std::ptrdiff_t> row_offsets;
  std::vector<size_t> first_row_offset;
  std::vector<float> bin_counts;
  std::vector<std::ptrdiff_t> frame_offsets;
  std::vector<float> frame_counts;  // for each frame, the used frames at those offsets
};

// Ranges of bins, narrower at low frequencies, where recordings have most of their power.
std::vector<RowRange> divide_into_bands(size_t bin_count);

// The first has the adjacent bins.
std::vector<Neighborhood> make_neighborhoods(const Kernels& kernels, const Coefficients& data,
                                             const std::vector<RowRange>& bands);

// At least the largest frame offset: the zeros that a row needs on each side.
inline size_t get_frame_margin(const Coefficients& data) {
  return round_up(data.column_stride + kMaxFrameRadius, kMaxLanes);
}

}  // namespace radical
