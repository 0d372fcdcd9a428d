eeg <- withr::with_seed(1, simulate_eeg(seconds = 30))
eeg_fit <- unmix_fastica(eeg[, 1:19], n_components = 15, highpass = 1, tolerance = 0.01)
blink_index <- match_sources(eeg_fit, attr(eeg, "truth")$sources[, "blinks"])$component

test_that("simulate_eeg() is its sources and weights plus a little noise", {
  truth <- attr(eeg, "truth")
  expect_identical(dim(eeg), c(30L * 128L, 20L))
  expect_identical(get_row_layout(eeg)$rate, 128)
  expect_lt(sd(as.matrix(eeg) - truth$sources %*% truth$mixing), 2)
  expect_identical(eeg, withr::with_seed(1, simulate_eeg(seconds = 30)))
  expect_error(simulate_eeg(rate = 10), class = "radical_error_invalid_argument")
})

test_that("the blink is found from an EOG signal or a frontal channel, and can be removed", {
  for (reference in list(eeg[, "EOG"], eeg[, c("O1", "EOG")] %*% c(0.2, -1), c("Fp1", "Fp2"),
                         as.data.frame(as.matrix(eeg))["EOG"])) {
    artifacts <- find_artifacts(eeg_fit, reference)
    expect_identical(as.vector(artifacts), blink_index)
    expect_gt(attr(artifacts, "scores"), 0.9)
  }
  cleaned <- reconstruct(eeg_fit, drop = artifacts, newdata = eeg)
  expect_lt(max(abs(cleaned[, "Fp1"] - median(cleaned[, "Fp1"]))), 0.25 * max(eeg[, "Fp1"]))
  scores <- attr(find_artifacts(eeg_fit, eeg[, "EOG"], threshold = 0), "scores")
  expect_setequal(names(scores), rownames(eeg_fit$mixing))
  expect_false(is.unsorted(-scores))
})

test_that("drift, electrode pops, missing values and units do not hide a match", {
  withr::local_seed(1)
  n <- nrow(eeg)
  eog <- eeg[, "EOG"]
  draw_drift <- function(scale) scale * (cumsum(rnorm(n)) / 50 + 20 * sin(seq_len(n) / 300))
  drifting <- eeg_fit
  drifting$sources[] <- drifting$sources + replicate(15, draw_drift(1))
  for (reference in list(eog + draw_drift(100), replace(eog, 2000, 1e4), replace(eog, 1:500, NA),
                         1e-150 * eog, 1e150 * eog)) {
    expect_identical(as.vector(find_artifacts(drifting, reference)), blink_index)
  }
})

test_that("an unrelated reference matches nothing", {
  withr::local_seed(1)
  n <- nrow(eeg)
  for (case in 1:5) {
    other_blinks <- simulate_blinks(seq_len(n) / 128)[c(201:n, 1:200)]
    references <- cbind(rnorm(n), cumsum(rnorm(n)), rcauchy(n), seq_len(n), other_blinks)
    expect_length(find_artifacts(eeg_fit, references), 0)
  }
})

test_that("a heartbeat with another waveform and a steady tone are both matched", {
  withr::local_seed(1)
  phase <- (seq_len(4000) %% 100 - 50) / 3
  sources <- cbind(phase * exp(-phase^2 / 2), sign(sin(seq_len(4000) / 3)), runif(4000))
  fit <- unmix_fastica(mix_sources(sources + rnorm(12000, sd = 0.01))$x)
  components <- match_sources(fit, sources)$component
  expect_identical(as.vector(find_artifacts(fit, exp(-phase^2 / 4))), components[1])
  expect_identical(as.vector(find_artifacts(fit, sources[, 2] + rnorm(4000, sd = 0.7))),
                   components[2])
})

test_that("excluded rows do not affect the scores", {
  fit <- eeg_fit
  fit$excluded_rows <- 1000:1200
  expected <- find_artifacts(fit, eeg[, "EOG"], threshold = 0)
  fit$sources[1000:1200, ] <- 1e6
  expect_identical(find_artifacts(fit, replace(eeg[, "EOG"], 1000:1200, 1e6), 0), expected)
})

test_that("an unusable reference is refused", {
  expect_error(find_artifacts(eeg_fit, "EOG"), "x[, \"EOG\"]", fixed = TRUE,
               class = "radical_error_unknown_column")
  expect_error(find_artifacts(eeg_fit, 1), class = "radical_error_size_mismatch")
  expect_error(find_artifacts(eeg_fit, 0 * eeg[, 1]), class = "radical_error_constant_column")
  expect_error(find_artifacts(eeg_fit, NA * eeg[, 1]), class = "radical_error_too_few_rows")
  expect_error(find_artifacts(eeg, "Fp1"), class = "radical_error_invalid_type")
})
