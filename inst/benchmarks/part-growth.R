# How time grows with the rows and the columns, and the peak memory of large fits.

report_growth <- function(label, fit, n, d, generate = generate_laplace, seed_count = 1,
                          has_wide_case = TRUE) {
  sizes <- list(c(n, d), c(10 * n, d), c(n, 2 * d))[c(TRUE, TRUE, has_wide_case)]
  results <- vapply(sizes, function(size) {
    rowMeans(vapply(get_seeds(seed_count), function(seed) {
      x <- get_input(generate, size, seed)
      result <- measure_call(function() fit(x))
      c(seconds = result$seconds, mb = result$mb, input_mb = 8 * length(x) / 2^20, dim(x))
    }, numeric(5)))
  }, numeric(5))
  print_row(format_code(label), format_shape(results[4:5, 1]), format_duration(results[1, 1]),
            format_number(results[1, ][2:3] / results[1, 1]), round(results[2, 2]),
            format_number(results[2, 2] / results[3, 2]))
}

# The largest inputs take longer to generate than to fit.
input_cache <- new.env()
get_input <- function(generate, size, seed) {
  key <- paste(c(deparse(generate), size, seed), collapse = " ")
  if (is.null(input_cache[[key]])) {
    input_cache[[key]] <- run_in_child(generate(size[1], size[2], seed)$x)
  }
  input_cache[[key]]
}

print_header("Growth", "Call", "Input", "Time", "x for 10 times the rows",
             "x for twice the columns", "MB at 10 times the rows", "Over the input's size")
for (name in c("unmix", "unmix_fastica", "unmix_infomax", "unmix_sobi", "unmix_pca")) {
  report_growth(paste0(name, "()"), get(name), 2e5, 32)
}
report_growth("unmix_jade()", unmix_jade, 5e4, 16)
report_growth("source_model = \"temporal\"", function(x) unmix(x, source_model = "temporal"),
              1e5, 4, generate_nonstationary)
report_growth("source_model = \"spatial\"", function(x) {
  height <- if (settings$is_quick) 20 else 400
  unmix(as_signals(x, size = c(height, nrow(x) / height)))
}, 1e5, 4, generate_nonstationary)
# The number of angles that are sorted varies with the data, so these are means over three inputs.
report_growth("radical()", radical, 5000, 4, seed_count = 3)
report_growth("radical(AUG_FLAG = 0)", function(x) radical(x, AUG_FLAG = 0), 5e4, 4, seed_count = 3)
report_growth("radical()", radical, 2e5, 4, has_wide_case = FALSE)
