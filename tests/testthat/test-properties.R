generate_random_mixture <- function(seed) {
  shape <- withr::with_seed(seed, c(sample(1500:5000, 1), sample(2:7, 1)))
  generate_mixture(shape[1], shape[2], function(n) sample(draws[1:4], 1)[[1]](n), seed)$x
}

test_that("rescaling or reordering the columns leaves the sources as they are", {
  for (seed in 1:12) {
    x <- generate_random_mixture(seed)
    changed <- withr::with_seed(seed, t(t(x) * 10^runif(ncol(x), -4, 4))[, sample(ncol(x))])
    check_each(ica_fits[c("unmix", "fastica", "infomax")], function(fit) {
      expect_gt(min(match_sources(fit(changed), fit(x))$correlation), 0.9999)
    })
  }
})

test_that("reconstruct() inverts the fit, with any number of components", {
  for (seed in 1:12) {
    x <- generate_random_mixture(seed) + seed
    k <- 1 + seed %% ncol(x)
    check_each(all_fits, function(method) {
      fit <- suppressWarnings(method(x, k))
      expect_equal(reconstruct(fit), x, tolerance = 1e-12)
      expect_equal(reconstruct(fit, 1, newdata = x), reconstruct(fit, 1), tolerance = 1e-12)
    })
  }
})

test_that("results do not depend on the thread count", {
  with_threads <- function(threads, code) withr::with_options(list(radical.threads = threads), code)
  long <- generate_laplace_mixture(30000, 5)$x
  for (x in list(generate_random_mixture(1), generate_random_mixture(2), long)) {
    check_each(all_methods, function(method) {
      expect_identical(with_threads(2, method(x)), with_threads(1, method(x)))
    })
  }
  series <- as_signals(apply(long, 2, cumsum), rate = 128)
  for (highpass in list(NULL, 1)) {
    fit_series <- function() unmix_fastica(series, highpass = highpass)
    expect_identical(with_threads(2, fit_series()), with_threads(1, fit_series()))
  }
})

test_that("every instruction set finds the same sources", {
  for (seed in 1:4) {
    x <- generate_random_mixture(seed)
    check_each(all_methods, function(method) {
      expected <- x %*% method(x)
      for (options in list_runtime_options()) {
        actual <- x %*% withr::with_options(options, method(x))
        expect_lt(compute_source_difference(actual, expected), 0.01)
      }
    })
  }
})
