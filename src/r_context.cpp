#include "r_context.h"

#include <algorithm>
#include <new>
#include <string>

#include "runtime/errors.h"

namespace radical {
namespace {

// Short enough for an interrupt to feel immediate.
constexpr auto kPollInterval = std::chrono::milliseconds(50);

const Kernels& select_kernels(SEXP settings) {
  const Kernels* kernels = get_supported_kernels(get_size(settings, "kernel_index"));
  if (kernels == nullptr) throw Error("invalid_argument", "This processor lacks the kernels.");
  return *kernels;
}

Rcpp::RObject signal_core_error(const char* cause, const char* message) {
  return call_with_unwind_protection([&] {
    SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("radical"))));
    SEXP cause_string = PROTECT(Rf_mkString(cause));
    SEXP message_string = PROTECT(Rf_mkString(message));
    Rf_eval(PROTECT(Rf_lang3(Rf_install("signal_core_error"), cause_string, message_string)),
            package);
    UNPROTECT(5);
    return R_NilValue;
  });
}

}  // namespace

CallContext::CallContext(SEXP settings)
    : show_progress_(get_element(settings, "progress")),
      thread_pool_(get_size(settings, "threads"), [this] { poll_interrupt(); }),
      context_{select_kernels(settings), thread_pool_, [this](double fraction) {
                 completed_fraction_ = std::clamp(fraction, completed_fraction_, 1.0);
                 poll_interrupt();
               }} {}

void CallContext::poll_interrupt() {
  const Clock::time_point now = Clock::now();
  if (now - poll_time_ < kPollInterval) return;
  poll_time_ = now;
  call_with_unwind_protection([&] {
    R_CheckUserInterrupt();
    if (show_progress_ == R_NilValue) return R_NilValue;
    SEXP fraction = PROTECT(Rf_ScalarReal(completed_fraction_));
    SEXP seconds = PROTECT(Rf_ScalarReal(std::chrono::duration<double>(now - start_time_).count()));
    Rf_eval(PROTECT(Rf_lang3(show_progress_, fraction, seconds)), R_BaseEnv);
    UNPROTECT(3);
    return R_NilValue;
  });
}

Rcpp::RObject run_with_context(SEXP settings,
                               const std::function<Rcpp::RObject(CallContext&)>& task) {
  try {
    CallContext call(settings);
    return task(call);
  } catch (const Error& error) {
    return signal_core_error(error.get_cause(), error.what());
  } catch (const std::bad_alloc&) {
    return signal_core_error("out_of_memory", "There is not enough memory.");
  } catch (const std::exception& error) {
    return signal_core_error("internal", error.what());
  }
}

}  // namespace radical
