draw_mixing <- function(k, p = k) matrix(rnorm(k * p), k)
draw_laplace_sources <- function(n, k) matrix(draws$laplace(n * k), n)
round_to_float <- function(x) {
  replace(x, TRUE, readBin(writeBin(c(x), raw(), size = 4), "double", length(x), size = 4))
}

# Calls check(fit) for each method, with a different seed each time.
check_with_seeds <- function(fits, check) {
  for (seed in 1:2) withr::with_seed(seed, check_each(fits, check))
}

test_that("the weights whiten the data, and the loadings are the regression on the result", {
  withr::local_seed(1)
  for (case in 1:20) {
    n <- sample(c(6, 50, 300), 1)
    p <- sample(2:12, 1)
    k <- sample(min(n - 1, p), 1)
    x <- matrix(rnorm(n * p, 100), n) %*% (draw_mixing(p) * rep(10^runif(p, -3, 3), each = p))
    whitening <- compute_whitening(x, NULL, k, get_runtime_settings(), scale = case %% 2 == 0)
    centered <- sweep(x, 2, whitening$center)
    z <- centered %*% whitening$weights
    expect_equal(whitening$rank, min(n - 1, p))
    expect_equal(whitening$center, colMeans(x))
    expect_equal(crossprod(z) / n, diag(k))
    expect_equal(whitening$loadings, crossprod(z, centered) / n)
  }
})

test_that("rounding error is not a dimension", {
  check_with_seeds(all_fits, function(fit) {
    x <- 10 * draw_laplace_sources(2000, 7) %*% draw_mixing(7, 8)
    x <- x - rowMeans(x)
    for (rounded in list(round(x, 2), round_to_float(x + 3e4))) {
      expect_warning(result <- fit(rounded), "rank 7", class = "radical_warning_rank_deficient")
      expect_identical(ncol(result$sources), 7L)
    }
  })
})

test_that("a large condition number does not lower the rank", {
  check_with_seeds(all_fits, function(fit) {
    sources <- draw_laplace_sources(2000, 3)
    x <- sources %*% (c(1e7, 1, 1) * draw_mixing(3))
    expect_gt(min(cancor(expect_silent(fit(x))$sources, sources)$cor), 0.9999)
    x <- sources %*% draw_mixing(3)
    x[5, ] <- 1e9
    expect_identical(ncol(expect_silent(fit(x))$sources), 3L)
  })
})

test_that("a reduction finds the sources in columns of small units", {
  check_with_seeds(ica_fits, function(fit) {
    sources <- draw_laplace_sources(3000, 4)
    x <- cbind(1e-5 * sources[, 1:2] %*% draw_mixing(2, 4), 1e-13 * sources %*% draw_mixing(4)) *
      (1 + rnorm(24000, sd = 0.01))
    expect_gt(min(match_sources(fit(x, 4), sources)$correlation), 0.99)
  })
})

test_that("a fill value does not affect the other rows", {
  check_with_seeds(all_fits, function(fit) {
    x <- draw_laplace_sources(1000, 3) %*% draw_mixing(3)
    expected <- fit(x[-1, ])
    for (value in c(1e20, 9.97e36)) {
      result <- fit(replace(x, 1, value))
      expect_true(1 %in% result$excluded_rows)
      expect_equal(result$sources[-1, ], expected$sources)
      expect_equal(reconstruct(result)[-1, ], x[-1, ])
    }
  })
})
