test_that("a mixture keeps its metadata and its ground truth, also in subsets", {
  mixing <- rbind(c(1, 2, 3), c(-1, 0.5, 0))
  x <- mix_signals(generate_tones(), mixing)
  expect_equal(strip_attributes(x), strip_attributes(generate_tones()) %*% mixing)
  expect_identical(colnames(x), c("mix1", "mix2", "mix3"))
  expect_identical(get_signal_metadata(x), get_signal_metadata(generate_tones()))
  expect_identical(attr(x, "truth")$sources, generate_tones())
  part <- x[5:50, -1]
  truth <- attr(part, "truth")
  expect_equal(strip_attributes(part), strip_attributes(truth$sources %*% truth$mixing))
})

test_that("named rows of the mixing matrix are matched to the sources", {
  x <- mix_signals(generate_tones(), rbind(saw = c(1, 0), sine = c(0, 1)))
  expect_equal(strip_attributes(x), strip_attributes(generate_tones())[, 2:1])
})

test_that("random mixing is well conditioned, and keeps images in range", {
  withr::local_seed(1)
  for (source_count in c(1, 2, 2, 3, 3, 5, 8, 32)) {
    sources <- matrix(runif(12 * source_count), 12)
    expect_lte(kappa(attr(mix_signals(sources), "truth")$mixing, exact = TRUE), 3)
    weights <- attr(mix_signals(as_signals(sources, size = 3:4)), "truth")$mixing
    expect_gt(min(weights), 0)
    expect_equal(unname(colSums(weights)), rep(1, source_count))
    expect_lt(kappa(weights, exact = TRUE), 5 * sqrt(source_count))
  }
})

test_that("an invalid mixing matrix is rejected", {
  expect_error(mix_signals(generate_tones(), diag(3)), "2 sources, but has 3",
               class = "radical_error_size_mismatch")
  expect_error(mix_signals(generate_tones(), matrix(NA_real_, 2, 2)), "mixing",
               class = "radical_error_non_finite")
})
