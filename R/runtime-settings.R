# The options that CallContext reads in C++.
get_runtime_settings <- function(progress = NULL) {
  threads <- getOption("radical.threads")
  kernels <- getOption("radical.kernels")
  if (!is.null(threads)) check_number(threads, "options(radical.threads)", 1, 1024, whole = TRUE)
  if (!is.null(kernels)) {
    supported <- cpp_kernel_names()
    kernels <- match(check_choice(kernels, "options(radical.kernels)", supported), supported)
  }
  list(
    threads = if (is.null(threads)) 2L else threads,
    kernel_index = if (is.null(kernels)) 0L else kernels - 1L,
    progress = progress
  )
}

get_flag_option <- function(name, default) {
  value <- getOption(name)
  if (is.null(value)) default else check_flag(value, sprintf("options(%s)", name))
}

# Returns run(settings), with a progress bar once it has taken `delay_seconds`.
run_with_progress <- function(run, delay_seconds = 2) {
  if (!get_flag_option("radical.progress", interactive())) return(run(get_runtime_settings()))
  bar <- NULL
  on.exit(if (!is.null(bar)) close(bar))
  show_progress <- function(completed_fraction, seconds) {
    if (is.null(bar) && seconds >= delay_seconds) {
      bar <<- utils::txtProgressBar(style = 3, file = stderr())
    }
    if (!is.null(bar)) utils::setTxtProgressBar(bar, completed_fraction)
  }
  result <- run(get_runtime_settings(show_progress))
  show_progress(1, 0)
  result
}

# (x - center) %*% weights + offset + base, threaded and without temporary copies.
apply_affine_transform <- function(x, weights, center = rep(0, dim(x)[2]), offset = NULL,
                                   base = NULL, dimnames = NULL, missing_rows = NULL,
                                   settings = get_runtime_settings()) {
  if (is.list(base)) base <- as.matrix(base)
  result <- cpp_transform(x, center, weights, offset, base, dimnames, settings)
  # Arithmetic may turn NA into NaN.
  if (length(missing_rows) > 0) result[missing_rows, ] <- NA_real_
  result
}
