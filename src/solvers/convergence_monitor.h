#pragma once

#include "runtime/context.h"

namespace radical {

// Counts the steps of a fit, applies the stopping rule, and reports progress.
class ConvergenceMonitor {
 public:
  ConvergenceMonitor(const Context& context, double tolerance, size_t max_step_count)
      : context_(context), tolerance_(tolerance), max_step_count_(max_step_count) {}

  // `step_size` is the largest fraction of one component that the next step would add to another.
  // Returns whether to take it: if it exceeds both tolerances and the step limit is not reached.
  bool record_step(double step_size, double coarse_tolerance = 0);

  double get_tolerance() const { return tolerance_; }
  size_t get_max_step_count() const { return max_step_count_; }
  size_t get_step_count() const { return step_count_; }
  double get_step_size() const { return step_size_; }
  bool has_converged() const { return step_size_ <= tolerance_; }
  bool has_reached_limit() const { return step_count_ >= max_step_count_; }

  // For a fit that replaces the one so far.
  void restart() { step_count_ = 0; }

  // For a fit in parts that each have the whole step limit: keeps the maximum count and step size.
  void merge_partial_fit(const ConvergenceMonitor& part);

 private:
  const Context& context_;
  double tolerance_;
  size_t max_step_count_;
  size_t step_count_ = 0;
  double step_size_ = 0;
};

}  // namespace radical
