#include "r_fit.h"

#include <utility>

#include "methods/prefilter/prefilter_selection.h"
#include "r_whitening.h"

namespace radical {
namespace {

// `filter_index` counts from 1 in FilterType, and is 0 for a choice from the data.
RowFilter resolve_prefilter(const Context& context, SEXP list, const FitInput& input) {
  const size_t index = get_size(list, "filter_index");
  if (index == 0) return select_prefilter(context, input.passband, input.whitening);
  const auto type = static_cast<FilterType>(index - 1);
  return {type, type == FilterType::kHighpass ? get_double(list, "prefilter_cutoff") : 0};
}

void add_filter(FitInput& input, const RowFilter& filter, DataView filtered) {
  input.filtered = std::move(filtered);
  input.noise_gain *= compute_noise_gain(filter);
  input.is_filtered = input.is_filtered || filter.type != FilterType::kNone;
}

// The input before the prefilter.
FitInput make_fit_input(const Context& context, SEXP list) {
  const DataView x = make_data_view(get_element(list, "x"), get_element(list, "rows"),
                                    get_element(list, "layout"));
  FitInput input = {
      x, x, x, 1, false, convert_to_whitening(get_element(list, "whitening")), std::nullopt};
  if (SEXP highpassed = get_element(list, "highpassed"); highpassed != R_NilValue) {
    input.passband = x.replace_values(make_data_view(highpassed).get_original_column(0), nullptr);
    add_filter(input, {FilterType::kHighpass, get_double(list, "cutoff")}, input.passband);
  }
  if (SEXP start = get_element(list, "start"); start != R_NilValue) {
    input.start = convert_to_matrix(start);
  }
  check_start(context, input);
  return input;
}

}  // namespace

Rcpp::RObject run_fit(SEXP input, SEXP settings, const FitFunction& fit) {
  return run_with_context(settings, [&](CallContext& call) {
    const Context& context = call.get_context();
    FitInput fit_input = make_fit_input(context, input);
    const RowFilter prefilter = resolve_prefilter(context, input, fit_input);
    add_filter(fit_input, prefilter, apply_filter(context, fit_input.passband, prefilter));
    ConvergenceMonitor monitor(context, get_double(input, "tolerance"),
                               get_size(input, "max_iterations"));
    ListBuilder out;
    FitResult result = fit(context, fit_input, monitor, out);
    result.outlier_rows =
        map_outlier_rows(fit_input.x, fit_input.filtered, prefilter, result.outlier_rows);
    const Components components = arrange_components(context, fit_input, result);
    return out.add("unmixing", components.transform.weights)
        .add("mixing", components.mixing)
        .add("center", components.transform.center)
        .add("permutation", components.permutation)
        .add("sd", components.sd)
        .add("outlier_rows", result.outlier_rows)
        .add("excluded_rows", components.excluded_rows)
        .add("filter_index", static_cast<double>(prefilter.type) + 1)
        .add("filter_cutoff", prefilter.cutoff)
        .add("iterations", static_cast<double>(monitor.get_step_count()))
        .add("step_size", monitor.get_step_size())
        .build();
  });
}

}  // namespace radical

using namespace radical;  // NOLINT(google-build-using-namespace)

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_pca(SEXP input, SEXP settings) {
  return run_fit(input, settings, [](auto&, const FitInput& fit_input, auto&, auto&) {
    return FitResult{fit_input.whitening.transform.weights, {}};
  });
}
