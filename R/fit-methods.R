# The table of methods. Each method-*.R file adds its entry when the package is built, which relies
# on this file preceding them in alphabetical order.
method_table <- new.env(parent = emptyenv())

# `run_fit(input, options, settings)` calls the method's binding.
# `format_fields(fit, options, labels)` returns the method's own elements of the fitted object.
# `format_heading(fit)` returns the first line that print() shows.
# summary() measures cross-talk against unmix() with `reference_model` as its `source_model`.
define_method <- function(name, run_fit, format_heading,
                          format_fields = function(fit, options, labels) NULL,
                          label_prefix = "IC", is_iterative = TRUE,
                          is_principal = FALSE, reference_model = if (!is_principal) "iid") {
  method_table[[name]] <- as.list(environment())
}

get_method <- function(name) method_table[[name]]
