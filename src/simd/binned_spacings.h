// Approximate sums of log m-spacings, from histograms.
#pragma once

#include "simd/pair_kernels.h"
#include "simd/vector.h"

namespace radical {
namespace {

// A vector of at most 8 floats.
#if RADICAL_VECTOR_BYTES > 32
using NarrowFloats = HalfFloats;
#else
using NarrowFloats = Floats;
#endif

RADICAL_INLINE bool is_unlikely(bool condition) {
  return __builtin_expect(static_cast<std::int64_t>(condition), 0) != 0;
}

// The lower edge of a bin of a LogGrid, in units of u.
RADICAL_INLINE float compute_bin_edge(std::int32_t bin, int shift) {
  const float magnitude = bit_cast<float>((max(bin, -bin) << shift) + kBitsOfOne) - 1.0F;
  return bin < 0 ? -magnitude : magnitude;
}

// The sum of log(values[i + m] - values[i]) over i < count. Multiplies mantissas and adds
// exponents.
RADICAL_INLINE double sum_float_log_spacings(const float* values, size_t count, size_t m) {
  constexpr std::int32_t kMantissaMask = (1 << kFloatMantissaBits) - 1;
  // Mantissas are under 2, so a product of 64 cannot overflow.
  constexpr size_t kRunLength = 64 * kLanes<float>;
  const auto one = splat<Floats>(1.0F);
  double sum = 0;
  for (size_t first = 0; first < count; first += kRunLength) {
    Floats product = one;
    Ints exponent{};
    const size_t last = min(first + kRunLength, count);
    for (size_t i = first; i < last; i += kLanes<float>) {
      Floats spacing = load<Floats>(values + i + m) - load<Floats>(values + i);
      if (is_unlikely(i + kLanes < float >> last)) {
        spacing = get_lane_indices<float>() < static_cast<float>(last - i) ? spacing : one;
      }
      const auto bits = bit_cast<Ints>(spacing);
      exponent += (bits - kBitsOfOne) >> kFloatMantissaBits;
      product *= bit_cast<Floats>((bits & kMantissaMask) | kBitsOfOne);
    }
    sum += sum_lanes<float>(compute_log(product)) + kLog2 * sum_lanes<std::int32_t>(exponent);
  }
  return sum;
}

// The sums of BinnedSums, by lane.
struct CountStatistics {
  Floats bias;
  Floats cube;
  Floats difference_square;
  Floats jump;
};

// Consecutive bins of equal width, at most kExpandedBinCount.
struct BinBlock {
  const std::uint32_t* counts;
  size_t bin_count;
  float edge;
  float width;
};

// Stores the lower edge of each bin and the distance between its expected order statistics.
// Returns whether every count is at most m.
RADICAL_INLINE bool measure_bins(BinBlock block, size_t m, float* edges, float* steps,
                                 CountStatistics& sums) {
  // The variance of a difference of Poisson counts is their sum, so this is 4 sd.
  constexpr float kJumpThreshold = 16;
  Floats edge = block.edge + block.width * get_lane_indices<float>();
  Floats maximum{};
  for (size_t i = 0; i < block.bin_count; i += kLanes<float>) {
    Floats size = __builtin_convertvector(load<Ints>(block.counts + i), Floats);
    Floats next_size = __builtin_convertvector(load<Ints>(block.counts + i + 1), Floats);
    if (is_unlikely(i + kLanes<float> >= block.bin_count)) {
      // The bin after the block may have another width.
      const auto last_lane = static_cast<float>(block.bin_count - i - 1);
      size = mask_trailing_lanes<float>(block.bin_count - i, size);
      next_size = get_lane_indices<float>() < last_lane ? next_size : size;
    }
    store(edges + i, edge);
    store(steps + i, block.width / (size + 1.0F));
    edge += block.width * float{kLanes<float>};

    const Floats square = (size - next_size) * (size - next_size);
    const Floats bias = max(size * (size - 2.0F), Floats{});
    sums.bias += bias;
    sums.cube += bias * (size - 1.0F);
    sums.difference_square += square;
    sums.jump += max(square - kJumpThreshold * (size + next_size), Floats{});
    maximum = max(maximum, size);
  }
  return sum_lanes<std::int32_t>(maximum > static_cast<float>(m)) == 0;
}

// Writes the values of each bin at `out`, and returns their end. Always stores `Width` values for
// a bin, which the next bin partly overwrites, so that few bins need a branch.
template <size_t Width, typename Part>
RADICAL_INLINE float* expand_bins(const std::uint32_t* counts, const float* edges,
                                  const float* steps, size_t bin_count, float* out) {
  constexpr size_t kStep = sizeof(Part) / sizeof(float);
  const Floats all_ranks = get_lane_indices<float>() + 1.0F;
  const auto ranks = load<Part>(&all_ranks);
  for (size_t bin = 0; bin < bin_count; ++bin) {
    const size_t count = counts[bin];
    const float step = steps[bin];
    const float edge = edges[bin];
    RADICAL_UNROLL
    for (size_t i = 0; i < Width; i += kStep) {
      store(out + i, (ranks + static_cast<float>(i)) * step + edge);
    }
    if (is_unlikely(count > Width)) {
      Part rank = ranks + float{Width};
      for (size_t i = Width; i < count; i += kStep, rank += float{kStep}) {
        store(out + i, rank * step + edge);
      }
    }
    out += count;
  }
  return out;
}

inline BinnedSums sum_binned_spacings(const BinnedValues& bins, size_t m, float* workspace) {
  // Under this mean count, few bins have over 8 values.
  constexpr size_t kMaxNarrowMean = 4;
  // The width changes only at multiples of this.
  const size_t period = min(kExpandedBinCount, size_t{1} << (kFloatMantissaBits - bins.shift));
  CountStatistics sums{};
  float edges[kExpandedBinCount];
  float steps[kExpandedBinCount];
  double log_spacing = 0;
  float* end = workspace;
  bool is_narrow = true;
  for (size_t first = 0, count = 0; first < bins.bin_count; first += count) {
    const std::int32_t bin = bins.first_bin + static_cast<std::int32_t>(first);
    count = min(period - (static_cast<size_t>(bin) & (period - 1)), bins.bin_count - first);
    const float edge = compute_bin_edge(bin, bins.shift);
    const BinBlock block = {bins.counts + first, count, edge,
                            compute_bin_edge(bin + 1, bins.shift) - edge};
    if (!measure_bins(block, m, edges, steps, sums)) return {};
    const float* start = end;
    end = is_narrow ? expand_bins<8, NarrowFloats>(block.counts, edges, steps, count, end)
                    : expand_bins<16, Floats>(block.counts, edges, steps, count, end);
    is_narrow = static_cast<size_t>(end - start) < kMaxNarrowMean * count;

    const auto size = static_cast<size_t>(end - workspace);
    const bool is_last = first + count == bins.bin_count;
    if (size <= m || (size < m + kMinPendingSpacingCount && !is_last)) continue;
    store(end, Floats{});
    log_spacing += sum_float_log_spacings(workspace, size - m, m);
    __builtin_memmove(workspace, end - m, m * sizeof(float));
    end = workspace + m;
  }
  return {log_spacing,
          sum_lanes<float>(sums.bias),
          sum_lanes<float>(sums.cube),
          sum_lanes<float>(sums.difference_square),
          sum_lanes<float>(sums.jump),
          true};
}

inline double sum_weighted_logs(const float* values, const float* weights, size_t n) {
  double sum = 0;
  for (size_t i = 0; i < n; i += kLanes<float>) {
    sum += sum_lanes<float>(load<Floats>(weights + i) * compute_log(load<Floats>(values + i)));
  }
  return sum;
}

}  // namespace
}  // namespace radical
