#include "models/neighborhoods.h"

#include <algorithm>
#include <array>

namespace radical {
namespace {

constexpr size_t kMaxBandCount = 16;

struct NeighborhoodShape {
  bool is_in_bands;  // the unit of `radius`: bands or bins
  size_t radius;
  size_t frame_radius;
};
using NeighborhoodShapes = std::array<NeighborhoodShape, kNeighborhoodCount>;

// Adjacent coefficients, a steady tone, a patch, an onset in all bands, and the overall level.
constexpr NeighborhoodShapes kTemporalShapes = {{{false, 1, 1},
                                                 {false, 1, kMaxFrameRadius},
                                                 {false, 3, 2},
                                                 {true, kMaxBandCount, 0},
                                                 {true, kMaxBandCount, kMaxFrameRadius}}};
// Adjacent frequencies, a texture, a patch, and the contrast of the block and of its surroundings.
constexpr NeighborhoodShapes kSpatialShapes = {
    {{false, 1, 0}, {false, 0, 1}, {false, 1, 1}, {true, 3, 0}, {true, kMaxBandCount, 0}}};

size_t get_distance(size_t a, size_t b) { return std::max(a, b) - std::min(a, b); }

std::vector<std::ptrdiff_t> list_frame_offsets(size_t column_stride, size_t radius) {
  const auto vertical_radius = static_cast<std::ptrdiff_t>(radius);
  const std::ptrdiff_t horizontal_radius = column_stride == 0 ? 0 : vertical_radius;
  std::vector<std::ptrdiff_t> offsets;
  for (std::ptrdiff_t right = -horizontal_radius; right <= horizontal_radius; ++right) {
    for (std::ptrdiff_t down = -vertical_radius; down <= vertical_radius; ++down) {
      offsets.push_back(right * static_cast<std::ptrdiff_t>(column_stride) + down);
    }
  }
  return offsets;
}

Neighborhood make_neighborhood(const Kernels& kernels, const Coefficients& data,
                               const std::vector<RowRange>& bands, const NeighborhoodShape& shape) {
  const auto [is_in_bands, radius, frame_radius] = shape;
  const size_t margin = get_frame_margin(data);
  const size_t bin_count = data.get_bin_count();
  const size_t frame_count = data.get_frame_count();
  Neighborhood out;
  const auto add_row = [&](size_t row, size_t covered_bin_count) {
    out.row_offsets.push_back(static_cast<std::ptrdiff_t>(row * frame_count));
    out.bin_counts.back() += static_cast<float>(covered_bin_count);
  };
  const size_t reach = data.column_stride == 0 ? radius : bin_count;
  for (size_t bin = 0, band = 0; bin < bin_count; ++bin) {
    if (bin == bands[band].end) ++band;
    out.first_row_offset.push_back(out.row_offsets.size());
    out.bin_counts.push_back(0);
    if (is_in_bands && radius >= bands.size()) {
      add_row(bin_count + bands.size(), bin_count);
    } else if (is_in_bands) {
      for (size_t i = band - std::min(band, radius); i < bands.size() && i <= band + radius; ++i) {
        add_row(bin_count + i, bands[i].end - bands[i].begin);
      }
    } else {
      const auto [vertical, horizontal] = data.frequencies[bin];
      for (size_t i = bin - std::min(bin, reach); i < bin_count && i <= bin + reach; ++i) {
        if (get_distance(data.frequencies[i].vertical, vertical) <= radius &&
            get_distance(data.frequencies[i].horizontal, horizontal) <= radius) {
          add_row(i, 1);
        }
      }
    }
  }
  out.first_row_offset.push_back(out.row_offsets.size());

  out.frame_offsets = list_frame_offsets(data.column_stride, frame_radius);
  std::vector<float> padded_mask(frame_count + 2 * margin);
  std::copy(data.mask.begin(), data.mask.end(), padded_mask.data() + margin);
  out.frame_counts.resize(frame_count);
  kernels.variances.sum_shifted(padded_mask.data() + margin, out.frame_offsets.data(),
                                out.frame_offsets.size(), frame_count, out.frame_counts.data());
  return out;
}

}  // namespace

std::vector<RowRange> divide_into_bands(size_t bin_count) {
  const size_t count = std::min(kMaxBandCount, bin_count);
  std::vector<RowRange> bands;
  for (size_t band = 1, begin = 0; band <= count; ++band) {
    const size_t end = band + (bin_count - count) * band * band / (count * count);
    bands.push_back({begin, end});
    begin = end;
  }
  return bands;
}

std::vector<Neighborhood> make_neighborhoods(const Kernels& kernels, const Coefficients& data,
                                             const std::vector<RowRange>& bands) {
  std::vector<Neighborhood> neighborhoods;
  for (const NeighborhoodShape& shape :
       data.column_stride == 0 ? kTemporalShapes : kSpatialShapes) {
    neighborhoods.push_back(make_neighborhood(kernels, data, bands, shape));
  }
  return neighborhoods;
}

}  // namespace radical
