sound_rate <- 16000
picture_size <- c(64, 80)

generate_voices <- function(seed, n = 12000, k = 3) {
  withr::with_seed(seed, mix_ordered_sources(replicate(k, draw_voice(n))))
}

generate_pictures <- function(seed, size = picture_size) {
  withr::with_seed(seed, mix_ordered_sources(replicate(3, draw_picture(size))))
}

generate_gaussian_series <- function(seed, n = 4000) {
  withr::with_seed(seed, mix_ordered_sources(sapply(c(0.8, 0.2, -0.6), draw_autoregression, n = n)))
}

unmix_sound <- function(x, ...) unmix(as_signals(x, rate = sound_rate), ...)

test_that("auto selects the model by the type of the input", {
  voices <- generate_voices(1)$x
  expect_identical(unmix(voices)$source_model, "iid")
  expect_identical(unmix_sound(voices, source_model = "iid")$source_model, "iid")
  expect_identical(unmix_sound(voices)[c("source_model", "prefilter")],
                   list(source_model = "temporal", prefilter = "none"))
  expect_identical(unmix_sound(voices, prefilter = "difference")[c("source_model", "prefilter")],
                   list(source_model = "temporal", prefilter = "difference"))
  pictures <- as_signals(generate_pictures(1)$x, size = picture_size)
  expect_identical(unmix(pictures)[c("source_model", "prefilter")],
                   list(source_model = "spatial", prefilter = "none"))
  expect_error(unmix(voices, source_model = "spatial"), "size",
               class = "radical_error_invalid_argument")
  expect_error(unmix(voices, source_model = "wavelet"), class = "radical_error_invalid_argument")
})

test_that("sound and images have a fraction of the error of iid, with and without sensor noise", {
  withr::local_seed(1)
  for (snr_db in list(100, 20, c(15, 30, 45))) {
    voices <- generate_voices(sample(1000, 1))
    pictures <- generate_pictures(sample(1000, 1))
    voices$x <- as_signals(add_white_noise(voices$x, snr_db), rate = sound_rate)
    pictures$x <- as_signals(add_white_noise(pictures$x, snr_db), size = picture_size)
    for (mixture in list(voices, pictures)) {
      reference <- unmix(mixture$x, source_model = "iid", prefilter = "none")
      expect_lt(compute_separation_error(unmix(mixture$x), mixture$mixing),
                0.5 * compute_separation_error(reference, mixture$mixing))
    }
  }
})

test_that("the reported cross-talk matches the true one under sensor noise", {
  withr::local_seed(2)
  ratios <- replicate(8, {
    mixture <- generate_voices(sample(1000, 1), n = 8000)
    fit <- unmix_sound(add_white_noise(mixture$x, 25))
    sqrt((colSums(compute_relative_gains(fit, mixture$mixing)^2) - 1) / colSums(fit$crosstalk^2))
  })
  expect_gt(median(ratios), 0.5)
  expect_lt(median(ratios), 1.4)
})

test_that("Gaussian sources are resolved if and only if their spectra differ", {
  for (seed in 1:3) {
    mixture <- generate_gaussian_series(seed)
    for (fit in list(unmix(ts(mixture$x)), unmix(mixture$x, source_model = "temporal"))) {
      expect_identical(fit$source_model, "temporal")
      expect_false(any(fit$near_gaussian))
      expect_lt(compute_separation_error(fit, mixture$mixing), 0.06)
    }
    shuffled <- withr::with_seed(seed, mixture$x[sample(nrow(mixture$x)), ])
    expect_true(all(unmix(shuffled, source_model = "temporal")$near_gaussian))
  }
})

test_that("the fit to Gaussian sources does not depend on the initial rotation", {
  withr::local_seed(11)
  sources <- list(
    spectra = sapply(c(0.7, -0.7), draw_autoregression, n = 4000),
    variances = matrix(rnorm(8000), 4000) * exp(outer(sin(1:4000 / 100), c(0.15, -0.15)))
  )
  for (mixture in lapply(sources, mix_ordered_sources)) {
    for (angle in pi / 4 + c(-0.02, 0, 0.02)) {
      rotation <- rbind(c(cos(angle), -sin(angle)), c(sin(angle), cos(angle)))
      fit <- unmix(ts(mixture$x), start = solve(mixture$mixing, rotation))
      expect_lt(compute_separation_error(fit, mixture$mixing), 0.1)
    }
  }
})

test_that("a slow Gaussian source that passes for non-Gaussian is refined in a series", {
  mixture <- withr::with_seed(50, {
    mix_ordered_sources(sapply(c(0.9, -0.8), draw_autoregression, n = 4000))
  })
  expect_lt(compute_separation_error(unmix(ts(mixture$x)), mixture$mixing), 0.01)
})

test_that("sources that only their densities identify stay separated", {
  for (seed in 1:3) {
    mixture <- withr::with_seed(seed, mix_ordered_sources(cbind(
      runif(6000), draws$bimodal(6000), rnorm(6000), draw_autoregression(6000, 0.8)
    )))
    fit <- unmix(mixture$x, source_model = "temporal")
    expect_lt(compute_separation_error(fit, mixture$mixing), 0.06)
    independent_rows <- generate_uniform_mixture(2000, 3, seed)$x
    expect_identical(unmix(independent_rows, source_model = "temporal")$unmixing,
                     unmix(independent_rows)$unmixing)
  }
})

test_that("clicks, fill values, digital silence, gaps and rounding leave the fit accurate", {
  withr::local_seed(3)
  mixture <- generate_voices(3)
  x <- mixture$x
  clicks <- sample(length(x), 12)
  damaged <- list(
    clicks = replace(x, clicks, 30 * sd(x) * sign(rnorm(12))),
    fill_value = replace(x, c(clicks, 5001:5100), 1e20),
    silence = rbind(matrix(0, 5000, 3), x, matrix(0, 3000, 3)),
    gaps = replace(x, c(clicks, 5001:5700), NA),
    rounding = round(127 * x / max(abs(x)))
  )
  for (name in names(damaged)) {
    fit <- suppressMessages(unmix_sound(damaged[[name]]))
    expect_identical(fit$source_model, "temporal", label = name)
    expect_lt(compute_separation_error(fit, mixture$mixing), 0.003, label = name)
  }
})

test_that("no frame spans a gap, so the rows in a gap and its length have no effect", {
  x <- generate_voices(4)$x
  fit_with_gap <- function(gap_length) {
    gap <- matrix(1e3 * seq_len(3 * gap_length), gap_length)
    rows <- c(1:5000, gap_length + 5001:nrow(x))
    unmix_sound(rbind(x[1:5000, ], gap, x[-(1:5000), ]), subset = rows)$unmixing
  }
  expect_equal(fit_with_gap(1), fit_with_gap(777), tolerance = 1e-5)
})

test_that("no frame spans two epochs, so their order has almost no effect", {
  x <- generate_gaussian_series(5, n = 6000)$x
  epochs <- aperm(array(x, c(200, 30, 3)), c(1, 3, 2))
  fit <- unmix(epochs, source_model = "temporal")
  reversed <- unmix(epochs[, , 30:1], source_model = "temporal", start = fit)
  expect_lt(amari_error(reversed$unmixing, fit$mixing), 0.2 * max(fit$crosstalk))
})

test_that("no block spans two colour planes or the edge of an image", {
  withr::local_seed(5)
  # The planes' offsets are shared by all sources, so a block across them would be correlated.
  size <- c(43, 50)
  planes <- mix_ordered_sources(replicate(3, as.vector(replicate(3, draw_picture(size)))))
  x <- (planes$sources + rep(c(-0.5, 0, 0.5), each = prod(size))) %*% planes$mixing
  metadata <- list(type = "image", size = as.integer(size), plane_count = 3L)
  fit <- unmix(new_signals(x, metadata))
  expect_identical(fit$source_model, "spatial")
  expect_lt(compute_separation_error(fit, planes$mixing), 0.003)
})

test_that("JPEG compression leaves no ghost", {
  skip_if_not_installed("jpeg")
  size <- c(128, 160)
  for (seed in 1:6) {
    mixture <- generate_pictures(seed, size)
    # Channels that are already near the sources attract the fit most.
    if (seed < 6) mixture$mixing <- diag(3) + 0.3 * abs(sin(seed * matrix(1:9, 3)))
    x <- mixture$sources %*% mixture$mixing
    x <- apply((x - min(x)) / diff(range(x)), 2, function(column) {
      jpeg::readJPEG(jpeg::writeJPEG(matrix(column, size[1]), raw(), quality = 0.75))
    })
    expect_lt(compute_separation_error(unmix(as_signals(x, size = size)), mixture$mixing), 0.02)
  }
})

test_that("inputs too small for a transform get the iid fit", {
  x <- generate_laplace_mixture(36, 2)$x
  for (fit in list(unmix_sound(x), unmix(as_signals(x, size = c(6, 6))),
                   unmix(as_signals(x, size = c(1, 36))))) {
    expect_identical(fit$source_model, "iid")
    expect_identical(fit$unmixing, unmix(x)$unmixing)
  }
  expect_identical(ncol(unmix_sound(generate_voices(1)$x, n_components = 1)$unmixing), 1L)
})

test_that("tolerance and max_iterations apply to the temporal model", {
  mixture <- generate_gaussian_series(7)
  loose <- unmix(mixture$x, source_model = "temporal")
  tight <- unmix(mixture$x, source_model = "temporal", tolerance = 1e-10)
  expect_true(tight$converged)
  expect_gt(tight$iterations, loose$iterations)
  expect_lt(amari_error(tight$unmixing, loose$mixing), 0.01)
  expect_warning(unmix(mixture$x, source_model = "temporal", max_iterations = 2),
                 class = "radical_warning_no_convergence")
})

test_that("the result is the same on each thread count, and near it on each instruction set", {
  withr::local_seed(8)
  inputs <- list(as_signals(add_white_noise(generate_voices(8)$x, 30), rate = sound_rate),
                 as_signals(add_white_noise(generate_pictures(8)$x, 30), size = picture_size))
  for (x in inputs) {
    fit_with <- function(...) withr::with_options(list(...), unmix(x))
    expected <- fit_with(radical.threads = 1)
    expect_identical(fit_with(radical.threads = 2), expected)
    baseline <- fit_with(radical.kernels = "baseline")
    expect_lt(amari_error(baseline$unmixing, expected$mixing), 0.001)
  }
})

test_that("delays and echoes give a warning and a large cross-talk", {
  sources <- generate_voices(9, n = 24000, k = 2)$sources
  delay <- function(j, lag) c(numeric(lag), head(sources[, j], -lag))
  delayed <- sources + 0.7 * cbind(delay(2, 1), delay(1, 1))
  echoed <- sources + 0.5 * sources[, 2:1] + 0.3 * cbind(delay(2, 40), delay(1, 25))
  for (x in list(delayed, echoed)) {
    for (source_model in c("auto", "iid")) {
      expect_warning(fit <- unmix_sound(x, source_model = source_model), "delays or echoes",
                     class = "radical_warning_delayed_mixture")
      expect_gt(max(fit$crosstalk), 0.1)
    }
  }
})

test_that("instantaneous mixtures give no warning of delays", {
  withr::local_seed(10)
  expect_no_warning(unmix_sound(add_white_noise(generate_voices(10, n = 24000)$x, 10)))
  # Both periods divide every hop size, so frames at regular positions would look coherent.
  phase <- 2 * pi * seq_len(40000) / 64
  tones <- mix_ordered_sources(cbind(sin(3 * phase), sin(4 * phase + 1)))
  expect_no_warning(unmix_sound(tones$x))
})
