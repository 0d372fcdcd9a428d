# The calls that `code` makes to the graphics engine, as lists of arguments named by routine.
record_plot_calls <- function(code) {
  withr::local_pdf(NULL)
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1]], function(entry) as.list(entry[[2]]))
  names(calls) <- vapply(calls, function(call) c(call[[1]]$name, "")[1], "")
  lapply(calls, `[`, -1)
}

filter_plot_calls <- function(calls, routine) unname(calls[names(calls) == paste0("C_", routine)])

get_plot_text <- function(calls) {
  unlist(lapply(filter_plot_calls(calls, "text"), `[[`, 2), use.names = FALSE)
}

# The arguments of each call that plot(...) makes to the graphics routine `routine`.
record_routine <- function(routine, ...) filter_plot_calls(record_plot_calls(plot(...)), routine)

record_plot_text <- function(...) get_plot_text(record_plot_calls(plot(...)))

expect_plot_error <- function(code, cause, pattern = NULL) {
  testthat::expect_error(record_plot_calls(code), pattern, class = paste0("radical_error_", cause))
}
