test_that("the cross-talk is calibrated for independent, autocorrelated and dependent sources", {
  for (name in c("laplace", "autocorrelated", "shared_volatility")) {
    results <- measure_crosstalk(crosstalk_families[[name]], 1:8)
    expect_lt(mean(results$is_marked), 0.2, label = name)
    expect_gt(compute_median_ratio(results), 0.6, label = name)
    expect_lt(compute_median_ratio(results), 1.5, label = name)
  }
})

test_that("FastICA and InfoMax report their own cross-talk", {
  # On uniform sources both are several times less accurate than unmix().
  for (method in list(unmix_fastica, unmix_infomax)) {
    ratio <- compute_median_ratio(measure_crosstalk(define_family(2000, 4, runif), 1:4, method))
    expect_equal(ratio, 1, tolerance = 0.3)
    expect_true(all(measure_crosstalk(define_family(500, 3, rnorm), 1:2, method)$is_marked))
  }
  mismatched <- function(...) unmix_infomax(..., distribution = "super")
  expect_gt(min(measure_crosstalk(define_family(2000, 3, runif), 1, mismatched)$reported), 0.3)
  expect_named(summary(unmix_pca(USArrests)), c("variance", "skewness", "kurtosis", "negentropy"))
})

test_that("long inputs are calibrated, whether or not a subsample is conclusive", {
  for (draw in list(draw_laplace_values, define_autoregression(0.9, function(n) rexp(n)^2))) {
    ratio <- compute_median_ratio(measure_crosstalk(define_family(70000, 4, draw), 1:3))
    expect_gt(ratio, 0.6)
    expect_lt(ratio, 1.5)
  }
})

test_that("SOBI is measured against the temporal model", {
  family <- function() {
    mix_randomly(sapply(c(0.8, 0.3, -0.5), function(a) define_autoregression(a)(3000)))
  }
  results <- measure_crosstalk(family, 1:4, unmix_sobi)
  expect_false(any(results$is_marked))
  expect_equal(compute_median_ratio(results), 1, tolerance = 0.5)
  expect_true(all(measure_crosstalk(family, 1, unmix_jade)$is_marked))
  expect_gt(min(measure_crosstalk(crosstalk_families$laplace, 1, unmix_sobi)$reported), 0.1)
})

test_that("components that the data do not determine are marked", {
  for (name in c("noise", "autoregressive", "random_walks", "multivariate_t")) {
    results <- measure_crosstalk(crosstalk_families[[name]], if (name == "noise") 1 else 1:6)
    expect_gt(mean(results$is_marked), 0.9, label = name)
    expect_gte(min(results$reported[results$is_marked]), 0.5, label = name)
  }
})

test_that("only the unresolved subspace is marked", {
  withr::local_seed(1)
  spherical <- draw_columns(4000, 2, rnorm) * draw_t4_scale(4000)
  for (unresolved in list(draw_columns(4000, 6, rnorm), spherical)) {
    sources <- cbind(draw_columns(4000, 3, draw_laplace_values), unresolved)
    fit <- unmix(mix_randomly(sources)$x)
    expect_setequal(which(!fit$near_gaussian), match_sources(fit, sources[, 1:3])$component)
  }
})

test_that("periodic, multimodal and sparse sources are resolved", {
  withr::local_seed(1)
  time <- seq_len(2000) / 250
  # These weights give three modes the smooth score of a Gaussian.
  draw_trimodal <- function(n) sample(c(-3, 0, 3), n, TRUE, c(23, 54, 23)) + rnorm(n, sd = 0.4)
  inputs <- list(
    periodic = cbind(sin(2 * time), sign(sin(3 * time)), time %% 1) + rnorm(6000, sd = 0.1),
    trimodal = draw_columns(2000, 3, draw_trimodal),
    sparse = draw_columns(5000, 3, function(n) rbinom(n, 1, 0.02))
  )
  for (name in names(inputs)) {
    expect_false(any(unmix(mix_randomly(inputs[[name]])$x)$near_gaussian), label = name)
  }
})

test_that("a small cross-talk between sparse sources is not taken for dependence", {
  family <- define_family(5000, 3, function(n) rbinom(n, 1, 0.01) * rnorm(n))
  expect_lt(max(measure_crosstalk(family, 1:3)$reported), 0.05)
})

test_that("a distortion that biases the fit raises the cross-talk", {
  results <- measure_crosstalk(crosstalk_families$clipped, 1:8)
  expect_gt(stats::median(results$reported), 0.05)
  expect_lt(compute_median_ratio(results), 2)

  mixture <- withr::with_seed(1, mix_randomly(draw_columns(20000, 3, draw_laplace_values),
                                              toeplitz(c(1, 0.5, 0.25))))
  expect_lt(max(summary(unmix(mixture$x))$crosstalk), 0.02)
  noisy <- mixture$x + withr::with_seed(2, rnorm(60000, sd = 0.3))
  expect_gt(max(summary(unmix(noisy))$crosstalk), 0.05)
})

test_that("the cross-talk follows the bias from sensor noise", {
  results <- measure_crosstalk(crosstalk_families$noise_15_db, 1:20)
  expect_gt(mean(results$true > 0.3), 0.1)
  expect_lte(compute_missed_fraction(results), 0.02)
  expect_gt(compute_median_ratio(results), 0.6)
  expect_lt(compute_median_ratio(results), 2)
})

test_that("a source under the noise raises the cross-talk, and a Gaussian source does not", {
  withr::local_seed(1)
  sources <- draw_columns(5000, 4, draw_laplace_values)
  # The last two sources reach the sensors in the same proportions.
  mixing <- toeplitz(0.3^(0:3))[c(1, 2, 3, 3), ] * c(1, 1, 1, 0.5)
  fit <- unmix(define_sensor_noise(15)(mix_randomly(sources, mixing)$x))
  expect_gt(summary(fit)$crosstalk[match_sources(fit, sources[, 1:3])$component[3]], 0.1)

  sources[, 4] <- rnorm(5000)
  for (mixing in list(diag(4), toeplitz(0.9^(0:3)))) {
    expect_lt(max(summary(unmix(mix_randomly(sources, mixing)$x))$crosstalk), 0.05)
  }
})

test_that("the cross-talk between Cauchy sources is calibrated, also where it is large", {
  results <- measure_crosstalk(crosstalk_families$cauchy, 1:30)
  expect_gt(compute_median_ratio(results), 0.6)
  expect_lt(compute_median_ratio(results), 1.3)
  expect_lt(compute_median_ratio(results[results$true > 0.01, ]), 2)
})

test_that("a component whose variance lies in one row is assessed on the other rows", {
  sources <- withr::with_seed(1, draw_columns(300, 3, draw_laplace_values))
  sources[1, 1] <- 300
  # This option keeps every row in the fit.
  fit <- unmix(sources %*% toeplitz(c(1, 0.5, 0.25)), orthogonal = TRUE)
  expect_gt(summary(fit)$crosstalk[match_sources(fit, sources)$component[1]], 0.03)
})

test_that("a spherical pair is marked, and sources that share a volatility are not", {
  results <- measure_crosstalk(define_scaled_family(2000, 2, rnorm, draw_t4_scale), 1:100)
  expect_gte(mean(results$is_marked), 0.95)
  family <- define_scaled_family(2000, 4, function(n) rt(n, 6), draw_volatility)
  expect_lt(mean(measure_crosstalk(family, 1:30)$is_marked), 0.2)
})

test_that("rare spikes in Gaussian noise are not taken for a spherical pair", {
  family <- define_family(5000, 2, function(n) rnorm(n) + 50 * (seq_len(n) %in% sample(n, 4)))
  expect_false(any(measure_crosstalk(family, 1:30)$is_marked))
})

test_that("rounding error counts where the mixing matrix amplifies it", {
  sources <- withr::with_seed(1, draw_columns(5000, 3, function(n) rt(n, 5)))
  mixture <- mix_randomly(sources, 4 * toeplitz(c(1, 0.8, 0.7)))
  fit <- unmix(round(mixture$x))
  expect_gt(min(summary(fit)$crosstalk), 1.3 * max(summary(unmix(mixture$x))$crosstalk))
  ratios <- compute_true_crosstalk(coef(fit), mixture$mixing) / summary(fit)$crosstalk
  expect_lt(stats::median(ratios), 2)
})

test_that("sorting a table by a column is not taken for autocorrelation", {
  x <- withr::with_seed(1, crosstalk_families$laplace())$x
  expect_equal(summary(unmix(x[order(x[, 2]), ]))$crosstalk, summary(unmix(x))$crosstalk,
               tolerance = 0.25)
})
