# Time, peak memory and Markdown tables. Memory is read from /proc, so this needs Linux.

time_call <- function(run) {
  started <- Sys.time()
  run()
  as.numeric(Sys.time() - started, units = "secs")
}

# The median of 3 to 200 calls that take about `budget` seconds together, after a first call that
# loads code. A first call of over 1.5 seconds is not repeated.
compute_median_seconds <- function(run, first = time_call(run),
                                   budget = if (settings$is_quick) 0 else 0.3) {
  if (first > 1.5) return(first)
  times <- time_call(run)
  while (length(times) < 200 && budget > 0 && (length(times) < 3 || sum(times) < budget)) {
    times <- c(times, time_call(run))
  }
  median(times)
}

# Evaluates `code` in a forked process, so that its garbage affects no later measurement.
run_in_child <- function(code) {
  result <- parallel::mccollect(parallel::mcparallel(list(code)))[[1]]
  if (is.null(result)) stop("A child process crashed.", call. = FALSE)
  if (inherits(result, "try-error")) stop(attr(result, "condition"))
  result[[1]]
}

read_memory_mb <- function(field) {
  as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1024
}

# The median time of run(), what its first call adds to the peak resident memory, and
# extract(result of the first call).
measure_call <- function(run, extract = function(result) NULL) {
  run_in_child(suppressMessages(suppressWarnings({
    # Inherited garbage would otherwise be freed during the call, and hide what it allocates.
    gc()
    writeLines("5", "/proc/self/clear_refs")
    initial_mb <- read_memory_mb("VmRSS")
    result <- NULL
    first <- time_call(function() result <<- run())
    mb <- read_memory_mb("VmHWM") - initial_mb
    result <- extract(result)
    list(seconds = compute_median_seconds(run, first), mb = mb, value = result)
  })))
}

measure_seconds <- function(run) measure_call(run)$seconds

# Runs the quoted `calls` in a new R process with the variables of `environment`. Each call sees the
# corresponding element of `inputs` as `x`. Returns their times, or a list of their values.
run_in_new_process <- function(calls, inputs, environment, output = "time") {
  path <- tempfile(fileext = ".rds")
  on.exit(unlink(path))
  job <- list(calls = calls, inputs = inputs, output = output, settings = settings)
  saveRDS(job, path, compress = FALSE)
  status <- system2(file.path(R.home("bin"), "Rscript"),
                    shQuote(c(file.path(script_directory, "worker.R"), script_directory, path)),
                    env = paste0(names(environment), "=", shQuote(environment)))
  if (status != 0) stop("worker.R ended with status ", status, ".", call. = FALSE)
  readRDS(path)
}

# The same with the package in the library given by --previous, or NA without that option. The BLAS
# gets one thread, because more slow version 0.1.0 down.
run_previous_version <- function(calls, inputs, output = "time") {
  if (is.null(settings$previous)) return(rep(NA, length(calls)))
  run_in_new_process(calls, inputs, c(R_LIBS = settings$previous, OPENBLAS_NUM_THREADS = 1), output)
}

measure_quoted_call <- function(call, x) measure_seconds(function() eval(call, list(x = x)))

format_number <- function(x) {
  ifelse(is.na(x), "", trimws(formatC(signif(x + 0, 3), 3, format = "fg", big.mark = ",")))
}

format_duration <- function(seconds) {
  text <- ifelse(seconds < 1, paste(format_number(1000 * seconds), "ms"),
                 paste(format_number(seconds), "s"))
  ifelse(is.na(seconds), "", text)
}

format_shape <- function(...) paste(formatC(c(...), format = "d", big.mark = ","), collapse = " x ")

format_code <- function(text) sprintf("`%s`", text)

print_row <- function(...) {
  cat("|", paste(c(...), collapse = " | "), "|\n")
  flush(stdout())
}

print_header <- function(title, ...) {
  cat("\n## ", title, "\n\n", sep = "")
  print_row(...)
  cat("|", strrep("---|", length(c(...))), "\n", sep = "")
}

# Whether the `packages` are installed and the `option` is set. If not, reports what is skipped.
is_available <- function(description, packages = NULL, option = NULL) {
  missing <- c(Filter(function(name) !requireNamespace(name, quietly = TRUE), packages),
               sprintf("--%s", setdiff(option, names(settings))))
  if (length(missing) > 0) message("Skipping ", description, ", which needs ", toString(missing))
  length(missing) == 0
}

wrap_in_png_device <- function(draw) {
  function() {
    grDevices::png(file.path(tempdir(), "plot.png"), 1000, 700)
    on.exit(grDevices::dev.off())
    draw()
  }
}
