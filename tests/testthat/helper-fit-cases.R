# Mixtures with the distortions of real data, for test-unmix-robustness.R and extended/fit-cases.R.
# Each generator returns the `sources`, their observations `x`, and the `expected` worst
# correlation: a number, or "fastica" for within 0.02 of FastICA's.

draw_gaussian_matrix <- function(row_count, column_count = row_count) {
  matrix(rnorm(row_count * column_count), row_count)
}

draw_rotation <- function(k) qr.Q(qr(draw_gaussian_matrix(k)))

draw_laplace_matrix <- function(n, k) matrix(rexp(n * k) - rexp(n * k), n)

draw_event_indicator <- function(n, event_count) seq_len(n) %in% sample(n, event_count)

new_fit_case <- function(sources, expected, distort = identity,
                         mixing = draw_gaussian_matrix(ncol(sources))) {
  list(sources = sources, x = distort(sources %*% mixing), expected = expected)
}

fit_case_generators <- list(
  rounded_to_few_levels = function() {
    new_fit_case(matrix(runif(9000, -1.7, 1.7), 3000), "fastica", round, draw_rotation(3))
  },
  rounded_to_six_bits = function() {
    new_fit_case(draw_laplace_matrix(30000, 3), "fastica",
                 function(x) round(63 * x / diff(range(x))), draw_rotation(3))
  },
  clipped = function() {
    new_fit_case(draw_laplace_matrix(5000, 3), "fastica", function(x) {
      cbind(pmin(x[, 1], quantile(x[, 1], 0.85)), x[, -1])
    })
  },
  trimodal = function() {
    levels <- sample(c(-3, 0, 3), 2e5, TRUE, c(1, 4, 1))
    new_fit_case(matrix(rnorm(2e5, levels, 0.4), ncol = 20), 0.999)
  },
  # Ten spikes determine a source to a correlation of about 0.9999, under any method.
  spikes = function() {
    new_fit_case(replicate(5, rnorm(5e4) + 50 * draw_event_indicator(5e4, 10)), 0.9998)
  },
  rare_binary = function() new_fit_case(matrix(rbinom(600, 1, 0.05), 200), 0.998),
  two_events = function() new_fit_case(replicate(5, draw_event_indicator(1e4, 2)) + 0, 0.998),
  noisy_cauchy = function() {
    new_fit_case(scale(matrix(rcauchy(15000), 5000)), 0.99,
                 function(x) x + rnorm(length(x), sd = 0.2), draw_gaussian_matrix(3, 10))
  },
  counts = function() new_fit_case(matrix(rpois(2e5, 1), ncol = 20), 0.99)
)

# By how much the worst correlation of unmix() exceeds the expected one.
compute_fit_case_margin <- function(name, seed) {
  case <- withr::with_seed(seed, fit_case_generators[[name]]())
  get_worst_correlation <- function(method) {
    fit <- suppressWarnings(method(case$x, ncol(case$sources)))
    min(match_sources(fit, case$sources)$correlation)
  }
  expected <- case$expected
  if (is.character(expected)) expected <- get_worst_correlation(unmix_fastica) - 0.02
  get_worst_correlation(unmix) - expected
}
