#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace radical {

// Requests huge pages for memory that is about to be written. The faults of 4 KiB pages take longer
// than most passes over the data.
inline void request_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePageBytes = std::size_t{1} << 21;
  if (bytes < 2 * kHugePageBytes) return;
  const std::size_t offset = -reinterpret_cast<std::uintptr_t>(start) % kHugePageBytes;
  madvise(static_cast<char*>(start) + offset, (bytes - offset) / kHugePageBytes * kHugePageBytes,
          MADV_HUGEPAGE);
#endif
}

}  // namespace radical
