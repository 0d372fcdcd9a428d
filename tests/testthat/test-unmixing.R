x <- generate_laplace_mixture(2000, 4)$x + rep(1:4, each = 2000)
dimnames(x) <- list(paste0("r", 1:2000), c("a", "b", "c", "d"))

test_that("every fit has the documented form", {
  for (k in 3:4) {
    check_each(all_fits, function(method) {
      fit <- method(x, k)
      expect_s3_class(fit, "unmixing", exact = TRUE)
      expect_true(fit$converged)
      expect_equal(fit$center, colMeans(x))
      expect_equal(fit$sources, sweep(x, 2, fit$center) %*% coef(fit))
      expect_equal(unname(colMeans(fit$sources^2)), rep(1, k))
      expect_equal(unname(fit$mixing %*% fit$unmixing), diag(k))
      expect_false(is.unsorted(-rowSums(fit$mixing^2)))
      expect_true(all(apply(fit$mixing, 1, function(row) row[which.max(abs(row))] > 0)))
      expect_identical(is.null(fit$residual), k == 4)
    })
  }
})

test_that("fits do not change the state of the random number generator", {
  withr::local_seed(1)
  state <- .Random.seed
  for (fit in all_fits) fit(x)
  expect_identical(.Random.seed, state)
})

test_that("print() counts the resolved components and the excluded rows", {
  gaussian <- withr::with_seed(1, matrix(rnorm(4000), 2000))
  expect_output(print(unmix(cbind(x, gaussian), subset = -(1:10))),
                "4 of 6 components resolved\n10 rows excluded")
})

test_that("a time base carries through", {
  returns <- diff(log(EuStockMarkets))
  fit <- unmix(returns)
  expect_equal(tsp(fit$sources), tsp(returns))
  expect_equal(reconstruct(fit), returns, ignore_attr = "class")
  recent <- window(returns, 1998)
  expect_equal(tsp(predict(fit, recent)), tsp(recent))
})

test_that("summary() gives the moments and negentropy of known sources", {
  sources <- withr::with_seed(1, cbind(rexp(1e5), runif(1e5), rnorm(1e5)))
  fit <- unmix_fastica(sources * rep(c(9, 9, 1), each = 1e5))
  table <- summary(fit)
  expect_equal(table$variance, c(81, 6.75, 1) / 88.75, tolerance = 0.01)
  expect_equal(table$skewness, c(2, 0, 0), tolerance = 0.05)
  expect_equal(table$kurtosis, c(6, -1.2, 0), tolerance = 0.1)
  expect_equal(table$negentropy, c(log(2 * pi * exp(1)) / 2 - c(1, log(12) / 2), 0),
               tolerance = 0.1)
  expect_output(print(table), "FastICA \\(logcosh, symmetric\\).*100,000 rows.*Converged.*IC3")
})
