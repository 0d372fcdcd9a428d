test_that("align_components() undoes any permutation and signs, in every element", {
  withr::local_seed(1)
  sources <- cbind(matrix(runif(1500), 500), matrix(rnorm(1000), 500))
  x <- ts(mix_sources(sources)$x, start = 2000, frequency = 12)
  colnames(x) <- paste0("IC", 1:5)
  for (method in all_fits) {
    fit <- suppressWarnings(method(x))
    shuffled <- permute_components(fit, 5:1, sample(c(-1, 1), 5, TRUE),
                                   rownames(fit$mixing))
    expect_equal(reconstruct(shuffled), reconstruct(fit))
    expect_equal(shuffled$near_gaussian, rev(fit$near_gaussian), ignore_attr = TRUE)
    expect_equal(unname(shuffled$crosstalk), unname(fit$crosstalk[5:1, 5:1]))
    expect_equal(unname(shuffled$scales), unname(rev(fit$scales)))
    expect_identical(align_components(shuffled, fit), fit)
  }
})

test_that("fits to other rows, variances and column orders get the same identities", {
  for (seed in 1:8) {
    mixture <- generate_laplace_mixture(3000, 4, seed)
    units <- withr::with_seed(seed, 10^runif(4, -3, 3))
    mixing <- `colnames<-`(sweep(mixture$mixing, 2, units, "*"), letters[1:4])
    reference <- unmix_fastica(mixture$sources[1:1500, ] %*% mixing)
    expected <- match_sources(reference, mixture$sources[1:1500, ])
    later <- sweep(mixture$sources[1501:3000, ], 2, c(2, 0.5, 1, 1.5), "*")
    aligned <- align_components(unmix_infomax((later %*% mixing)[, 4:1]), reference)
    expect_identical(match_sources(aligned, later)[1:3], expected[1:3])
  }
})

test_that("components keep the numbers of their matches when the counts differ", {
  mixture <- generate_laplace_mixture(2000, 4)
  mixing <- diag(c(1, 10, 0.5, 9))
  full <- unmix_fastica(mixture$sources %*% mixing)
  full <- permute_components(full, 4:1, rep(1, 4), paste0("IC", 1:4))
  reduced <- unmix_fastica(mixture$sources %*% mixing, 2)
  expect_identical(colnames(align_components(reduced, full)$sources), c("IC3", "IC4"))
  aligned <- align_components(full, reduced)
  expect_identical(colnames(aligned$sources), paste0("IC", 1:4))
  expect_gt(min(diag(cor(aligned$sources[, 1:2], reduced$sources))), 0.99)
})

test_that("fits to other columns are refused", {
  fit <- unmix_pca(iris[1:3])
  expect_error(align_components(fit, unmix_pca(iris[1:4])), class = "radical_error_size_mismatch")
  expect_error(align_components(fit, unmix_pca(iris[2:4])), class = "radical_error_unknown_column")
  expect_error(align_components(fit, coef(fit)), class = "radical_error_invalid_type")
})
