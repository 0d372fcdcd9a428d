decompose <- function(a, name) {
  cpp_decompose(a, match(name, c("inverse", "eigen", "singular")), get_runtime_settings())
}

draw_normal_matrix <- function(row_count, column_count = row_count) {
  matrix(rnorm(row_count * column_count), row_count)
}

# Calls check(size) with each set of kernels, for sizes on both sides of each block size.
check_each_size <- function(check) {
  withr::local_seed(1)
  for (kernels in cpp_kernel_names()) {
    withr::with_options(list(radical.kernels = kernels), lapply(c(1, 2, 3, 17, 33, 70), check))
  }
}

test_that("the inverse agrees with solve()", {
  check_each_size(function(size) {
    a <- draw_normal_matrix(size)
    expect_equal(decompose(a, "inverse"), solve(a), tolerance = 1e-10)
  })
  permutation <- diag(40)[c(40, 1:39), ]
  expect_identical(decompose(permutation, "inverse") == 1, t(permutation) == 1)
  expect_error(decompose(matrix(1, 2, 2), "inverse"), class = "radical_error_singular_matrix")
})

test_that("eigenpairs are orthonormal and reproduce the matrix", {
  check_each_size(function(size) {
    a <- draw_normal_matrix(size)
    inputs <- list(a + t(a), tcrossprod(a[, 1]), diag(size), 0 * a, 1e200 * crossprod(a),
                   tcrossprod(10^(-3 * seq_len(size)) * a))
    errors <- vapply(inputs, function(input) {
      pairs <- decompose(input, "eigen")
      scale <- max(abs(input), 1e-300)
      max(abs(crossprod(pairs$vectors) - diag(size)), diff(pairs$values) > 0,
          abs(pairs$vectors %*% (pairs$values * t(pairs$vectors)) - input) / scale)
    }, 0)
    expect_lt(max(errors), 1e-13)
  })
  expect_error(decompose(matrix(NaN), "eigen"), class = "radical_error_decomposition")
})

test_that("singular pairs agree with svd() for tall, wide and rank-deficient matrices", {
  check_each_size(function(size) {
    a <- draw_normal_matrix(size + 5, size)
    inputs <- list(a, t(a), a[, rep(1, size), drop = FALSE], a * (row(a) < 3), 0 * a)
    errors <- vapply(inputs, function(input) {
      pairs <- decompose(input, "singular")
      scaled <- pairs$values * t(pairs$vectors)
      max(abs(pairs$values - svd(input)$d), abs(crossprod(scaled) - tcrossprod(input)))
    }, 0)
    expect_lt(max(errors), 1e-10)
  })
})

test_that("singular values keep their relative accuracy for columns of any scales", {
  withr::local_seed(1)
  for (exponent_step in c(0.5, 3, 10)) {
    scales <- sample(10^(exponent_step * (-10:9)))
    rotation <- qr.Q(qr(draw_normal_matrix(20)))
    pairs <- decompose(rotation * rep(scales, each = 20), "singular")
    expect_lt(max(abs(pairs$values / sort(scales, decreasing = TRUE) - 1)), 1e-13)
    expect_equal(abs(pairs$vectors), abs(rotation[, order(-scales)]), tolerance = 1e-12)
  }
})
