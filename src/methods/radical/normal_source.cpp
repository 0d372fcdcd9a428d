#include "methods/radical/normal_source.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "simd/pair_kernels.h"

namespace radical {
namespace {

constexpr size_t kWordsPerVariate = 2;
// One read, which may start and end inside a block of the state's length.
constexpr size_t kTwisterWindowCapacity =
    round_up(kWordsPerVariate * NormalSource::kMaxReadCount, kTwisterWordCount) + kTwisterWordCount;

}  // namespace

CallbackNormalSource::CallbackNormalSource(const Kernels& kernels, Draw draw,
                                           bool draws_probabilities)
    : kernels_(kernels), draw_(std::move(draw)), draws_probabilities_(draws_probabilities) {}

void CallbackNormalSource::start_batch(size_t count) { draw_(batch_.reserve(count), count); }

const double* CallbackNormalSource::read_variates(size_t first, size_t count,
                                                  size_t /*thread_index*/) {
  if (draws_probabilities_) kernels_.compute_normal_quantiles(batch_.data() + first, count);
  return batch_.data() + first;
}

TwisterNormalSource::TwisterNormalSource(const Context& context, const TwisterState& state)
    : kernels_(context.kernels),
      windows_(context.thread_pool.get_thread_count()),
      batch_end_(state.used_word_count) {
  for (Window& window : windows_) {
    std::copy_n(state.words.data(), kTwisterWordCount,
                window.words.reserve(kTwisterWindowCapacity));
    window.size = kTwisterWordCount;
  }
}

void TwisterNormalSource::start_batch(size_t count) {
  batch_start_ = batch_end_;
  batch_end_ += kWordsPerVariate * count;
}

const double* TwisterNormalSource::read_variates(size_t first, size_t count, size_t thread_index) {
  Window& window = windows_[thread_index];
  const std::uint32_t* words =
      advance_window(window, batch_start_ + kWordsPerVariate * first, kWordsPerVariate * count);
  double* variates = window.variates.reserve(kMaxReadCount);
  kernels_.pairs->convert_twister_words(words, count, variates);
  kernels_.compute_normal_quantiles(variates, count);
  return variates;
}

// R refills its state only when it needs another word, so the state is the block of the last word.
TwisterState TwisterNormalSource::compute_final_state() {
  const std::uint64_t first = (batch_end_ - 1) / kTwisterWordCount * kTwisterWordCount;
  const std::uint32_t* words = advance_window(windows_[0], first, kTwisterWordCount);
  return {{words, words + kTwisterWordCount}, static_cast<size_t>(batch_end_ - first)};
}

const std::uint32_t* TwisterNormalSource::advance_window(Window& window, std::uint64_t first,
                                                         size_t count) const {
  std::uint32_t* words = window.words.data();
  while (first + count > window.first + window.size) {
    const auto skipped = static_cast<size_t>(first - window.first);
    const size_t dropped =
        std::min(skipped / kTwisterWordCount * kTwisterWordCount, window.size - kTwisterWordCount);
    window.first += dropped;
    window.size -= dropped;
    std::memmove(words, words + dropped, window.size * sizeof *words);
    const size_t new_size =
        std::min(round_up(skipped - dropped + count, kTwisterWordCount), kTwisterWindowCapacity);
    kernels_.pairs->extend_twister(words + window.size - kTwisterWordCount, new_size - window.size);
    window.size = new_size;
  }
  return words + (first - window.first);
}

}  // namespace radical
