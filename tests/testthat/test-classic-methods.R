varied <- mix_sources(withr::with_seed(1, sapply(draws[1:4], function(draw) draw(3000))))

test_that("FastICA agrees with the ica package for each scheme and contrast", {
  skip_if_not_installed("ica")
  for (scheme in c("symmetric", "deflation")) {
    for (contrast in c("logcosh", "exp", "kurtosis")) {
      peer <- ica::icafast(varied$x, 4, maxit = 1000, tol = 1e-15, fun = sub("tosis", "", contrast),
                           alg = if (scheme == "symmetric") "par" else "def")
      # The peer starts from the principal components, with eigen()'s signs.
      fit <- unmix_fastica(varied$x, contrast = contrast, scheme = scheme, tolerance = 1e-10,
                           start = t(peer$Q))
      expect_lt(compute_source_difference(fit$sources, peer$S), 1e-4,
                label = paste(scheme, contrast))
    }
  }
})

test_that("single precision finds what double precision does", {
  check_each(ica_fits, function(fit) {
    precise <- fit(varied$x, tolerance = 1e-8)
    expect_lt(compute_source_difference(fit(varied$x)$sources, precise$sources), 0.01)
  })
})

# The largest entry of crossprod(f(U), U) / n - I.
compute_infomax_residual <- function(fit) {
  u <- fit$sources * rep(fit$scales, each = nrow(fit$sources))
  scores <- vapply(seq_len(ncol(u)), function(j) {
    t <- tanh(u[, j])
    switch(fit$distribution[[j]], super = t, sub = u[, j] - t,
           skewed = u[, j] - sign(mean(u[, j]^3)) * t^2)
  }, u[, 1])
  max(abs(crossprod(scores, u) / nrow(u) - diag(ncol(u))))
}

test_that("InfoMax meets its estimating equation to the tolerance", {
  for (tolerance in c(1e-4, 1e-10)) {
    for (distribution in c("auto", "super", "sub")) {
      fit <- suppressWarnings(
        unmix_infomax(varied$x, distribution = distribution, tolerance = tolerance)
      )
      expect_true(fit$converged)
      expect_lt(compute_infomax_residual(fit), 1.05 * tolerance)
    }
  }
})

test_that("symmetric FastICA converges to a fixed point where the sources are dependent", {
  # A shared scale makes the preconditioner inexact, as in recordings.
  scales <- withr::with_seed(1, exp(rnorm(4000, sd = 0.4)))
  fit <- unmix_fastica(scales * generate_laplace_mixture(4000, 10)$x, contrast = "logcosh",
                       tolerance = 1e-9)
  y <- fit$sources
  update <- svd(diag(colMeans(1 - tanh(y)^2)) - crossprod(y, tanh(y)) / 4000)
  expect_lt(max(abs(tcrossprod(update$u, update$v) - diag(10))), 1e-8)
  expect_lt(max(abs(crossprod(y) / 4000 - diag(10))), 1e-12)
  expect_lte(fit$iterations, 30)
})

compute_worst_correlation <- function(fit, data) min(match_sources(fit, data$sources)$correlation)

test_that("FastICA and InfoMax separate counts by their skewness, and record it", {
  for (seed in 1:10) {
    data <- generate_mixture(10000, 20, function(n) rpois(n, 1), seed)
    fastica <- unmix_fastica(data$x)
    infomax <- unmix_infomax(data$x)
    expect_gt(compute_worst_correlation(fastica, data), 0.99)
    expect_gt(compute_worst_correlation(infomax, data), 0.99)
    expect_true(all(fastica$skewed, infomax$distribution == "skewed"))
  }
  expect_lt(compute_infomax_residual(infomax), 1.05e-4)
  expect_output(print(fastica), "skewness contrast for 20")
  expect_gt(compute_worst_correlation(unmix_fastica(data$x, scheme = "deflation"), data), 0.99)
})

test_that("only the components that need it use skewness, and an explicit choice is obeyed", {
  data <- mix_sources(withr::with_seed(1, {
    cbind(rpois(5000, 1), draws$laplace(5000), -rpois(5000, 2), runif(5000), rexp(5000))
  }))
  fit <- unmix_fastica(data$x)
  expect_identical(unname(fit$skewed[match_sources(fit, data$sources)$component]),
                   c(TRUE, FALSE, TRUE, FALSE, FALSE))
  expect_identical(fit$contrast, "logcosh")
  expect_identical(unmix_fastica(data$x, start = fit)$iterations, 0L)
  expect_false(any(unmix_fastica(data$x, contrast = "logcosh")$skewed))
  expect_setequal(suppressWarnings(unmix_infomax(data$x, distribution = "super"))$distribution,
                  "super")
})

test_that("FastICA and InfoMax separate 20 trimodal sources that have no excess kurtosis", {
  draw_trimodal <- function(n) sample(c(-3, 0, 3), n, TRUE, c(1, 4, 1)) + rnorm(n, sd = 0.4)
  for (seed in 1:10) {
    data <- generate_mixture(10000, 20, draw_trimodal, seed)
    expect_gt(compute_worst_correlation(unmix_infomax(data$x), data), 0.999)
    expect_gt(compute_worst_correlation(unmix_fastica(data$x), data), 0.998)
  }
})

test_that("weakly non-Gaussian components do not depend on the order of the rows", {
  for (seed in 1:3) {
    x <- generate_mixture(8000, 20, function(n) rt(n, 30), seed)$x
    for (fit in list(unmix_fastica, unmix_infomax)) {
      expect_equal(coef(fit(x[8000:1, ])), coef(fit(x)), tolerance = 1e-3)
    }
  }
})

test_that("InfoMax chooses each component's tails, and leaves them free to correlate", {
  fit <- unmix_infomax(varied$x)
  order <- match_sources(fit, varied$sources)$component
  expect_identical(unname(fit$distribution[order]), c("super", "sub", "super", "sub"))
  expect_gt(max(abs(cor(fit$sources) - diag(4))), 1e-3)
})

test_that("on sub-Gaussian sources PCA and super-Gaussian InfoMax fail, and the rest succeed", {
  data <- mix_sources(withr::with_seed(1, cbind(sin(1:4000 / 7), 1:4000 %% 61, runif(4000))))
  expect_warning(super <- unmix_infomax(data$x, distribution = "super"),
                 class = "radical_warning_distribution_mismatch")
  expect_gt(amari_error(super, data$mixing), 0.4)
  expect_gt(amari_error(unmix_pca(data$x), data$mixing), 0.4)
  expect_separates(expect_silent(unmix_infomax(data$x, distribution = "sub")), data$mixing, 0.04)
  expect_separates(expect_silent(unmix_infomax(data$x)), data$mixing, 0.04)
  expect_separates(expect_silent(unmix_fastica(data$x)), data$mixing, 0.04)
  expect_warning(unmix_infomax(generate_laplace_mixture(4000, 3)$x, distribution = "sub"),
                 class = "radical_warning_distribution_mismatch")
})

test_that("PCA gives princomp()'s components at unit variance", {
  pc <- princomp(USArrests)
  fit <- unmix_pca(USArrests)
  expect_equal(abs(fit$sources), abs(pc$scores) / rep(pc$sdev, each = 50), ignore_attr = TRUE)
  expect_equal(summary(fit)$variance, unname(pc$sdev^2 / sum(pc$sdev^2)))
  expect_equal(unmix_pca(USArrests, 2)$sources, fit$sources[, 1:2])
})

test_that("fits need few iterations", {
  x <- generate_laplace_mixture(10000, 8)$x
  expect_lte(unmix_fastica(x)$iterations, 4)
  expect_lte(unmix_infomax(x)$iterations, 6)
  expect_lte(unmix(x)$iterations, 25)
})
