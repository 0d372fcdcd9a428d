# The steps that every unmix*() function shares. `options` holds the other arguments of the method:
# `subset`, `highpass` and `scale`, any `prefilter`, and those of an iterative fit.
fit_unmixing <- function(method_name, x, n_components, options = list()) {
  method <- get_method(method_name)
  options <- check_fit_options(options, method)
  fit <- if (is_large_sparse(x)) fit_sparse_data(method, x, n_components, options)
  if (!is.null(fit)) return(fit)
  data <- prepare_fit_data(x, options$subset, options$highpass)
  run_with_progress(function(settings) {
    result <- run_method(method, data, n_components, options, settings)
    new_unmixing(result, data, x, method, options, settings)
  })
}

check_fit_options <- function(options, method) {
  if (method$is_iterative) {
    check_number(options$tolerance, "tolerance", 1e-14, 0.5)
    check_number(options$max_iterations, "max_iterations", 1, .Machine$integer.max, whole = TRUE)
  } else {
    options$tolerance <- 0
    options$max_iterations <- 0
  }
  options$prefilter <- if (is.null(options$prefilter)) "none" else
    check_choice(options$prefilter, "prefilter", prefilter_choices)
  # The user has chosen a filter, or a model that describes the dependence between rows itself.
  is_decided <- !is.null(options$highpass) || any(options$source_model == c("temporal", "spatial"))
  if (is_decided && options$prefilter == "auto") options$prefilter <- "none"
  if (!is.null(options$scale)) check_flag(options$scale, "scale")
  options
}

prefilter_choices <- c("auto", "none", "difference")

# The values of `fit$prefilter`, in the order of FilterType in C++.
filter_names <- c("none", "difference", "adaptive")

# Starting a thread takes longer than it could save on fewer values.
min_threaded_value_count <- 1000

# Fits `data`, from prepare_fit_data(), and returns the list that the method's binding builds.
run_method <- function(method, data, n_components, options, settings) {
  values <- data$values
  component_count <- check_shape(values, n_components, "x", "n_components", allow_wide = TRUE)
  if (!is.null(data$rows)) check_fitted_row_count(data, n_components)
  if (length(values) < min_threaded_value_count) settings$threads <- 1L
  # Principal components are those of the covariance unless `scale` is TRUE.
  scale <- if (method$is_principal) isTRUE(options$scale) else options$scale
  whitening <- compute_whitening(values, data$rows, component_count, settings, method$is_principal,
                                 scale)
  check_rank(values, whitening, n_components, "x", "n_components")
  if (length(whitening$rows) > 0) data$rows <- whitening$rows
  highpassed <- NULL
  if (!is.null(data$cutoff)) {
    # The rank depends on the precision of the values as given, and the subspace on the passband.
    highpassed <- cpp_highpass(values, data$rows, data$layout, data$cutoff, settings)
    if (component_count >= 1) component_count <- ncol(whitening$weights)
    whitening <- compute_whitening(highpassed, data$rows, component_count, settings,
                                   method$is_principal, scale)
    check_highpassed_rank(whitening$rank, ceiling(component_count))
  }
  input <- list(
    x = values, rows = data$rows, layout = data$layout, highpassed = highpassed,
    cutoff = data$cutoff, whitening = whitening, prefilter_cutoff = options$prefilter_cutoff,
    filter_index = match(options$prefilter, filter_names, nomatch = 0L),
    start = if (!is.null(options$start)) as_start(options$start, values, whitening),
    tolerance = options$tolerance, max_iterations = options$max_iterations
  )
  method$run_fit(input, options, settings)
}

check_highpassed_rank <- function(rank, component_count) {
  if (rank >= component_count) return(invisible())
  signal_error("filter_rank",
               "`x` has rank %d after `highpass`, for %s. Set `highpass` or `n_components` lower.",
               rank, format_count(component_count, "component"), fields = list(rank = rank))
}

as_start <- function(start, values, whitening) {
  if (inherits(start, "unmixing")) start <- start$unmixing
  start <- as_data_matrix(start, "start")
  expected <- dim(whitening$weights)
  if (any(dim(start) != expected)) {
    signal_error("size_mismatch",
                 paste("`start` must have a row for each column of `x` and a column for each",
                       "component: %d x %d, not %d x %d."),
                 expected[1], expected[2], nrow(start), ncol(start),
                 fields = list(expected = expected, actual = dim(start)))
  }
  t(select_columns_by_name(t(start), colnames(values), "start", "row"))
}

new_unmixing <- function(result, data, x, method, options, settings) {
  values <- data$values
  unmixing <- result$unmixing
  mixing <- result$mixing
  center <- result$center
  size <- dim(unmixing)
  labels <- sprintf("%s%d", method$label_prefix, seq_len(size[2]))
  value_names <- dimnames(values)
  dimnames(unmixing) <- list(value_names[[2]], labels)
  dimnames(mixing) <- list(labels, value_names[[2]])
  names(center) <- value_names[[2]]
  sources <- apply_affine_transform(values, unmixing, center, NULL, NULL,
                                    list(value_names[[1]], labels), data$missing_rows, settings)
  options$start <- options$subset <- NULL
  fit <- list(
    sources = copy_signal_attributes(sources, x),
    unmixing = unmixing,
    mixing = mixing,
    residual = if (size[2] < size[1]) {
      apply_affine_transform(sources, -mixing, offset = -center, base = values,
                             dimnames = value_names, missing_rows = data$missing_rows)
    },
    center = center,
    method = method$name,
    converged = check_convergence(result, options),
    iterations = as.integer(result$iterations),
    prefilter = filter_names[result$filter_index],
    prefilter_cutoff = if (result$filter_cutoff > 0) result$filter_cutoff,
    source_model = "iid",
    excluded_rows = result$excluded_rows,
    passthrough = data$passthrough,
    settings = options,
    format_version = fit_format_version
  )
  method_fields <- method$format_fields(result, options, labels)
  fit[names(method_fields)] <- method_fields
  class(fit) <- "unmixing"
  fit
}

check_convergence <- function(result, options) {
  if (result$step_size <= options$tolerance) return(TRUE)
  signal_warning("no_convergence",
                 paste("No convergence in %d iterations: the step is %.2g and `tolerance` is %.2g.",
                       "Raise `max_iterations`, or lower `n_components` if some components are",
                       "near Gaussian."),
                 result$iterations, result$step_size, options$tolerance,
                 fields = list(iterations = result$iterations, step_size = result$step_size))
  FALSE
}

# Returns function(rows), which fits the method of `fit`, with its settings and a tolerance of at
# least `min_tolerance`, to the increasing indices `rows` of its data, and returns list(unmixing,
# mixing). Gaps in `rows` split segments, as in `subset`. Rows of lower rank give fewer components.
create_refitter <- function(fit, min_tolerance = 0) {
  fit <- check_fit(fit)
  method <- get_method(fit$method)
  options <- fit$settings
  options[c("prefilter", "prefilter_cutoff")] <- list(fit$prefilter, fit$prefilter_cutoff)
  options$tolerance <- max(options$tolerance, min_tolerance)
  fit$passthrough <- NULL
  data <- suppressMessages(prepare_fit_data(reconstruct(fit), NULL, options$highpass))
  data$values <- remove_rounding_error(data$values, get_included_rows(fit))
  function(rows) {
    data$rows <- as.integer(rows)
    run <- function(count) run_method(method, data, count, options, get_runtime_settings())
    result <- tryCatch(run(ncol(fit$unmixing)),
                       radical_error_rank_deficient = function(error) run(error$rank))
    result[c("unmixing", "mixing")]
  }
}

# reconstruct() is exact to about 15 digits of the largest value of a column. Rounding to 12
# restores the ties, constant runs and quantisation steps of the data.
remove_rounding_error <- function(values, rows) {
  for (column in seq_len(ncol(values))) {
    factor <- 10^(12 - ceiling(log10(max(abs(values[rows, column])))))
    if (is.finite(factor)) values[, column] <- round(values[, column] * factor) / factor
  }
  values
}
