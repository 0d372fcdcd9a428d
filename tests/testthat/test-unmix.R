draw_finite_variance <- function(n) sample(draws[1:5], 1)[[1]](n)

compute_mean_error <- function(fit, seeds, generate_data) {
  mean(vapply(seeds, function(seed) {
    data <- generate_data(seed)
    amari_error(fit(data$x), data$mixing)
  }, numeric(1)))
}

test_that("it has well under FastICA's error on varied sources", {
  generate_data <- function(seed) generate_mixture(1000, 4, draw_finite_variance, seed)
  expect_lt(compute_mean_error(unmix, 1:15, generate_data),
            0.6 * compute_mean_error(unmix_fastica, 1:15, generate_data))
})

test_that("it separates sources that have a Gaussian's kurtosis", {
  comb <- function(n) sample(c(-1, 0, 1), n, TRUE, c(1, 4, 1)) + rnorm(n, sd = 0.15)
  generate_data <- function(seed) generate_mixture(2000, 3, comb, seed)
  expect_lt(compute_mean_error(unmix, 1:5, generate_data), 0.03)
})

test_that("it finds many sources in few rows, and does not go on to fit their noise", {
  generate_data <- function(seed) generate_uniform_mixture(1500, 36, seed)
  expect_lt(compute_mean_error(unmix, 1:2, generate_data), 0.3)
  generate_data <- function(seed) generate_laplace_mixture(3000, 36, seed)
  expect_lt(compute_mean_error(unmix, 1, generate_data),
            0.9 * compute_mean_error(unmix_fastica, 1, generate_data))
})

test_that("outliers do not steer it", {
  for (outliers in list(c(count = 1, size = 50), c(count = 25, size = 5))) {
    generate_data <- function(seed) {
      data <- generate_mixture(1000, 2, draw_finite_variance, seed)
      withr::local_seed(seed)
      at <- cbind(sample(1000, outliers[["count"]]), sample(2, outliers[["count"]], TRUE))
      data$x[at] <- data$x[at] + outliers[["size"]] * apply(data$x, 2, sd)[at[, 2]]
      data
    }
    expect_lt(compute_mean_error(unmix, 1:20, generate_data), 0.045)
  }
  data <- generate_uniform_mixture(1000, 2)
  x <- rbind(data$sources, c(80, -60)) %*% data$mixing
  expect_identical(unmix(x)$outliers, 1L)
  expect_output(print(unmix(x)), "1 row excluded")
})

test_that("rare large events in one source are signal", {
  withr::local_seed(1)
  blinks <- rnorm(6000) + 30 * (1:6000 %% 1000 < 12)
  beats <- rnorm(6000) + 15 * (1:6000 %% 187 == 0)
  data <- mix_sources(cbind(blinks, beats, sin(1:6000 / 5), runif(6000)))
  expect_gt(min(match_sources(unmix(data$x), data$sources)$correlation), 0.995)
})

test_that("long silence does not hide the sources", {
  data <- mix_sources(rbind(matrix(0, 6000, 3), generate_laplace_mixture(4000, 3)$sources))
  expect_separates(unmix(data$x), data$mixing, 0.05)
})

test_that("differences help every method on smooth sources", {
  data <- mix_sources(apply(generate_laplace_mixture(5000, 3)$sources, 2, cumsum))
  check_each(ica_fits, function(fit) {
    filtered <- fit(data$x, prefilter = "difference")
    expect_gt(min(match_sources(filtered, data$sources)$correlation), 0.995)
    expect_equal(unname(colMeans(filtered$sources^2)), rep(1, 3))
  })
  expect_error(unmix(cbind(data$x, 1:5000), prefilter = "difference"), "straight trend")
})

test_that("the expected cross-talk is near the true one for smooth densities", {
  smooth <- function(n) sample(list(draws$student, draws$bimodal, rlogis), 1)[[1]](n)
  ratios <- vapply(1:10, function(seed) {
    data <- generate_mixture(4000, 6, smooth, seed)
    fit <- unmix(data$x)
    gains <- (data$mixing %*% coef(fit))^2
    sqrt(colSums(gains) / apply(gains, 2, max) - 1) / summary(fit)$crosstalk
  }, numeric(6))
  expect_gt(mean(ratios > 0.5 & ratios < 2), 0.8)
})

test_that("two Gaussian sources among five are flagged, and one is not", {
  withr::local_seed(1)
  sources <- cbind(rnorm(5000), rnorm(5000), runif(5000), rexp(5000), draws$laplace(5000))
  fit <- unmix(mix_sources(sources)$x)
  order <- match_sources(fit, sources)$component
  expect_identical(summary(fit)$near_gaussian[order], c(TRUE, TRUE, FALSE, FALSE, FALSE))
  expect_output(print(summary(fit)), "Too near Gaussian to be told apart: IC., IC.")
  expect_false(any(summary(unmix(mix_sources(sources[, -1])$x))$near_gaussian))
})

test_that("components stay distinct with barely more rows than columns", {
  for (seed in 1:16) {
    x <- withr::with_seed(seed, matrix(rbinom(23 * 21, 1, 0.5), 23))
    fit <- suppressWarnings(unmix(x))
    expect_lt(kappa(fit$sources, exact = TRUE), 50)
    expect_equal(unname(reconstruct(fit)), x)
  }
})

test_that("orthogonal components are exactly uncorrelated, and still separate", {
  data <- generate_mixture(3000, 4, draw_finite_variance)
  returns <- diff(log(EuStockMarkets))
  random_walks <- ts(apply(data$x, 2, cumsum))
  for (x in list(data$x, round(4 * data$x), returns, random_walks, rbind(data$x, 1e4))) {
    fit <- unmix(x, orthogonal = TRUE)
    sources <- matrix(fit$sources, ncol = 4)[get_included_rows(fit), ]
    expect_equal(crossprod(sources) / nrow(sources), diag(4), tolerance = 1e-10)
  }
  expect_identical(fit$excluded_rows, 3001L)
  expect_separates(fit, data$mixing, 0.1)
  expect_length(unmix(returns, orthogonal = TRUE)$excluded_rows, 0)
  expect_error(unmix(data$x, orthogonal = NA), class = "radical_error_invalid_argument")
})
