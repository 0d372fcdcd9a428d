// unmix() for R.
#include "methods/unmix/unmix.h"
#include "r_fit.h"

using namespace radical;  // NOLINT(google-build-using-namespace)

// `source_model_index` counts from 1 in the order of SourceModelKind.
// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_unmix(SEXP input, int source_model_index, bool is_orthogonal, SEXP settings) {
  return run_fit(input, settings, [&](auto& context, auto& fit_input, auto& monitor, auto& out) {
    const UnmixOptions options = {static_cast<SourceModelKind>(source_model_index - 1),
                                  is_orthogonal};
    const UnmixResult result = fit_unmix(context, fit_input, options, monitor);
    out.add("crosstalk", result.fit.reliability.crosstalk);
    out.add("unresolved_components", result.fit.reliability.unresolved_components);
    out.add("source_model_index", static_cast<double>(result.source_model) + 1);
    out.add("max_delayed_crosstalk", result.max_delayed_crosstalk);
    return result.fit.result;
  });
}
