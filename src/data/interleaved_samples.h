// Conversion of the row-major samples that decoders return to column-major doubles.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "runtime/thread_pool.h"

namespace radical {

// One cache line of each of these rows fits in the L1 cache.
constexpr size_t kDeinterleavedBlockRowCount = 256;

// Each row holds `column_count` groups of `plane_count` samples, such as the RGB values of a pixel.
// The output holds one column-major matrix for each plane.
struct InterleavedShape {
  size_t row_count;
  size_t column_count;
  size_t plane_count = 1;
};

// Converts the `input_row_count` rows at `input`, which start at row `first_row` of the shape, and
// divides them by `full_scale`.
template <typename Sample>
void deinterleave_samples(const void* input, size_t first_row, size_t input_row_count,
                          const InterleavedShape& shape, double full_scale, double* output) {
  const size_t row_bytes = shape.column_count * shape.plane_count * sizeof(Sample);
  for (size_t begin = 0; begin < input_row_count; begin += kDeinterleavedBlockRowCount) {
    const size_t end = std::min(begin + kDeinterleavedBlockRowCount, input_row_count);
    const auto* source = static_cast<const char*>(input);
    for (size_t column = 0; column < shape.column_count; ++column) {
      for (size_t plane = 0; plane < shape.plane_count; ++plane, source += sizeof(Sample)) {
        double* target =
            output + (plane * shape.column_count + column) * shape.row_count + first_row;
        for (size_t row = begin; row < end; ++row) {
          Sample sample;
          std::memcpy(&sample, source + row * row_bytes, sizeof(Sample));
          target[row] = full_scale == 1 ? sample : sample / full_scale;
        }
      }
    }
  }
}

// The same in place, for doubles that hold single-precision samples. Faulting in a second matrix
// would take as long as decoding.
void deinterleave_in_place(ThreadPool& thread_pool, double* values, size_t row_count,
                           size_t column_count);

}  // namespace radical
