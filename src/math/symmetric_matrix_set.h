#pragma once

#include <algorithm>

#include "runtime/buffer.h"
#include "runtime/context.h"

namespace radical {

// The number of pairs i <= j < size.
constexpr size_t count_unordered_pairs(size_t size) { return size * (size + 1) / 2; }

// The position of the pair {i, j} in a packed upper triangle.
constexpr size_t get_pair_index(size_t i, size_t j) {
  return count_unordered_pairs(std::max(i, j)) + std::min(i, j);
}

// Symmetric matrices of one size, initially 0. The same entry of all matrices is contiguous, so
// that a rotation of all of them is a vector operation.
class SymmetricMatrixSet {
 public:
  SymmetricMatrixSet(size_t size, size_t matrix_count)
      : size_(size), stride_(round_up(std::max<size_t>(matrix_count, 1), kMaxLanes / 2)) {
    values_.reserve_zeroed(count_unordered_pairs(size) * stride_);
  }

  size_t get_size() const { return size_; }
  // The matrix count, padded with zero matrices to whole vectors.
  size_t get_stride() const { return stride_; }
  // Entry (i, j) of each matrix.
  double* get_entries(size_t i, size_t j) {
    return values_.data() + get_pair_index(i, j) * stride_;
  }

 private:
  size_t size_;
  size_t stride_;
  Buffer<double> values_;
};

}  // namespace radical
