#include "data/interleaved_samples.h"

#include "runtime/buffer.h"

namespace radical {

void deinterleave_in_place(ThreadPool& thread_pool, double* values, size_t row_count,
                           size_t column_count) {
  if (column_count == 1) return;
  // The first column only overwrites rows that were already read. The others need a buffer.
  Buffer<float> buffer((column_count - 1) * row_count);
  for (size_t begin = 0; begin < row_count; begin += kDeinterleavedBlockRowCount) {
    const size_t end = std::min(begin + kDeinterleavedBlockRowCount, row_count);
    for (size_t column = 1; column < column_count; ++column) {
      float* target = buffer.data() + (column - 1) * row_count;
      for (size_t row = begin; row < end; ++row) {
        target[row] = static_cast<float>(values[row * column_count + column]);
      }
    }
    for (size_t row = begin; row < end; ++row) values[row] = values[row * column_count];
  }
  thread_pool.run(column_count - 1, [&](size_t index, size_t /*thread_index*/) {
    std::copy_n(buffer.data() + index * row_count, row_count, values + (index + 1) * row_count);
  });
}

}  // namespace radical
