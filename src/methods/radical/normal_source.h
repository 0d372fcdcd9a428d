#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "runtime/buffer.h"
#include "runtime/context.h"

namespace radical {

// A stream of standard normal variates that threads read in parallel, a batch at a time.
class NormalSource {
 public:
  // The maximum `count` of read_variates().
  static constexpr size_t kMaxReadCount = 2048;

  virtual ~NormalSource() = default;
  // Makes the next `count` variates the current batch. Call it on the main thread.
  virtual void start_batch(size_t count) = 0;
  // Returns `count` variates from index `first` of the batch, valid until that thread's next call.
  // No variate may be read twice, and `first` must increase on each thread.
  virtual const double* read_variates(size_t first, size_t count, size_t thread_index) = 0;
};

// For any generator: the main thread draws each batch.
class CallbackNormalSource final : public NormalSource {
 public:
  using Draw = std::function<void(double* out, size_t count)>;

  // If `draws_probabilities`, the reading threads convert the values to normal quantiles.
  CallbackNormalSource(const Kernels& kernels, Draw draw, bool draws_probabilities);
  void start_batch(size_t count) override;
  const double* read_variates(size_t first, size_t count, size_t thread_index) override;

 private:
  const Kernels& kernels_;
  Draw draw_;
  bool draws_probabilities_;
  Buffer<double> batch_;
};

struct TwisterState {
  std::vector<std::uint32_t> words;  // kTwisterWordCount of them
  size_t used_word_count;            // from 1 to kTwisterWordCount
};

// R's default generator: inversion of MT19937. Each thread advances its own copy of the state,
// which costs far less than the inversion.
class TwisterNormalSource final : public NormalSource {
 public:
  TwisterNormalSource(const Context& context, const TwisterState& state);
  void start_batch(size_t count) override;
  const double* read_variates(size_t first, size_t count, size_t thread_index) override;
  // The state after the current batch, which can no longer be read.
  TwisterState compute_final_state();

 private:
  // Words `first` to `first + size` of the sequence. Both are multiples of kTwisterWordCount.
  struct alignas(64) Window {
    Buffer<std::uint32_t> words;
    Buffer<double> variates;
    std::uint64_t first;
    size_t size;
  };

  const std::uint32_t* advance_window(Window& window, std::uint64_t first, size_t count) const;

  const Kernels& kernels_;
  std::vector<Window> windows_;
  std::uint64_t batch_start_ = 0;  // in words
  std::uint64_t batch_end_;
};

}  // namespace radical
