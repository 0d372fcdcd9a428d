score_functions <- list(
  tanh = function(y, c) c[4] + c[1] * y + c[2] * tanh(c[5] * y) + c[3] * tanh(c[5] * y)^2,
  gaussian = function(y, c) c[2] * y * exp(-y^2 / 2),
  cube = function(y, c) c[2] * y^3
)

test_that("each score function and its derivative give the means that R computes", {
  withr::local_seed(1)
  step <- 1e-5
  for (kernels in cpp_kernel_names()) {
    withr::local_options(radical.kernels = kernels)
    for (kind_index in seq_along(score_functions)) {
      for (row_count in c(1, 37, 500)) {
        y <- rt(row_count, 3)
        other <- rnorm(row_count)
        coefficients <- c(rnorm(3), if (kind_index == 1) rnorm(1) else 0, runif(1, 0.3, 2))
        psi <- function(y) score_functions[[kind_index]](y, coefficients)
        slope <- (psi(y + step) - psi(y - step)) / (2 * step)
        expected <- colMeans(cbind(psi(y) * other, slope, y^2, slope * y^2,
                                   (psi(y) - coefficients[4]) * y))
        errors <- vapply(c(FALSE, TRUE), function(is_single) {
          actual <- cpp_evaluate_score(cbind(y, other), kind_index, coefficients, is_single,
                                       get_runtime_settings())
          max(abs(actual - expected)) / max(abs(expected), 1)
        }, 0)
        expect_lt(max(errors / c(1e-8, 2e-5)), 1)
      }
    }
  }
})

test_that("tanh in single precision is accurate, and exactly flat in the tails", {
  evaluate <- function(y) {
    cpp_evaluate_score(cbind(y, 1), 1L, c(0, 1, 0, 0, 1), TRUE, get_runtime_settings())
  }
  y <- seq(-9, 9, by = 0.125)
  expect_lt(max(abs(vapply(y, function(y) evaluate(y)[1], 0) - tanh(y))), 3e-6)
  expect_identical(evaluate(-1e15)[c(1, 2, 4)], c(-1, 0, 0))
})

test_that("an estimated score is near the true one, and its slope is its numerical derivative", {
  withr::local_seed(1)
  sample <- rlogis(20000)
  evaluate <- function(y) {
    cpp_evaluate_score(cbind(y, 1), 4L, sample - mean(sample), FALSE, get_runtime_settings())[1:2]
  }
  y <- runif(20, -3, 3)
  values <- vapply(y, evaluate, numeric(2))
  expect_lt(max(abs(values[1, ] - tanh(y / 2))), 0.05)
  step <- 1e-5
  differences <- vapply(y + step, evaluate, numeric(2)) - vapply(y - step, evaluate, numeric(2))
  expect_equal(differences[1, ] / (2 * step), values[2, ], tolerance = 1e-3)
})
