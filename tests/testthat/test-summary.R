test_that("excluded rows take no part in the summary", {
  x <- generate_laplace_mixture(1000, 4)$x
  distorted <- x
  distorted[c(3, 500), 2] <- c(NA, 1e9)
  for (method in list(unmix, unmix_fastica, unmix_pca)) {
    for (component_count in 3:4) {
      fit <- suppressMessages(method(distorted, component_count, subset = -500))
      actual <- summary(fit)
      expect_equal(actual, summary(method(x, component_count, subset = -c(3, 500))))
      expected <- summary(method(x[-c(3, 500), ], component_count))
      expect_equal(actual, expected, tolerance = 0.01, ignore_attr = "heading")
    }
  }
})

test_that("an edited fit is an error", {
  fit <- unmix_fastica(generate_laplace_mixture(200, 3)$x)
  edits <- list(sources = fit$sources[0, ], sources = fit$sources[1, , drop = FALSE],
                sources = replace(fit$sources, 5, NA), mixing = fit$mixing[-1, ],
                excluded_rows = 2:200, residual = matrix(0, 2, 2))
  for (index in seq_along(edits)) {
    edited <- replace(fit, names(edits)[index], edits[index])
    expect_error(summary(edited), class = "radical_error_invalid_fit")
  }
  edited <- replace(unmix(reconstruct(fit)), "near_gaussian", list(TRUE))
  expect_error(summary(edited), class = "radical_error_invalid_fit")
})

test_that("the temporal model is suggested for autocorrelated unresolved components alone", {
  format_summary <- function(family) {
    paste(utils::capture.output(summary(unmix(withr::with_seed(1, family())$x))), collapse = " ")
  }
  expect_match(format_summary(crosstalk_families$autoregressive), "told apart.*\"temporal\"")
  expect_no_match(format_summary(define_family(2000, 3, rnorm)), "temporal")
  expect_no_match(format_summary(crosstalk_families$autocorrelated), "temporal")
})

test_that("estimate_component_count() counts sources and not noise", {
  withr::local_seed(1)
  sources <- draw_columns(2000, 5, draw_laplace_values)
  hidden <- mix_randomly(cbind(sources, draw_columns(2000, 25, rnorm)))$x
  expect_identical(estimate_component_count(hidden), 5L)
  expect_identical(estimate_component_count(sources), 5L)
  expect_identical(estimate_component_count(draw_columns(1000, 12, rnorm)), 0L)
  sensors <- sources[, 1:3] %*% matrix(rnorm(30), 3)
  expect_identical(expect_silent(estimate_component_count(sensors)), 3L)
  sensors <- sensors + rnorm(20000, sd = 0.3)
  sensors[7, 2] <- NA
  expect_message(count <- estimate_component_count(sensors), class = "radical_message_missing_rows")
  expect_identical(count, 3L)
})

test_that("estimate_component_count() accepts wide and degenerate data", {
  withr::local_seed(1)
  noise <- draw_columns(200, 300, rnorm)
  expect_identical(estimate_component_count(noise), 0L)
  signals <- draw_columns(200, 3, rexp) %*% draw_columns(3, 300, rnorm)
  expect_identical(estimate_component_count(signals + noise), 3L)
  expect_identical(estimate_component_count(noise[1:2, ]), 0L)
  expect_identical(estimate_component_count(matrix(1, 50, 3)), 0L)
  expect_error(estimate_component_count(letters), class = "radical_error_invalid_type")
})

test_that("the variance of a large sparse matrix includes its residual", {
  skip_if_not_installed("Matrix")
  withr::local_seed(1)
  x <- Matrix::rsparsematrix(5000, 2, 0.05) %*% Matrix::rsparsematrix(2, 4000, 0.02) +
    0.2 * Matrix::rsparsematrix(5000, 4000, nnz = 10000)
  fit <- unmix_fastica(x, 2)
  expect_s3_class(fit$residual, "sparse_residual")
  total <- sum(Matrix::colMeans(x^2) - Matrix::colMeans(x)^2)
  expect_equal(summary(fit)$variance, unname(rowSums(fit$mixing^2)) / total)
})
