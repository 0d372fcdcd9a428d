#include "solvers/convergence_monitor.h"

#include <algorithm>
#include <cmath>

#include "runtime/errors.h"

namespace radical {

bool ConvergenceMonitor::record_step(double step_size, double coarse_tolerance) {
  if (!std::isfinite(step_size)) throw OverflowError("A step of the fit is not finite.");
  step_size_ = step_size;
  if (step_size <= std::max(tolerance_, coarse_tolerance) || has_reached_limit()) return false;
  ++step_count_;
  const double digit_fraction = std::log(std::min(step_size, 1.0)) / std::log(tolerance_);
  context_.progress(std::max(
      digit_fraction, static_cast<double>(step_count_) / static_cast<double>(max_step_count_)));
  return true;
}

void ConvergenceMonitor::merge_partial_fit(const ConvergenceMonitor& part) {
  step_count_ = std::max(step_count_, part.step_count_);
  step_size_ = std::max(step_size_, part.step_size_);
}

}  // namespace radical
