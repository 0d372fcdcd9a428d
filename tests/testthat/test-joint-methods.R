generate_ar_mixture <- function(n, coefficients = c(0.9, 0.5, 0, -0.6), seed = 1) {
  mix_sources(withr::with_seed(seed, {
    sapply(coefficients, function(a) stats::filter(rnorm(n), a, "recursive"))
  }))
}

test_that("SOBI and JADE agree with the JADE package", {
  skip_if_not_installed("JADE")
  for (seed in 1:3) {
    x <- generate_ar_mixture(700 * seed, seed = seed)$x
    for (lags in list(NULL, c(2, 3, 300))) {
      # The package divides the covariance by n - 1.
      expected <- JADE::SOBI(x, if (is.null(lags)) 12 else lags, eps = 1e-10)$S *
        sqrt(nrow(x) / (nrow(x) - 1))
      actual <- unmix_sobi(x, lags = lags, tolerance = 1e-10)$sources
      expect_lt(compute_source_difference(actual, matrix(expected, nrow(x))), 1e-7)
    }
    x <- generate_laplace_mixture(700 * seed, 3 * seed, seed)$x
    expect_lt(compute_source_difference(unmix_jade(x)$sources, JADE::JADE(x)$S), 1e-4)
  }
})

test_that("SOBI separates Gaussian sources by their spectra, and JADE others by their kurtosis", {
  data <- generate_ar_mixture(10000)
  expect_separates(unmix_sobi(data$x), data$mixing, 0.06)
  data <- generate_uniform_mixture(10000, 4)
  expect_separates(unmix_jade(data$x), data$mixing, 0.04)
})

test_that("a lag does not span a gap in the rows", {
  x <- generate_ar_mixture(1000)$x
  rows <- setdiff(1:1000, c(3, 6, 236:242, 480, 700:720, 999))
  fit <- unmix_sobi(x, lags = 3, subset = rows, tolerance = 1e-12)
  # With one lag, the covariance at that lag becomes exactly diagonal.
  first_rows <- rows[(rows + 1) %in% rows & (rows + 2) %in% rows & (rows + 3) %in% rows]
  covariance <- crossprod(fit$sources[first_rows, ], fit$sources[first_rows + 3, ]) / 1000
  expect_lt(max(abs((covariance + t(covariance))[upper.tri(covariance)])), 1e-12)
})

test_that("the default lags suit images and short inputs", {
  x <- generate_ar_mixture(600)$x
  expect_identical(unmix_sobi(x)$lags, 1:12)
  expect_identical(unmix_sobi(x[1:8, 1:2])$lags, 1:7)
  expect_identical(unmix_sobi(as_signals(x, size = c(20, 30)))$lags, c(1:2, 18:22, 38:42))
})

test_that("a converged fit is a fixed point, whatever the threads and kernels", {
  x <- generate_ar_mixture(30000)$x^3
  for (method in list(unmix_sobi, unmix_jade)) {
    fit <- withr::with_options(list(radical.threads = 2), method(x))
    expect_identical(withr::with_options(list(radical.threads = 1), method(x)), fit)
    expect_equal(coef(withr::with_options(list(radical.kernels = "baseline"), method(x))),
                 coef(fit), tolerance = 1e-6)
    expect_identical(method(x, start = fit)$iterations, 0L)
    expect_warning(method(x, max_iterations = 1), class = "radical_warning_no_convergence")
    expect_equal(dim(coef(method(x, 1))), c(4, 1))
  }
})

test_that("invalid lags and too many components are errors", {
  x <- generate_ar_mixture(100)$x
  for (lags in list(0, 1.5, c(1, 1), NA, Inf, "1", numeric(), 1:1001)) {
    expect_error(unmix_sobi(x, lags = lags), "`lags`", class = "radical_error_invalid_argument")
  }
  expect_error(unmix_sobi(x, lags = c(1, 100)), "lag 100", class = "radical_error_lag_range")
  expect_error(unmix_sobi(x, subset = seq(1, 99, 2)), class = "radical_error_lag_range")
  expect_error(unmix_jade(generate_uniform_mixture(200, 65)$x), "64",
               class = "radical_error_size_limit")
})
