generate_factor_data <- function(n, p, k = 3, noise_sd = 0.5) {
  sources <- matrix(draws$laplace(n * k), n)
  list(sources = sources, x = sources %*% matrix(rnorm(k * p), k) + rnorm(n * p, 7, noise_sd))
}

# Principal components are uncorrelated, and their loadings are the leading eigenvectors.
expect_principal_components <- function(x, k, scale = FALSE) {
  fit <- unmix_pca(x, k, scale = scale)
  sd <- if (scale) sqrt(colMeans(scale(x, scale = FALSE)^2)) else rep(1, ncol(x))
  z <- scale(x, scale = sd) / sqrt(nrow(x))
  gram <- if (nrow(x) > ncol(x)) crossprod(z) else tcrossprod(z)
  loadings <- t(unname(fit$mixing)) / sd
  variances <- colSums(loadings^2)
  expect_equal(sort(variances, TRUE), eigen(gram, TRUE, only.values = TRUE)$values[1:k])
  expect_equal(crossprod(z, z %*% loadings), loadings * rep(variances, each = ncol(x)),
               ignore_attr = TRUE, tolerance = 1e-7)
  expect_equal(crossprod(fit$sources) / nrow(x), diag(k), ignore_attr = TRUE)
}

test_that("a truncated decomposition gives the leading principal components", {
  withr::local_seed(1)
  for (size in list(c(193, 750), c(730, 201))) {
    x <- generate_factor_data(size[1], size[2])$x * rep(runif(size[2], 1, 9), each = size[1])
    # Nine of the twelve are noise, whose eigenvalues are close together.
    expect_principal_components(x, 12)
    expect_principal_components(x, 1, scale = TRUE)
  }
  # Indicators of equal groups have one eigenvalue, which is repeated.
  expect_principal_components(diag(200)[c(1:200, 1:200), ], 10)
})

test_that("a truncated fit does not depend on the thread count or on excluded rows", {
  withr::local_seed(2)
  data <- generate_factor_data(200, 800)
  fit <- withr::with_options(list(radical.threads = 1), unmix_fastica(data$x, 3))
  expect_identical(withr::with_options(list(radical.threads = 2), unmix_fastica(data$x, 3)), fit)
  expect_gt(min(match_sources(fit, data$sources)$correlation), 0.95)
  expect_equal(coef(unmix_fastica(rbind(100, data$x), 3, subset = -1)), coef(fit))
  expect_equal(coef(unmix_fastica(rbind(1e20, data$x), 3)), coef(fit))
})

test_that("a truncated fit applies the rules on rank and units", {
  withr::local_seed(3)
  x <- generate_factor_data(400, 200, noise_sd = 0)$x
  expect_error(unmix_pca(x, 4), "rank 3", class = "radical_error_rank_deficient")
  expect_error(unmix_pca(round(x, 2), 4), "rank 3", class = "radical_error_rank_deficient")
  expect_error(unmix_pca(0 * x, 4), "constant", class = "radical_error_rank_deficient")
  data <- generate_factor_data(400, 200)
  x <- cbind(1e9 * matrix(rnorm(1600), 400), data$x)
  expect_gt(min(match_sources(unmix(x, 3), data$sources)$correlation), 0.95)
})

test_that("a fraction selects the fewest components that explain that much variance", {
  withr::local_seed(4)
  for (x in list(generate_factor_data(300, 8, 5)$x, generate_factor_data(240, 300, 18)$x)) {
    for (scale in c(FALSE, TRUE)) {
      variances <- svd(scale(x, scale = scale), 0, 0)$d^2
      for (fraction in c(0.01, 0.7, 0.985, 0.997)) {
        expect_identical(ncol(unmix_pca(x, fraction, scale = scale)$sources),
                         which.max(cumsum(variances) >= fraction * sum(variances)))
      }
    }
  }
  x <- generate_factor_data(500, 8, noise_sd = 0.01)$x
  check_each(ica_fits, function(fit) expect_identical(fit(x, 0.999), fit(x, 3)))
  drifting <- as_signals(x + outer(seq_len(500), 1:8), rate = 100)
  expect_identical(ncol(unmix_pca(drifting, 0.99)$sources), 1L)
  expect_gt(ncol(unmix_pca(drifting, 0.99, highpass = 5)$sources), 1L)
  for (count in list(0, 1.5, -0.5, NA, 9)) {
    expect_error(unmix(x, count), "fraction", class = "radical_error_invalid_argument")
  }
})

test_that("data with channels in rows get the advice to transpose", {
  x <- withr::with_seed(5, matrix(runif(800), 4))
  expect_error(unmix(x), "try t\\(x\\), or", class = "radical_error_too_few_rows")
  expect_error(unmix(x, 4), "try t\\(x\\), or", class = "radical_error_rank_deficient")
})

generate_sparse_data <- function(n, p) {
  rows <- sample(n, 20 * n, replace = TRUE)
  columns <- ifelse(runif(20 * n) < 0.7, 10 * (rows %% 4) + sample(10, 20 * n, TRUE),
                    sample(p, 20 * n, TRUE))
  Matrix::sparseMatrix(rows, columns, x = rexp(20 * n), dims = c(n, p),
                       dimnames = list(NULL, paste0("word", seq_len(p))))
}

test_that("the sparse decomposition agrees with the dense one", {
  skip_if_not_installed("Matrix", "1.5.0")
  withr::local_seed(6)
  x <- generate_sparse_data(500, 90)
  x[3, 5] <- NA
  for (scale in c(FALSE, TRUE)) {
    expected <- suppressMessages(unmix_pca(x, 5, subset = -(7:9), scale = scale))
    options <- list(subset = -(7:9), scale = scale)
    fit <- suppressMessages(fit_sparse_data(get_method("pca"), x, 5, options))
    elements <- c("sources", "unmixing", "mixing", "center", "excluded_rows")
    expect_equal(fit[elements], expected[elements], tolerance = 1e-6)
    expect_equal(residuals(fit), residuals(expected), tolerance = 1e-6)
    expect_equal(compute_residual_variances(fit), compute_residual_variances(expected))
    expect_equal(summary(fit)$variance, summary(expected)$variance)
  }
  expect_null(fit_sparse_data(get_method("pca"), x, 40, list()))
  x[2, 7] <- Inf
  expect_error(fit_sparse_data(get_method("pca"), x, 5, list()), "row 2 of column 7",
               class = "radical_error_non_finite")
})

test_that("a large sparse matrix is fitted and projected without a dense copy", {
  skip_if_not_installed("Matrix", "1.5.0")
  withr::local_seed(7)
  x <- generate_sparse_data(3000, 6000)
  fit <- unmix_fastica(x, 3, scale = FALSE)
  expect_lt(object.size(fit), 0.05 * 8 * prod(dim(x)))
  expect_gt(min(cancor(fit$sources, outer(1:3000 %% 4, 1:3, `==`))$cor), 0.8)
  expect_equal(predict(fit, x[, 6000:1]), fit$sources)
  expect_equal(predict(fit, x[1:5, ]), fit$sources[1:5, ])
  explained <- sweep(fit$sources[1:5, ] %*% fit$mixing, 2, fit$center, `+`)
  expect_equal(explained + fit$residual[1:5, ], as.matrix(x[1:5, ]))
  expect_equal(coef(unmix_fastica(x, 3, scale = FALSE, start = fit)), coef(fit), tolerance = 0.01)
  expect_error(unmix(x, 600), "at most 512", class = "radical_error_size_limit")
})
