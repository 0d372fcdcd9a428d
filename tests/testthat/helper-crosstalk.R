# Families of mixtures on which the cross-talk is calibrated. tests/extended/crosstalk.R runs them
# all. Each is a function that draws list(x, mixing) from the current seed.

draw_columns <- function(row_count, column_count, draw) replicate(column_count, draw(row_count))

mix_randomly <- function(sources, mixing = matrix(stats::rnorm(ncol(sources)^2), ncol(sources))) {
  list(x = matrix(scale(sources), nrow(sources)) %*% mixing, mixing = mixing)
}

define_family <- function(row_count, column_count, draw, distort = identity) {
  function() {
    mixture <- mix_randomly(draw_columns(row_count, column_count, draw))
    mixture$x <- distort(mixture$x)
    mixture
  }
}

# Independent sources that are all multiplied by draw_scale(row_count).
define_scaled_family <- function(row_count, column_count, draw, draw_scale) {
  function() mix_randomly(draw_columns(row_count, column_count, draw) * draw_scale(row_count))
}

draw_laplace_values <- function(n) stats::rexp(n) - stats::rexp(n)

define_autoregression <- function(coefficient, draw = stats::rnorm) {
  function(n) as.vector(stats::filter(draw(n), coefficient, "recursive"))
}

draw_t4_scale <- function(n) sqrt(4 / stats::rchisq(n, 4))

draw_volatility <- function(n) exp(0.12 * define_autoregression(0.95)(n))

clip_first_column <- function(x) {
  x[, 1] <- pmin(x[, 1], stats::quantile(x[, 1], 0.85))
  x
}

# Returns a function that adds noise of one variance to all columns.
define_sensor_noise <- function(snr_db) {
  function(x) x + stats::rnorm(length(x), sd = sqrt(mean(x^2)) * 10^(-snr_db / 20))
}

crosstalk_families <- list(
  laplace = define_family(2000, 4, draw_laplace_values),
  autocorrelated = define_family(10000, 4, define_autoregression(0.9, function(n) rexp(n)^2)),
  shared_volatility = define_scaled_family(4000, 4, function(n) rt(n, 6), draw_volatility),
  clipped = define_family(5000, 3, draw_laplace_values, clip_first_column),
  cauchy = define_family(2000, 4, stats::rcauchy),
  noise_15_db = define_family(5000, 4, draw_laplace_values, define_sensor_noise(15)),
  noise = define_family(2000, 30, stats::rnorm),
  autoregressive = define_family(2000, 4, define_autoregression(0.9)),
  random_walks = define_family(2000, 4, define_autoregression(1)),
  multivariate_t = define_scaled_family(2000, 4, stats::rnorm, draw_t4_scale)
)

compute_true_crosstalk <- function(unmixing, mixing) {
  powers <- (mixing %*% unmixing)^2
  sqrt(pmax(colSums(powers) / apply(powers, 2, max) - 1, 0))
}

# A row for each component of each seed, with the `true` and the `reported` cross-talk.
measure_crosstalk <- function(family, seeds, method = unmix) {
  do.call(rbind, lapply(seeds, function(seed) {
    mixture <- withr::with_seed(seed, family())
    component_count <- if (nrow(mixture$mixing) < ncol(mixture$x)) nrow(mixture$mixing)
    fit <- suppressWarnings(method(mixture$x, n_components = component_count))
    table <- summary(fit)
    data.frame(true = compute_true_crosstalk(coef(fit), mixture$mixing),
               reported = table$crosstalk, is_marked = table$near_gaussian)
  }))
}

compute_median_ratio <- function(results) {
  stats::median((results$true / results$reported)[!results$is_marked])
}

compute_missed_fraction <- function(results) mean(results$true > 0.3 & results$reported < 0.1)
