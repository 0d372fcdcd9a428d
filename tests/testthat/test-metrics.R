test_that("the Amari error runs from 0 for a scaled permutation to k - 1", {
  expect_equal(amari_error(diag(3)[, c(2, 3, 1)] * c(2, -5, 0.1), diag(3)), 0)
  expect_equal(amari_error(matrix(1, 3, 3), diag(3)), 2)
  expect_equal(amari_error(rbind(c(1, 0.2), c(0, 1)), diag(2)), 0.1)
  expect_error(amari_error(diag(3), diag(2)), class = "radical_error_size_mismatch")
  expect_error(amari_error(matrix(0, 2, 2), diag(2)), class = "radical_error_rank_deficient")
})

test_that("match_sources() undoes a permutation and signs", {
  truth <- generate_laplace_mixture(200, 3)$sources
  expect_equal(match_sources(cbind(-truth[, 3], 2 * truth[, 1], truth[, 2] + 1), truth),
               data.frame(source = 1:3, component = c(2L, 3L, 1L), sign = c(1, 1, -1),
                          correlation = 1))
  expect_identical(match_sources(truth[, 3:2], truth)$source, 2:3)
  expect_identical(match_sources(truth, truth[, 3])$component, 3L)
  expect_error(match_sources(truth[-1, ], truth), "199 rows", class = "radical_error_size_mismatch")
  expect_error(match_sources(cbind(truth, 1), truth), class = "radical_error_constant_column")
})

test_that("match_sources() skips missing rows, and rows that every fit excluded", {
  mixture <- generate_laplace_mixture(300, 3)
  fit <- unmix_fastica(mixture$x)
  expected <- match_sources(fit$sources[-c(4, 9), ], mixture$sources[-c(4, 9), ])
  truth <- replace(mixture$sources, 4, NA)
  fit$sources[9, ] <- 1e20
  fit$excluded_rows <- 9L
  expect_identical(match_sources(fit, truth), expected)
  expect_error(match_sources(fit, NA * truth), class = "radical_error_too_few_rows")

  first <- second <- unmix_fastica(mixture$x)
  first$excluded_rows <- 1:150
  second$excluded_rows <- 151:300
  expect_equal(match_sources(first, second)$correlation, rep(1, 3))
})

test_that("match_sources() accepts fits to the same rows, and refuses fits to different rows", {
  for (seed in 1:10) {
    count <- 2 + seed %% 4
    x <- generate_laplace_mixture(800, count, seed)$x
    if (seed > 5) x <- apply(x, 2, cumsum)
    fit <- unmix_pca(x[1:400, ])
    remixed <- unmix_pca(x[1:400, ] %*% diag(seq_len(count)), n_components = count - 1)
    expect_identical(match_sources(fit, remixed), match_sources(fit$sources, remixed$sources))
    expect_error(match_sources(fit, unmix_pca(x[401:800, ])), "align_components",
                 class = "radical_error_different_rows")
  }
  expect_error(match_sources(fit, unmix_pca(x)), "align_components",
               class = "radical_error_size_mismatch")
})

test_that("match_sources() finds the best of all pairings", {
  withr::local_seed(1)
  pairings <- as.matrix(expand.grid(rep(list(1:5), 4)))
  pairings <- pairings[apply(pairings, 1, anyDuplicated) == 0, ]
  for (case in 1:40) {
    estimate <- matrix(rnorm(40), 8)
    truth <- matrix(rnorm(32), 8)
    r <- abs(cor(truth, estimate))
    best <- max(apply(pairings, 1, function(columns) sum(r[cbind(1:4, columns)])))
    expect_equal(sum(match_sources(estimate, truth)$correlation), best)
    expect_equal(sum(match_sources(truth, estimate)$correlation), best)
  }
})

test_that("spacing_entropy() is its formula, for any sample, spacing and kernel set", {
  withr::local_seed(1)
  for (case in 1:120) {
    n <- round(exp(runif(1, log(2), log(20000))))
    x <- sample(pair_draws, 1)[[1]](n + 3)[1:n] * 10^runif(1, -100, 100)
    m <- if (case %% 2 == 0) floor(sqrt(n)) else sample(n - 1, 1)
    actual <- withr::with_options(sample(list_runtime_options(), 1)[[1]], spacing_entropy(x, m))
    expect_equal(actual, mean(log((n + 1) / m * diff(sort(x), m))), tolerance = 1e-12)
  }
})

test_that("spacing_entropy() accepts columns and ties, and rejects invalid spacings", {
  x <- cbind(even = 1:100 / 100, tied = rep(1:2, 50))
  expect_equal(spacing_entropy(x), c(even = log(1.01), tied = -Inf))
  expect_error(spacing_entropy(x, 100), "`m` must be a whole number from 1 to 99")
  expect_error(spacing_entropy(1), class = "radical_error_too_few_rows")
})
