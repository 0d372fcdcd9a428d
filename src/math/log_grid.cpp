#include "math/log_grid.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace radical {
namespace {

// The number of complete bins between the centre and |u|.
std::int32_t count_bins_from_center(float u, int shift) {
  const float shifted = 1 + std::abs(u);
  std::int32_t bits = 0;
  std::memcpy(&bits, &shifted, sizeof bits);
  return (bits - kBitsOfOne) >> shift;
}

void set_bin_range(LogGrid& grid) {
  grid.first_bin = -1 - count_bins_from_center(grid.minimum, grid.shift);
  grid.bin_count =
      static_cast<size_t>(count_bins_from_center(grid.maximum, grid.shift) - grid.first_bin) + 1;
}

}  // namespace

LogGrid make_log_grid(Range range, double center, double scale, int bits, size_t max_bin_count) {
  constexpr double kMaxMagnitude = 1e30;  // keeps u finite in single precision
  LogGrid grid{};
  grid.center = center;
  grid.inverse_scale = 1 / scale;
  grid.minimum =
      static_cast<float>(std::clamp((range.minimum - center) / scale, -kMaxMagnitude, -0.0));
  grid.maximum =
      static_cast<float>(std::clamp((range.maximum - center) / scale, 0.0, kMaxMagnitude));
  for (grid.shift = kFloatMantissaBits - std::clamp(bits, 0, kFloatMantissaBits);; ++grid.shift) {
    set_bin_range(grid);
    if (grid.bin_count <= max_bin_count || grid.shift == kFloatMantissaBits) return grid;
  }
}

LogGrid narrow_log_grid(LogGrid grid, Range range) {
  const auto convert_to_units = [&](double y) {
    return static_cast<float>((y - grid.center) * grid.inverse_scale);
  };
  grid.minimum = std::clamp(convert_to_units(range.minimum), grid.minimum, -0.0F);
  grid.maximum = std::clamp(convert_to_units(range.maximum), 0.0F, grid.maximum);
  set_bin_range(grid);
  return grid;
}

double get_bin_edge(const LogGrid& grid, size_t bin) {
  const std::int32_t offset = grid.first_bin + static_cast<std::int32_t>(bin);
  const std::int32_t bits = (std::abs(offset) << grid.shift) + kBitsOfOne;
  float shifted = 0;
  std::memcpy(&shifted, &bits, sizeof shifted);
  return offset < 0 ? 1.0 - shifted : shifted - 1.0;
}

}  // namespace radical
