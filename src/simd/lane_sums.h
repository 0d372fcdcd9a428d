// Sums of the lanes of several vectors at once.
#pragma once

#include "simd/vector.h"

namespace radical {
namespace {

template <size_t... Lanes>
struct LaneList {};

template <size_t Count, size_t... Lanes>
constexpr auto make_lane_list() {
  if constexpr (Count == 0) {
    return LaneList<Lanes...>{};
  } else {
    return make_lane_list<Count - 1, Count - 1, Lanes...>();
  }
}

// Lane l of the result is lane Select(l) of the concatenation of a and b.
template <size_t (*Select)(size_t), typename T, size_t... Lanes>
RADICAL_INLINE Vec<T> shuffle_lanes(Vec<T> a, Vec<T> b, LaneList<Lanes...> /*unused*/) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, Select(Lanes)...);
#else
  return __builtin_shuffle(a, b, typename Traits<T>::Bits{Select(Lanes)...});
#endif
}

template <size_t Offset>
constexpr size_t select_alternate(size_t lane) {
  return 2 * lane + Offset;
}

// Of each pair of adjacent groups of `Width` lanes, the first (or second) of a, then that of b.
template <typename T, size_t Width, size_t Offset>
constexpr size_t select_interleaved(size_t lane) {
  return lane + Offset + (lane / Width % 2 == 0 ? 0 : kLanes<T> - Width);
}

// Sums adjacent groups of `Width` lanes, and alternates the sums of a and b.
template <size_t Width, typename T>
RADICAL_INLINE Vec<T> add_adjacent_lanes(Vec<T> a, Vec<T> b) {
  constexpr auto kList = make_lane_list<kLanes<T>>();
  return shuffle_lanes<select_interleaved<T, Width, 0>, T>(a, b, kList) +
         shuffle_lanes<select_interleaved<T, Width, Width>, T>(a, b, kList);
}

// Adds lanes i, i + 4, i + 8, ... of `value` to out[i].
template <typename T, size_t Bytes, typename V>
RADICAL_INLINE void add_lane_quadruples(V value, double* out) {
  if constexpr (Bytes == 4 * sizeof(T)) {
    using Quadruple = double __attribute__((vector_size(4 * sizeof(double))));
    Quadruple sums;
    __builtin_memcpy(&sums, out, sizeof sums);
    sums += __builtin_convertvector(value, Quadruple);
    __builtin_memcpy(out, &sums, sizeof sums);
  } else {
    typedef T Half __attribute__((vector_size(Bytes / 2)));  // NOLINT(modernize-use-using)
    Half halves[2];
    store(halves, value);
    add_lane_quadruples<T, Bytes / 2>(halves[0] + halves[1], out);
  }
}

// Adds the sum of the lanes of sums[i] to out[i]. Four vectors share their shuffles.
template <size_t Height, typename T>
RADICAL_INLINE void add_lane_sums(const Vec<T> (&sums)[Height], double* out) {
  if constexpr (Height == 4 && kLanes<T> >= 4) {
    add_lane_quadruples<T, RADICAL_VECTOR_BYTES>(
        add_adjacent_lanes<2, T>(add_adjacent_lanes<1, T>(sums[0], sums[1]),
                                 add_adjacent_lanes<1, T>(sums[2], sums[3])),
        out);
  } else {
    RADICAL_UNROLL
    for (size_t i = 0; i < Height; ++i) out[i] += sum_lanes<T>(sums[i]);
  }
}

}  // namespace
}  // namespace radical
