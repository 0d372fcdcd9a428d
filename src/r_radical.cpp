// The binding of radical().
#include <algorithm>
#include <optional>

#include "methods/radical/sweeps.h"
#include "r_context.h"
#include "runtime/errors.h"
#include "simd/pair_kernels.h"

using namespace radical;  // NOLINT(google-build-using-namespace)

namespace {

// .Random.seed contains the generator's code, the count of used words, and then the words.
constexpr size_t kSeedHeaderLength = 2;

// The probability that R's inversion method converts. One uniform draw has too few bits.
double draw_inversion_probability() {
  constexpr double kStepCount = 1 << 27;
  const auto high = static_cast<int>(kStepCount * unif_rand());
  return (high + unif_rand()) / kStepCount;
}

CallbackNormalSource make_callback_source(CallContext& call, bool uses_inversion) {
  const auto draw = [&call, uses_inversion](double* out, size_t count) {
    call.poll_interrupt();
    std::generate_n(out, count, uses_inversion ? draw_inversion_probability : norm_rand);
  };
  return {call.get_context().kernels, draw, uses_inversion};
}

// Empty if R has to repair the state before it can draw from it.
std::optional<TwisterState> convert_to_twister_state(SEXP seed) {
  if (TYPEOF(seed) != INTSXP || Rf_xlength(seed) != kSeedHeaderLength + kTwisterWordCount) {
    return std::nullopt;
  }
  const int* words = INTEGER(seed) + kSeedHeaderLength;
  const auto used_word_count = static_cast<size_t>(INTEGER(seed)[1]);
  if (used_word_count < 1 || used_word_count > kTwisterWordCount) return std::nullopt;
  return TwisterState{{words, words + kTwisterWordCount}, used_word_count};
}

void assign_random_seed(SEXP previous_seed, const TwisterState& state) {
  call_with_unwind_protection([&] {
    SEXP seed = PROTECT(Rf_duplicate(previous_seed));
    INTEGER(seed)[1] = static_cast<int>(state.used_word_count);
    std::copy(state.words.begin(), state.words.end(), INTEGER(seed) + kSeedHeaderLength);
    Rf_defineVar(R_SeedsSymbol, seed, R_GlobalEnv);
    UNPROTECT(1);
    return R_NilValue;
  });
}

// Lets R initialize or validate its generator, and returns .Random.seed.
Rcpp::RObject get_random_seed() {
  return call_with_unwind_protection([] {
    GetRNGstate();
    PutRNGstate();
    return Rf_eval(R_SeedsSymbol, R_GlobalEnv);
  });
}

// Rprintf() checks for interrupts, and a connection can signal an error.
RotationLog make_console_log(bool is_enabled, size_t sweep_count) {
  return [=](size_t sweep, size_t i, size_t j, double angle) {
    if (!is_enabled) return;
    call_with_unwind_protection([&] {
      if (j == 1) {
        Rprintf("Sweep # %d of %d.\n", static_cast<int>(sweep + 1), static_cast<int>(sweep_count));
      }
      Rprintf("Unmixing dimensions %02d and %02d ...rotated %5.2f degrees.\n",
              static_cast<int>(i + 1), static_cast<int>(j + 1), angle / (2 * kPi) * 360);
      return R_NilValue;
    });
  };
}

SweepOptions convert_to_sweep_options(SEXP plan) {
  SEXP counts = get_element(plan, "angle_counts");
  if (TYPEOF(counts) != INTSXP) throw ShapeError("The angle counts must be integers.");
  const int* first = INTEGER(counts);
  const int* last = first + Rf_xlength(counts);
  if (std::any_of(first, last, [](int count) { return count < 2; }) ||
      !(get_double(plan, "copy_count") >= 1)) {
    throw ShapeError("Each angle count must be at least 2, and the copy count at least 1.");
  }
  return {{first, last},
          {get_size(plan, "copy_count"), get_double(plan, "noise_sd")},
          get_bool(plan, "uses_initial_search"),
          get_bool(plan, "is_exhaustive")};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP cpp_sweep_pairs(SEXP x, SEXP center, SEXP weights, SEXP plan, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const DataView view = make_data_view(x);
    const AffineTransform whitening = {convert_to_vector(center), convert_to_matrix(weights)};
    if (static_cast<size_t>(whitening.center.size()) != view.get_column_count() ||
        get_row_count(whitening.weights) != view.get_column_count() || view.get_row_count() < 2) {
      throw ShapeError(
          "The data must have at least 2 rows, and a center and a row of weights for each column.");
    }
    const SweepOptions options = convert_to_sweep_options(plan);
    const auto run_sweeps = [&](NormalSource& source) {
      return sweep_pairs(call.get_context(), view, whitening, options, source,
                         make_console_log(get_bool(plan, "trace"), options.angle_counts.size()));
    };

    const bool draws_noise = options.augmentation.copy_count > 1;
    const bool uses_inversion = get_bool(plan, "uses_inversion");
    const Rcpp::RObject seed = draws_noise ? get_random_seed() : Rcpp::RObject();
    const std::optional<TwisterState> state = convert_to_twister_state(seed);
    if (state && uses_inversion && get_bool(plan, "uses_twister")) {
      TwisterNormalSource source(call.get_context(), *state);
      const Matrix result = run_sweeps(source);
      assign_random_seed(seed, source.compute_final_state());
      return convert_to_sexp(result);
    }
    std::optional<Rcpp::RNGScope> generator_scope;
    if (draws_noise) generator_scope.emplace();
    CallbackNormalSource source = make_callback_source(call, uses_inversion);
    return convert_to_sexp(run_sweeps(source));
  });
}
