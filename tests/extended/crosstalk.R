# Calibrates `crosstalk`, `near_gaussian` and estimate_component_count(), and fails if a limit is
# exceeded.
# Usage, from the package's root: Rscript tests/extended/crosstalk.R [seed_count] [first_seed]
library(radical)
source("tests/testthat/helper-crosstalk.R")

arguments <- replace(c(300, 1), seq_along(commandArgs(TRUE)), as.integer(commandArgs(TRUE)))

# Families with many components get fewer seeds.
select_seeds <- function(family) {
  component_count <- nrow(family()$mixing)
  arguments[2] - 1 + seq_len(ceiling(arguments[1] * min(1, 4 / component_count)))
}

draw_trimodal <- function(n) sample(c(-3, 0, 3), n, TRUE, c(1, 4, 1)) + rnorm(n, sd = 0.4)
sizes <- stats::setNames(nm = c(2, 3, 4, 8, 16, 32, 64))
define_sized_families <- function(draw) {
  lapply(sizes, function(size) define_family(200 * size, size, draw))
}

# Each group has its own limits.
groups <- list(
  independent = c(crosstalk_families[c("laplace", "cauchy")], list(
    uniform = define_family(2000, 4, runif),
    exponential = define_family(2000, 4, rexp),
    t5 = define_family(2000, 4, function(n) rt(n, 5)),
    trimodal = define_family(10000, 20, draw_trimodal)
  )),
  other = c(crosstalk_families[c("autocorrelated", "shared_volatility", "clipped")], list(
    t5_100_rows = define_family(100, 4, function(n) rt(n, 5)),
    shared_volatility_2000_rows =
      define_scaled_family(2000, 4, function(n) rt(n, 6), draw_volatility),
    laplace_ar = define_family(2000, 4, define_autoregression(0.5, draw_laplace_values)),
    rounded = function() {
      mixture <- mix_randomly(draw_columns(3000, 3, runif), qr.Q(qr(matrix(rnorm(9), 3))))
      list(x = round(mixture$x), mixing = mixture$mixing)
    },
    poisson = define_family(5000, 6, function(n) rpois(n, 1)),
    # A source needs at least one event.
    binary = define_family(200, 3, function(n) replace(rbinom(n, 1, 0.05), sample(n, 1), 1)),
    spikes = define_family(20000, 5, function(n) rnorm(n) + 50 * (seq_len(n) %in% sample(n, 10)))
  )),
  noisy = c(crosstalk_families["noise_15_db"], list(
    noise_20_db = define_family(20000, 4, draw_laplace_values, define_sensor_noise(20)),
    noise_30_db = define_family(5000, 4, draw_laplace_values, define_sensor_noise(30)),
    eight_sources = define_family(5000, 8, draw_laplace_values, define_sensor_noise(20)),
    uniform = define_family(5000, 4, runif, define_sensor_noise(20)),
    cauchy_reduction = function() {
      mixture <- mix_randomly(draw_columns(5000, 3, rcauchy), matrix(rnorm(30), 3))
      mixture$x <- mixture$x + rnorm(50000, sd = 0.2)
      mixture
    }
  )),
  unresolved = c(
    crosstalk_families[c("noise", "autoregressive", "random_walks", "multivariate_t")],
    spherical_pair = define_scaled_family(2000, 2, rnorm, draw_t4_scale),
    gaussian = define_sized_families(rnorm)
  ),
  laplace = define_sized_families(draw_laplace_values)
)

summarize_family <- function(family, method) {
  results <- measure_crosstalk(family, select_seeds(family), method)
  data.frame(marked = mean(results$is_marked), ratio = compute_median_ratio(results),
             ratio_over_0.01 = compute_median_ratio(results[results$true > 0.01, ]),
             missed = compute_missed_fraction(results))
}

is_ratio_bounded <- function(table) is.na(table$ratio_over_0.01) | table$ratio_over_0.01 <= 2

check_limits <- list(
  independent = function(table) {
    table$ratio >= 0.6 & table$ratio <= 1.3 & is_ratio_bounded(table) & table$marked <= 0.02
  },
  other = is_ratio_bounded,
  noisy = is_ratio_bounded,
  unresolved = function(table) table$marked >= 0.95,
  laplace = function(table) table$marked <= 0.02
)

report_group <- function(name, method) {
  table <- do.call(rbind, lapply(groups[[name]], summarize_family, method))
  passed <- check_limits[[name]](table) & table$missed <= 0.02
  print(cbind(round(table, 3), passed))
  passed
}

passed <- unlist(lapply(names(groups), function(name) {
  cat("\nunmix(),", name, "\n")
  report_group(name, unmix)
}))
groups$independent$trimodal <- NULL
for (method in c("unmix_fastica", "unmix_infomax")) {
  cat("\n", method, "(), independent\n", sep = "")
  passed <- c(passed, report_group("independent", match.fun(method)))
}

counts <- vapply(arguments[2] - 1 + seq_len(arguments[1]), function(seed) {
  set.seed(seed)
  noise <- draw_columns(2000, 30, rnorm)
  sources <- cbind(draw_columns(2000, 5, draw_laplace_values), noise[, 1:25])
  c(estimate_component_count(mix_randomly(sources)$x), estimate_component_count(noise))
}, integer(2))
fractions <- rowMeans(counts == c(5, 0))
cat(sprintf("\nestimate_component_count(): 5 of 30 in %.0f%% of seeds, and 0 on noise in %.0f%%\n",
            100 * fractions[1], 100 * fractions[2]))
stopifnot(all(passed), fractions >= 0.95)
