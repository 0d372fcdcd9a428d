for (name in names(fit_case_generators)) {
  test_that(sprintf("unmix() separates the case %s", name), {
    for (seed in c(2, 5)) expect_gte(compute_fit_case_margin(name, seed), 0)
  })
}

test_that("unmix() is not behind FastICA on a sample of the sweep", {
  peers <- list(function(x) coef(unmix_fastica(x, max_iterations = 200)))
  results <- do.call(rbind, lapply(1:120, function(seed) {
    run_sweep_case(generate_sweep_case(seed, 4000, 8), peers)
  }))
  expect_gt(nrow(results), 60)
  expect_lte(sum(results$has_failed), 2)
  expect_false(any(results$has_failed & results$crosstalk < 0.05))
})

test_that("an outlier is listed, and the other rows get the result that they have without it", {
  x <- unname(as.matrix(iris[1:4]))
  expected <- unmix(x[-5, ])
  for (value in c(999, 1e20, 9.97e36)) {
    fit <- unmix(replace(x, cbind(5, 2), value))
    expect_identical(fit$excluded_rows, 5L)
    expect_equal(fit$sources[-5, ], expected$sources, tolerance = 1e-3)
    expect_equal(summary(fit)$kurtosis, summary(expected)$kurtosis, tolerance = 1e-3)
  }
})

test_that("an outlier does not take a dimension of a reduction", {
  withr::local_seed(1)
  sources <- draw_laplace_matrix(2000, 3)
  x <- sources %*% draw_gaussian_matrix(3, 8) + rnorm(16000, sd = 0.05)
  x[7, 2] <- 5000
  fit <- unmix(x, 3)
  expect_identical(fit$excluded_rows, 7L)
  expect_gt(min(match_sources(fit$sources[-7, ], sources[-7, ])$correlation), 0.99)
})

test_that("a burst of noise is excluded, and the blinks beside it are not", {
  withr::local_seed(1)
  blink_rows <- which(1:6000 %% 500 < 8)
  sources <- cbind(rnorm(6000) + 25 * (1:6000 %in% blink_rows), draw_laplace_matrix(6000, 7))
  x <- sources %*% draw_gaussian_matrix(8)
  expected <- unmix(x)
  burst_rows <- 3100:3163
  x[burst_rows, ] <- x[burst_rows, ] + rnorm(64 * 8, sd = 60)
  fit <- unmix(x)
  expect_true(all(burst_rows %in% fit$excluded_rows))
  expect_lte(length(fit$excluded_rows), length(burst_rows) + 2)
  expect_false(any(blink_rows %in% fit$excluded_rows))
  expect_equal(summary(fit)$kurtosis, summary(expected)$kurtosis, tolerance = 0.05)
})

test_that("clean mixtures rarely lose a row", {
  counts <- vapply(1:40, function(seed) {
    draw_source <- draws[[c("laplace", "uniform", "exponential", "student")[1 + seed %% 4]]]
    length(unmix(generate_mixture(2000, 2 + seed %% 5, draw_source, seed)$x)$excluded_rows)
  }, integer(1))
  expect_lte(sum(counts > 0), 4)
  expect_lte(max(counts), 3)
})

test_that("the components do not depend on the order of the rows", {
  for (row_count in c(2000, 10000)) {
    x <- generate_mixture(row_count, 20, function(n) rt(n, 20))$x
    expected <- unmix(x)$sources
    for (rows in list(row_count:1, withr::with_seed(1, sample(row_count)))) {
      expect_gt(min(match_sources(unmix(x[rows, ]), expected[rows, ])$correlation), 0.99)
    }
  }
})
