// R's implementation of a Context, and the translation of exceptions to R conditions.
#pragma once

#include <chrono>
#include <functional>

#include "r_conversion.h"
#include "runtime/context.h"

namespace radical {

// Provides kernels, threads, progress and interrupts for the duration of one call.
class CallContext {
 public:
  // See get_runtime_settings() in R.
  explicit CallContext(SEXP settings);

  const Context& get_context() const { return context_; }
  // Throws if the user has interrupted.
  void poll_interrupt();

 private:
  using Clock = std::chrono::steady_clock;

  SEXP show_progress_;
  double completed_fraction_ = 0;
  Clock::time_point start_time_ = Clock::now();
  Clock::time_point poll_time_ = start_time_;
  ThreadPool thread_pool_;
  Context context_;
};

// Returns task(call). An exception of the core becomes a classed R error after the threads have
// been joined.
Rcpp::RObject run_with_context(SEXP settings,
                               const std::function<Rcpp::RObject(CallContext&)>& task);

}  // namespace radical
