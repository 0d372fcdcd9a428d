// Matrix products, in blocks of accumulators that fit the vector registers.
#pragma once

#include "simd/lane_sums.h"

namespace radical {
namespace {

// AVX-512 and NEON have 32 vector registers, which fit 24 accumulators. SSE2 and AVX2 have 16.
#if RADICAL_VECTOR_BYTES == 64 || defined(__aarch64__)
inline constexpr size_t kAccumulatorCount = 24;
#else
inline constexpr size_t kAccumulatorCount = 12;
#endif

// `Height` values of type V, a vector or a scalar, down each of `Width` columns.
template <typename V, size_t Height, size_t Width, typename T>
RADICAL_INLINE void multiply_block(const T* a, size_t stride, size_t inner_count, const T* w,
                                   T* out, size_t out_stride) {
  constexpr size_t kStep = sizeof(V) / sizeof(T);  // NOLINT(bugprone-sizeof-expression)
  V sums[Width][Height];
  RADICAL_UNROLL
  for (size_t j = 0; j < Width; ++j) {
    RADICAL_UNROLL
    for (size_t i = 0; i < Height; ++i) sums[j][i] = V{};
  }
  for (size_t k = 0; k < inner_count; ++k) {
    V column[Height];
    RADICAL_UNROLL
    for (size_t i = 0; i < Height; ++i) column[i] = load<V>(a + k * stride + i * kStep);
    RADICAL_UNROLL
    for (size_t j = 0; j < Width; ++j) {
      RADICAL_UNROLL
      for (size_t i = 0; i < Height; ++i) sums[j][i] += column[i] * w[j * inner_count + k];
    }
  }
  RADICAL_UNROLL
  for (size_t j = 0; j < Width; ++j) {
    RADICAL_UNROLL
    for (size_t i = 0; i < Height; ++i) store(out + j * out_stride + i * kStep, sums[j][i]);
  }
}

// Columns from `j` on of one strip of rows, in blocks of `Width` and then narrower ones.
template <typename V, size_t Height, size_t Width, typename T>
RADICAL_INLINE void multiply_strip(Panel<const T> a, const T* w, Panel<T> out, size_t row,
                                   size_t j) {
  for (; j + Width <= out.columns; j += Width) {
    multiply_block<V, Height, Width>(a.data + row, a.stride, a.columns, w + j * a.columns,
                                     out.data + j * out.stride + row, out.stride);
  }
  if constexpr (Width > 1) {
    multiply_strip<V, Height, (Width > 4 ? 4 : Width - 1)>(a, w, out, row, j);
  }
}

// Returns the first row that is left over.
template <typename V, size_t Height, size_t Width, typename T>
RADICAL_INLINE size_t multiply_strips(Panel<const T> a, const T* w, Panel<T> out, size_t row,
                                      size_t row_count) {
  constexpr size_t kRowCount = Height * sizeof(V) / sizeof(T);
  for (; row + kRowCount <= row_count; row += kRowCount) {
    multiply_strip<V, Height, Width>(a, w, out, row, 0);
  }
  return row;
}

template <typename T>
void multiply(Panel<const T> a, const T* w, Panel<T> out, size_t row_count) {
  size_t row = multiply_strips<Vec<T>, 3, kAccumulatorCount / 3>(a, w, out, 0, row_count);
  row = multiply_strips<Vec<T>, 1, 4>(a, w, out, row, row_count);
  row = multiply_strips<T, 3, 4>(a, w, out, row, row_count);
  multiply_strips<T, 1, 4>(a, w, out, row, row_count);
}

template <size_t Height, size_t Width, typename T>
RADICAL_INLINE void add_cross_block(Panel<const T> a, size_t first_a, Panel<const T> b,
                                    size_t first_b, size_t row_count, double* out) {
  Vec<T> sums[Width][Height];
  RADICAL_UNROLL
  for (size_t j = 0; j < Width; ++j) {
    RADICAL_UNROLL
    for (size_t i = 0; i < Height; ++i) sums[j][i] = Vec<T>{};
  }
  for (size_t row = 0; row < row_count; row += kLanes<T>) {
    Vec<T> right[Width];
    RADICAL_UNROLL
    for (size_t j = 0; j < Width; ++j) {
      right[j] = load<Vec<T>>(b.data + (first_b + j) * b.stride + row);
    }
    RADICAL_UNROLL
    for (size_t i = 0; i < Height; ++i) {
      const auto left = load<Vec<T>>(a.data + (first_a + i) * a.stride + row);
      RADICAL_UNROLL
      for (size_t j = 0; j < Width; ++j) sums[j][i] += left * right[j];
    }
  }
  RADICAL_UNROLL
  for (size_t j = 0; j < Width; ++j) {
    add_lane_sums<Height, T>(sums[j], out + (first_b + j) * a.columns + first_a);
  }
}

// Columns from `j` on of a' b, in blocks of `Width` and then narrower ones.
template <size_t Width, typename T>
RADICAL_INLINE void add_cross_columns(Panel<const T> a, Panel<const T> b, size_t j,
                                      size_t row_count, double* out) {
  for (; j + Width <= b.columns; j += Width) {
    const size_t end = a.data == b.data ? j + Width : a.columns;
    size_t i = 0;
    for (; i < end && i + 4 <= a.columns; i += 4) {
      add_cross_block<4, Width>(a, i, b, j, row_count, out);
    }
    for (; i < end; ++i) add_cross_block<1, Width>(a, i, b, j, row_count, out);
  }
  if constexpr (Width > 1) add_cross_columns<(Width > 2 ? 2 : 1)>(a, b, j, row_count, out);
}

template <typename T>
void add_cross(Panel<const T> a, Panel<const T> b, size_t row_count, double* sums) {
  add_cross_columns<kAccumulatorCount / 4>(a, b, 0, row_count, sums);
}

}  // namespace
}  // namespace radical
