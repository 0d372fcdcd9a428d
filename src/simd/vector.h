// Vectors of RADICAL_VECTOR_BYTES, in the compiler's own types, and their arithmetic.
#pragma once

#include "simd/kernels.h"

#define RADICAL_INLINE inline __attribute__((always_inline))

namespace radical {
namespace {

using Floats = float __attribute__((vector_size(RADICAL_VECTOR_BYTES)));
using Doubles = double __attribute__((vector_size(RADICAL_VECTOR_BYTES)));
using Ints = std::int32_t __attribute__((vector_size(RADICAL_VECTOR_BYTES)));
using Words = std::uint32_t __attribute__((vector_size(RADICAL_VECTOR_BYTES)));
using LongWords = std::uint64_t __attribute__((vector_size(RADICAL_VECTOR_BYTES)));
using HalfFloats = float __attribute__((vector_size(RADICAL_VECTOR_BYTES / 2)));
using HalfInts = std::int32_t __attribute__((vector_size(RADICAL_VECTOR_BYTES / 2)));

template <typename T>
struct Traits;

template <>
struct Traits<float> {
  using Vector = Floats;
  using Bits = Words;
  using FloatLanes = Floats;       // a float for each lane
  using IntLanes = Ints;           // an integer for each lane
  using DoubleLanes = HalfFloats;  // as many lanes as Doubles
  static constexpr int kMantissaBits = 23;
  static constexpr int kExpTerms = 6;
};

template <>
struct Traits<double> {
  using Vector = Doubles;
  using Bits = LongWords;
  using FloatLanes = HalfFloats;
  using IntLanes = HalfInts;
  using DoubleLanes = Doubles;
  static constexpr int kMantissaBits = 52;
  static constexpr int kExpTerms = 12;
};

template <typename T>
using Vec = typename Traits<T>::Vector;

template <typename T>
constexpr size_t kLanes = RADICAL_VECTOR_BYTES / sizeof(T);

inline constexpr double kLog2 = 0.693147180559945309417;
inline constexpr double kInfinity = __builtin_inf();
inline constexpr std::int32_t kMagnitudeBits = 0x7fffffff;

template <typename V>
RADICAL_INLINE V load(const void* from) {
  V value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <typename V>
RADICAL_INLINE void store(void* to, V value) {
  __builtin_memcpy(to, &value, sizeof value);
}

template <typename To, typename From>
RADICAL_INLINE To bit_cast(From value) {
  static_assert(sizeof(To) == sizeof(From));
  return load<To>(&value);
}

template <typename V, typename T>
RADICAL_INLINE V splat(T value) {
  return value - V{};
}

// Loads at most `count` values, and repeats the first in the remaining lanes.
template <typename V, typename T>
RADICAL_INLINE V load_partial_vector(const T* from, size_t count) {
  if (count * sizeof(T) >= sizeof(V)) return load<V>(from);
  T lanes[sizeof(V) / sizeof(T)];
  for (size_t lane = 0; lane < sizeof(V) / sizeof(T); ++lane) {
    lanes[lane] = from[lane < count ? lane : 0];
  }
  return load<V>(lanes);
}

template <typename V, typename T>
RADICAL_INLINE void store_partial_vector(T* to, size_t count, V value) {
  if (count * sizeof(T) >= sizeof(V)) return store(to, value);
  T lanes[sizeof(V) / sizeof(T)];
  store(lanes, value);
  for (size_t lane = 0; lane < count; ++lane) to[lane] = lanes[lane];
}

template <typename T>
RADICAL_INLINE Vec<T> get_lane_indices() {
  constexpr T kIndices[kMaxLanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load<Vec<T>>(kIndices);
}

// Zeroes the lanes from `count` on.
template <typename T>
RADICAL_INLINE Vec<T> mask_trailing_lanes(size_t count, Vec<T> value) {
  if (count >= kLanes<T>) return value;
  return get_lane_indices<T>() < static_cast<T>(count) ? value : Vec<T>{};
}

// Both return b if a is NaN.
template <typename V>
RADICAL_INLINE V min(V a, V b) {
  return a < b ? a : b;
}

template <typename V>
RADICAL_INLINE V max(V a, V b) {
  return a > b ? a : b;
}

// Adds the halves of the vector recursively.
template <typename T, size_t Bytes = RADICAL_VECTOR_BYTES, typename V>
RADICAL_INLINE T sum_lanes(V value) {
  if constexpr (Bytes == 2 * sizeof(T)) {
    return value[0] + value[1];
  } else {
    typedef T Half __attribute__((vector_size(Bytes / 2)));  // NOLINT(modernize-use-using)
    Half halves[2];
    store(halves, value);
    return sum_lanes<T, Bytes / 2>(halves[0] + halves[1]);
  }
}

template <typename T>
RADICAL_INLINE Range reduce_range(Vec<T> minimum, Vec<T> maximum) {
  Range range = {kInfinity, -kInfinity};
  RADICAL_UNROLL
  for (size_t lane = 0; lane < kLanes<T>; ++lane) {
    range = {min<double>(range.minimum, minimum[lane]), max<double>(range.maximum, maximum[lane])};
  }
  return range;
}

// The key of a LogGrid.
template <typename I, typename F>
RADICAL_INLINE I compute_key(F u) {
  const I bits = bit_cast<I>(u);
  return (bit_cast<I>(bit_cast<F>(bits & kMagnitudeBits) + 1.0F) - kBitsOfOne) ^ (bits >> 31);
}

template <typename I, typename F>
RADICAL_INLINE I compute_bin_index(F u, const LogGrid& grid) {
  const F clamped = min(max(u, splat<F>(grid.minimum)), splat<F>(grid.maximum));
  return (compute_key<I>(clamped) >> grid.shift) - grid.first_bin;
}

// exp(x) for |x| <= 80, as 2^n exp(r) with |r| <= log(2) / 2.
template <typename T>
RADICAL_INLINE Vec<T> compute_exp(Vec<T> x) {
  using Bits = typename Traits<T>::Bits;
  constexpr double kInverseFactorial[] = {1.0,
                                          1.0,
                                          1.0 / 2,
                                          1.0 / 6,
                                          1.0 / 24,
                                          1.0 / 120,
                                          1.0 / 720,
                                          1.0 / 5040,
                                          1.0 / 40320,
                                          1.0 / 362880,
                                          1.0 / 3628800,
                                          1.0 / 39916800,
                                          1.0 / 479001600};
  // Adding this rounds to an integer and leaves that integer in the low bits.
  constexpr T kRounder = T{1.5} * static_cast<T>(std::uint64_t{1} << Traits<T>::kMantissaBits);
  const Vec<T> rounded = x * static_cast<T>(1 / kLog2) + kRounder;
  const Vec<T> r = x - (rounded - kRounder) * static_cast<T>(kLog2);
  auto series = splat<Vec<T>>(static_cast<T>(kInverseFactorial[Traits<T>::kExpTerms]));
  RADICAL_UNROLL
  for (int term = Traits<T>::kExpTerms - 1; term >= 0; --term) {
    series = series * r + static_cast<T>(kInverseFactorial[term]);
  }
  return bit_cast<Vec<T>>(bit_cast<Bits>(series) +
                          (bit_cast<Bits>(rounded) << Traits<T>::kMantissaBits));
}

// log(x) for x > 0, as n log(2) + 2 atanh((f - 1) / (f + 1)) with f within sqrt(2) of 1.
RADICAL_INLINE Floats compute_log(Floats x) {
  constexpr std::int32_t kBitsOfSqrtHalf = 0x3f3504f3;
  const Ints n = (bit_cast<Ints>(x) - kBitsOfSqrtHalf) >> 23;
  const auto f = bit_cast<Floats>(bit_cast<Words>(x) - (bit_cast<Words>(n) << 23));
  const Floats t = (f - 1.0F) / (f + 1.0F);
  const Floats square = t * t;
  const Floats series = 2.0F + square * (2.0F / 3 + square * (2.0F / 5 + square * (2.0F / 7)));
  return __builtin_convertvector(n, Floats) * static_cast<float>(kLog2) + t * series;
}

}  // namespace
}  // namespace radical
