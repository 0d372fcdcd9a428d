// Local cosine transforms along the rows. Like any linear map that all columns share, they leave
// the mixing matrix unchanged.
#pragma once

#include <optional>
#include <vector>

#include "data/ordered_components.h"

namespace radical {

// The coefficients of each component form a grid of frequency bins by frames, stored bin by bin. A
// frame is a stretch of time or a block of pixels. Unused frames have zeros, and separate segments,
// image columns and colour planes.
struct Coefficients {
  struct Frequency {
    size_t vertical;
    size_t horizontal;  // 0 in time
  };

  size_t get_bin_count() const { return frequencies.size(); }
  size_t get_frame_count() const { return mask.size(); }  // a multiple of kMaxLanes
  size_t get_plane_size() const { return get_bin_count() * get_frame_count(); }

  size_t component_count = 0;
  std::vector<Frequency> frequencies;  // from low to high
  std::vector<float> mask;             // 1 for each used frame, else 0
  size_t used_frame_count = 0;
  size_t column_stride = 0;  // frames between horizontally adjacent blocks, or 0 in time
  Buffer<float> values;
};

// No neighbourhood of this radius in time reaches another segment.
constexpr size_t kMaxFrameRadius = 4;
// Fewer frames give no estimate of a spectrum.
constexpr size_t kMinFrameCount = 12;
// Digital silence would look like an error-free observation of every source, so a frame is used
// only if more than this fraction of its rows is informative.
constexpr double kMinInformativeFraction = 0.1;

// Frames at pseudorandom offsets keep tones of different frequencies from appearing coherent. The
// sine transform is the MDST, up to the sign of each bin.
enum class Mdct { kCosine, kJitteredCosine, kJitteredSine };

// The MDCT (Princen and Bradley, 1986) of each segment, which is reflected at its ends. `hop_size`
// is a power of 2, at least 4. Returns nothing if the segments are too short for it.
std::optional<Coefficients> compute_mdct(const Context& context,
                                         const OrderedComponents& components, size_t hop_size,
                                         Mdct variant);

// The DCT of each complete square block of pixels, without its mean. Returns nothing if those
// blocks are too few.
std::optional<Coefficients> compute_block_dct(const Context& context,
                                              const OrderedComponents& components,
                                              size_t block_size);

}  // namespace radical
