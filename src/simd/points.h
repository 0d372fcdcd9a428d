// Noisy copies of points in a plane, and their projections.
#pragma once

#include "simd/lane_sums.h"
#include "simd/pair_kernels.h"

namespace radical {
namespace {

// Elements `Offset`, `Offset` + 2, ... of the concatenation of a and b.
template <size_t Offset>
RADICAL_INLINE Doubles deinterleave(Doubles a, Doubles b) {
  return shuffle_lanes<select_alternate<Offset>, double>(a, b, make_lane_list<kLanes<double>>());
}

RADICAL_INLINE void store_as_floats(float* out, size_t count, Doubles values) {
  store_partial_vector(out, count, __builtin_convertvector(values, HalfFloats));
}

// Returns the noisy coordinates of `count` points from index `i`, at most a vector of them.
RADICAL_INLINE Doubles add_coordinate_noise(const NoisyRun& run, const NoisyCoordinate& coordinate,
                                            size_t i, size_t count, Doubles noise) {
  const Doubles row = load_partial_vector<Doubles>(coordinate.rows + i, count) - coordinate.center;
  const Doubles value = row + run.noise_sd * noise;
  // Masking the mantissa makes the conversion of `high` exact.
  constexpr std::uint64_t kFloatBits = ~std::uint64_t{0} << (52 - kFloatMantissaBits);
  const auto high = bit_cast<Doubles>(bit_cast<LongWords>(value) & kFloatBits);
  store_as_floats(coordinate.points.high + i, count, high);
  store_as_floats(coordinate.points.low + i, count, value - high);
  store_as_floats(coordinate.binned_points + i, count, row + run.binned_noise_sd * noise);
  return value;
}

// Returns the squared norms.
RADICAL_INLINE Doubles add_point_noise(const NoisyRun& run, size_t i, size_t count,
                                       const double* noise) {
  const auto first = load<Doubles>(noise);
  const auto second = load<Doubles>(noise + kLanes<double>);
  const Doubles x = add_coordinate_noise(run, run.x, i, count, deinterleave<0>(first, second));
  const Doubles y = add_coordinate_noise(run, run.y, i, count, deinterleave<1>(first, second));
  return mask_trailing_lanes<double>(count, x * x + y * y);
}

inline double add_noise(const NoisyRun& shared_run) {
  constexpr size_t kWidth = kLanes<double>;
  const NoisyRun run = shared_run;
  double padded_noise[2 * kWidth] = {};
  Doubles maximum{};
  size_t i = 0;
  for (; i + kWidth <= run.n; i += kWidth) {
    const double* noise = run.noise != nullptr ? run.noise + 2 * i : padded_noise;
    maximum = max(add_point_noise(run, i, kWidth, noise), maximum);
  }
  if (i < run.n) {
    for (size_t j = 2 * i; run.noise != nullptr && j < 2 * run.n; ++j) {
      padded_noise[j - 2 * i] = run.noise[j];
    }
    maximum = max(add_point_noise(run, i, run.n - i, padded_noise), maximum);
  }
  return reduce_range<double>(maximum, maximum).maximum;
}

RADICAL_INLINE Doubles load_split_values(const float* high, const float* low, size_t count) {
  return __builtin_convertvector(load_partial_vector<HalfFloats>(high, count), Doubles) +
         __builtin_convertvector(load_partial_vector<HalfFloats>(low, count), Doubles);
}

inline void project_points(Plane<float> high, Plane<float> low, double a, double b, double* out) {
  for (size_t i = 0; i < high.n; i += kLanes<double>) {
    const size_t count = high.n - i;
    store_partial_vector(out + i, count,
                         a * load_split_values(high.x + i, low.x + i, count) +
                             b * load_split_values(high.y + i, low.y + i, count));
  }
}

inline void find_cells(Plane<float> points, float inverse_width, size_t size, std::int32_t* cells) {
  const auto half = static_cast<float>(size) / 2;
  const auto limit = splat<Floats>(2 * half);
  const auto row_length = static_cast<std::int32_t>(size);
  for (size_t i = 0; i < points.n; i += kLanes<float>) {
    const size_t count = points.n - i;
    const Floats u = load_partial_vector<Floats>(points.x + i, count) * inverse_width + half;
    const Floats v = load_partial_vector<Floats>(points.y + i, count) * inverse_width + half;
    // A point outside the square becomes (0, size).
    const Floats extent = min(u, v) >= 0.0F ? max(u, v) : limit;
    const Floats column = extent < limit ? u : Floats{};
    const Floats row = extent < limit ? v : limit;
    store_partial_vector(
        cells + i, count,
        __builtin_convertvector(column, Ints) + __builtin_convertvector(row, Ints) * row_length);
  }
}

inline void project_grid(Panel<const float> grid, double origin, double slope, float* out) {
  const size_t size = grid.columns;
  for (size_t j = 0; j < size; ++j) {
    const double position = origin + slope * static_cast<double>(j) + 0.5;
    const auto shift = static_cast<std::ptrdiff_t>(position);
    const auto fraction = static_cast<float>(position - static_cast<double>(shift));
    const float lower_weight = 0.5F * (1 - fraction) * (1 - fraction);
    const float upper_weight = 0.5F * fraction * fraction;
    const float middle_weight = 1 - lower_weight - upper_weight;
    // Stores at the same offsets for every row let the next row's loads be forwarded.
    constexpr auto kWidth = static_cast<std::ptrdiff_t>(kLanes<float>);
    const std::ptrdiff_t last = shift + static_cast<std::ptrdiff_t>(size);
    for (std::ptrdiff_t i = (shift - 1) / kWidth * kWidth; i <= last; i += kWidth) {
      const float* row = grid.data + j * grid.stride + (i - shift);
      store(out + i, load<Floats>(out + i) +
                         (lower_weight * load<Floats>(row + 1) + middle_weight * load<Floats>(row) +
                          upper_weight * load<Floats>(row - 1)));
    }
  }
}

}  // namespace
}  // namespace radical
