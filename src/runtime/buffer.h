#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "runtime/huge_pages.h"

namespace radical {

// Uninitialized storage that is aligned to a cache line. Its capacity never decreases.
template <typename T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) { reserve(size); }

  // Discards the contents if `size` exceeds the capacity.
  T* reserve(std::size_t size) {
    if (size <= capacity_) return data_;
    constexpr std::size_t kCacheLineBytes = 64;
    std::size_t bytes = size * sizeof(T) + kCacheLineBytes;
    capacity_ = 0;
    storage_.reset();
    storage_.reset(new char[bytes]);
    void* start = storage_.get();
    request_huge_pages(start, bytes);
    data_ = static_cast<T*>(std::align(kCacheLineBytes, size * sizeof(T), start, bytes));
    capacity_ = size;
    return data_;
  }

  T* reserve_zeroed(std::size_t size) {
    std::fill_n(reserve(size), size, T{});
    return data_;
  }

  T* data() { return data_; }
  const T* data() const { return data_; }

 private:
  std::unique_ptr<char[]> storage_;
  T* data_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace radical
