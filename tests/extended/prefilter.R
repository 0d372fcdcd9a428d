# Checks that prefilter = "auto" has at most 1.2 times the mean error of prefilter = "none", for
# each family of sources, distortion, type of series and method, in a few minutes.
#   Rscript tests/extended/prefilter.R [cases per condition] [first seed]
library(radical)
for (helper in c("sweep", "structure")) source(sprintf("tests/testthat/helper-%s.R", helper))

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
case_count <- c(arguments, 24)[1]
first_seed <- c(arguments[-1], 1)[1]
max_error_ratio <- 1.2

draw_slow_wave <- function(n) {
  phase <- cumsum(rnorm(n, 1, 0.5)) * 10^runif(1, -2.3, -1.3)
  switch(sample(3, 1), sin(2 * pi * phase), phase %% 1, sign(sin(2 * pi * phase)))
}

filter_innovations <- function(n, coefficient) {
  as.vector(stats::filter(rexp(n) - rexp(n), coefficient, "recursive"))
}

# Each returns n x k sources. White sources get no filter, so all families have slow ones.
repeat_source <- function(draw_source) function(n, k) replicate(k, draw_source(n))
add_white_sources <- function(draw_source, family = "continuous") {
  function(n, k) cbind(draw_source(n), replicate(k - 1, source_families[[family]](n)))
}
families <- list(
  periodic = repeat_source(source_families$periodic),
  slow_waves = repeat_source(draw_slow_wave),
  autoregressive = repeat_source(function(n) filter_innovations(n, runif(1, 0.3, 0.98))),
  gaussian = function(n, k) sapply(seq(0.95, -0.5, length.out = k), draw_autoregression, n = n),
  steps = repeat_source(function(n) runif(n)[1 + cumsum(runif(n) < 10^runif(1, -1.7, -1))]),
  pulses = repeat_source(function(n) {
    as.vector(stats::filter(runif(n) < 0.02, dnorm(-15:15, sd = runif(1, 1, 5)), circular = TRUE))
  }),
  voices = repeat_source(draw_voice),
  one_wave = add_white_sources(draw_slow_wave),
  wave_and_discrete = add_white_sources(draw_slow_wave, "discrete"),
  wave_and_heavy_tailed = add_white_sources(draw_slow_wave, "heavy_tailed"),
  trend = add_white_sources(seq_len),
  random_walk = add_white_sources(function(n) filter_innovations(n, 1))
)

conditions <- list(
  clean = identity,
  noise_40_dB = function(x) add_white_noise(x, 40),
  noise_20_dB = function(x) add_white_noise(x, 20),
  rounding = function(x) round(x / get_column_sd(x) / 10^runif(1, -2, -0.5)),
  outliers = function(x) distortions$outliers(x, diag(ncol(x)))[, ],
  drift = function(x) {
    drift <- replicate(ncol(x), stats::spline(rnorm(12), n = nrow(x))$y)
    x + drift * sd(x) * 10^runif(1, -0.5, 1.5)
  }
)
series_types <- list(ts = ts, recording = function(x) as_signals(x, rate = 128))
methods <- list(unmix = unmix, fastica = unmix_fastica)

# The errors per pair of components, with and without the filter, for each type and method.
score_case <- function(seed, family, condition) {
  set.seed(seed)
  k <- c(2, 3, 4, 8)[seed %% 4 + 1]
  mixture <- mix_ordered_sources(families[[family]](round(10^runif(1, 3, 4)), k))
  x <- conditions[[condition]](mixture$x)
  scores <- expand.grid(type = names(series_types), method = names(methods), seed = seed,
                        family = family, condition = condition, stringsAsFactors = FALSE)
  cbind(scores, t(mapply(function(type, method) {
    fit_with <- function(prefilter) {
      suppressWarnings(methods[[method]](series_types[[type]](x), prefilter = prefilter))
    }
    fit <- fit_with("auto")
    is_filtered <- fit$prefilter != "none"
    fits <- list(auto = fit, none = if (is_filtered) fit_with("none") else fit)
    c(100 / (k - 1) * vapply(fits, compute_separation_error, numeric(1), mixture$mixing),
      filtered = is_filtered)
  }, scores$type, scores$method, USE.NAMES = FALSE)))
}

cases <- expand.grid(index = seq_len(case_count), family = names(families),
                     condition = names(conditions), stringsAsFactors = FALSE)
scores <- do.call(rbind, Map(score_case, first_seed - 1 + seq_len(nrow(cases)), cases$family,
                             cases$condition))
means <- aggregate(cbind(auto, none, filtered) ~ family + condition + type + method, scores, mean)
means$ratio <- means$auto / means$none
print(ftable(round(xtabs(ratio ~ family + type + method + condition, means), 2), row.vars = 1:3))
failures <- means[means$ratio > max_error_ratio, ]
print(failures, digits = 3)
quit(status = as.integer(nrow(failures) > 0))
