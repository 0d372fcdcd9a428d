// Checks every kernel set that the processor supports. tests/extended/platforms.sh runs it.
#include "check.h"

namespace {

// Windows aligns the stack to 16 bytes only, so each of its offsets modulo 64 is checked.
[[gnu::noinline]] void check_at_stack_offset(const radical::Kernels& kernels, size_t n,
                                             size_t offset) {
  auto* padding = static_cast<volatile char*>(__builtin_alloca(offset + 1));
  radical::check_dense_kernels(kernels, n);
  radical::check_statistics_kernels(kernels, n);
  radical::check_pair_kernels(kernels, n);
  radical::check_variance_kernels(kernels, n);
  padding[0] = 0;
}

}  // namespace

int main() {
  for (size_t index = 0; const auto* kernels = radical::get_supported_kernels(index); ++index) {
    std::printf("%s ", kernels->name);
    // On both sides of every vector width, block height and batch size.
    for (const size_t n : {1U, 2U, 3U, 7U, 8U, 9U, 15U, 16U, 17U, 47U, 48U, 100U, 257U, 1030U}) {
      for (size_t offset = 0; offset < 64; offset += 16) check_at_stack_offset(*kernels, n, offset);
    }
  }
  radical::check_thread_pool();
  std::printf("and thread pool: %.0f checks, %.0f failures\n",
              static_cast<double>(radical::check_count),
              static_cast<double>(radical::failure_count));
  return radical::failure_count == 0 ? 0 : 1;
}
