test_that("exactly the non-Gaussian components are stable", {
  withr::local_seed(1)
  sources <- cbind(matrix(draws$laplace(4000), 2000), matrix(rnorm(10000), 2000))
  x <- mix_sources(sources)$x
  for (method in ica_fits[c("unmix", "fastica", "infomax")]) {
    fit <- suppressWarnings(method(x))
    stability <- assess_stability(fit, resample_count = 8)
    expect_identical(stability$component, 1:7)
    expect_setequal(which(stability$stability > 0.9), match_sources(fit, sources[, 1:2])$component)
    expect_gte(min(stability$stability), 0)
  }
})

test_that("two Gaussian sources are unstable", {
  withr::local_seed(1)
  stabilities <- replicate(5, {
    fit <- suppressWarnings(unmix(mix_sources(cbind(runif(1000), matrix(rnorm(2000), 1000)))$x))
    sort(assess_stability(fit, 10)$stability)
  })
  expect_lt(mean(stabilities[2, ]), 0.85)
  expect_gt(min(stabilities[3, ]), 0.95)
})

test_that("a direction that is not resolved from the discarded ones is unstable", {
  withr::local_seed(1)
  x <- matrix(rnorm(20000), ncol = 10)
  expect_lt(assess_stability(unmix_pca(x, 1))$stability, 0.6)
  x[, 1] <- 3 * x[, 1]
  expect_gt(assess_stability(unmix_pca(x, 1))$stability, 0.95)
})

test_that("repeated or autocorrelated rows do not make noise look stable", {
  withr::local_seed(1)
  x <- matrix(rnorm(800), ncol = 8)[rep(1:100, each = 20), ]
  expect_lt(max(assess_stability(suppressWarnings(unmix_fastica(x)), 10)$stability), 0.8)
})

test_that("a source that only one half contains is unstable, and affects no other", {
  withr::local_seed(1)
  fit <- unmix_fastica(cbind(matrix(runif(6000), 2000), c(1, numeric(1999))))
  stability <- assess_stability(fit, 4)$stability
  spike <- which.max(summary(fit)$kurtosis)
  expect_identical(stability[spike], 0)
  expect_gt(min(stability[-spike]), 0.9)
})

test_that("the halves are balanced runs of rows, and colour planes are split alike", {
  withr::local_seed(1)
  for (row_count in c(5, 33, 1000)) {
    blocks <- assign_blocks(sort(sample(2000, row_count)), list())
    is_first <- draw_half(blocks)
    expect_lte(abs(2 * sum(is_first) - row_count), 16)
    expect_lte(length(rle(is_first)$lengths), 32)
  }
  planes <- matrix(draw_half(assign_blocks(1:300, list(image_size = c(10, 10)))), 100)
  expect_identical(planes[, 2:3], planes[, c(1, 1)])
})

test_that("refits see the quantised values of the data", {
  x <- round(10 * generate_laplace_mixture(300, 3)$x, 1)
  expect_identical(unname(remove_rounding_error(reconstruct(unmix_fastica(x)), 1:300)), x)
})

test_that("the result depends on the seed alone, skips excluded rows, and is plotted", {
  x <- generate_laplace_mixture(600, 3)$x
  fit <- suppressMessages(unmix_fastica(rbind(NA, x, 1e6), subset = 1:601))
  stability <- withr::with_seed(1, assess_stability(fit, 4))
  expect_identical(withr::with_seed(1, assess_stability(fit, 4)), stability)
  expect_equal(withr::with_seed(1, assess_stability(unmix_fastica(x), 4)), stability,
               tolerance = 1e-3)
  expect_false(identical(withr::with_seed(2, assess_stability(fit, 4)), stability))
  expect_equal(unname(record_routine("rect", stability)[[1]][[4]]), stability$stability)
})

test_that("too few rows or resamples are refused", {
  fit <- unmix_pca(generate_laplace_mixture(9, 5)$x)
  expect_error(assess_stability(fit), "n_components", class = "radical_error_too_few_rows")
  expect_error(assess_stability(fit, 0), class = "radical_error_invalid_argument")
})
