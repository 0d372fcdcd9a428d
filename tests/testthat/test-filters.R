create_layout <- function(segment_starts = 1L) {
  list(type = "series", rate = 100, segment_starts = segment_starts)
}

# Laplace innovations after a one-pole filter, so that the differences are the least Gaussian.
draw_autoregressive <- function(n) as.vector(stats::filter(draws$laplace(n), 0.97, "recursive"))

compute_fit_error <- function(fit, mixture) amari_error(coef(fit), mixture$mixing)

test_that("the high-pass filter has zero phase and the gain of a squared Butterworth filter", {
  frequencies <- c(0, 0.5, 2, 4, 20, 45)
  waves <- cos(outer(1:2000, 2 * pi * frequencies / 100))
  gains <- 1 / (1 + (tan(pi * 2 / 100) / tan(pi * frequencies / 100))^4)
  interior <- 300:1700
  expect_equal(apply_highpass(waves + 1e6, 2, create_layout())[interior, ],
               (waves * rep(gains, each = 2000))[interior, ], tolerance = 1e-7)
})

test_that("the high-pass filter removes a trend up to the edges, and does not spread a spike", {
  trend <- cbind(1:500, 7 - 2 * 1:500)
  expect_lt(max(abs(apply_highpass(trend, 2, create_layout()))), 0.01)
  spike <- replace(0 * trend, 200, 1000)
  expect_equal(apply_highpass(spike, 2, create_layout()), spike)
})

test_that("the high-pass filter treats segments, missing rows and unselected rows as gaps", {
  filter_alone <- function(values) apply_highpass(values, 5, create_layout())
  for (seed in 1:10) {
    withr::local_seed(seed)
    values <- matrix(rnorm(60 * seed), 60)
    starts <- sort(c(1L, sample(2:60, 3)))
    gaps <- sample(60, 6)
    values[gaps[1:3], 1] <- NA
    rows <- setdiff(1:60, gaps)
    expected <- values * NA
    for (run in split(rows, cumsum(c(TRUE, diff(rows) > 1) | rows %in% starts))) {
      expected[run, ] <- filter_alone(values[run, , drop = FALSE])
    }
    actual <- apply_highpass(values, 5, create_layout(starts), setdiff(1:60, gaps[4:6]))
    expect_identical(actual, expected)
  }
})

test_that("the bindings refuse rows and layouts that do not fit the data", {
  values <- matrix(0, 10, 2)
  expect_invalid <- function(rows, layout) {
    expect_error(cpp_highpass(values, rows, layout, 0.1, get_runtime_settings()),
                 class = "radical_error_invalid_shape")
  }
  for (rows in list(integer(), 0L, 11L, NA_integer_, 1)) expect_invalid(rows, NULL)
  for (starts in list(2L, c(1L, 11L), c(1L, 5L, 5L))) expect_invalid(NULL, create_layout(starts))
  expect_invalid(NULL, list(type = "image", segment_starts = 1L, image_size = c(3L, 3L)))
  expect_invalid(NULL, list(type = "video"))
})

test_that("differences cross no gap, epoch boundary or image column", {
  x <- generate_mixture(1200, 3, draw_autoregressive)$x
  expect_fits_differences <- function(fit, runs) {
    differences <- do.call(rbind, lapply(runs, function(rows) diff(x[rows, ])))
    expected <- unmix_fastica(differences, tolerance = 1e-8)
    expect_lt(amari_error(coef(fit), expected$mixing), 1e-5)
  }
  fit_differences <- function(...) unmix_fastica(..., prefilter = "difference", tolerance = 1e-8)
  runs <- split(1:1200, rep(1:30, each = 40))
  expect_fits_differences(fit_differences(x, subset = -(401:600)), list(1:400, 601:1200))
  expect_fits_differences(fit_differences(as_signals(x, size = c(40, 30))), runs)
  expect_fits_differences(fit_differences(as_signals(x, size = c(40, 10))), runs)
  expect_fits_differences(fit_differences(aperm(array(x, c(40, 30, 3)), c(1, 3, 2))), runs)
})

test_that("`highpass` fits without the drift, and applies the result to the data as given", {
  mixture <- generate_laplace_mixture(3000, 3)
  drift <- 30 * cos(outer(0:2999 / 2999, pi * 1:3))
  x <- as_signals(mixture$x + drift, rate = 100)
  filtered <- apply_highpass(mixture$x + drift, 1, create_layout())
  check_each(all_fits, function(method) {
    for (k in 2:3) {
      fit <- method(x, k, highpass = 1)
      expected <- method(filtered, k)
      expect_gt(min(match_sources(predict(fit, filtered), expected)$correlation), 0.999)
      expect_equal(unname(colMeans(strip_attributes(fit$sources)^2)), rep(1, k))
      expect_equal(reconstruct(fit), x)
    }
  })
})

test_that("`highpass` needs a sample rate, and a frequency under half of it", {
  x <- generate_laplace_mixture(300, 2)$x
  expect_error(unmix(x, highpass = 1), "as_signals", class = "radical_error_invalid_argument")
  for (highpass in list(0, -1, 50, NA, "1", 1:2)) {
    expect_error(unmix(as_signals(x, rate = 100), highpass = highpass), "`highpass`",
                 class = "radical_error_invalid_argument")
  }
})

test_that("no filter is chosen for a plain matrix, for independent rows or for returns", {
  dependent <- generate_mixture(2000, 3, draw_autoregressive)$x
  independent <- generate_laplace_mixture(2000, 3)$x
  inputs <- list(dependent, ts(independent), as_signals(independent, rate = 128),
                 as_signals(independent, size = c(50, 40)), diff(log(EuStockMarkets)))
  check_each(ica_fits, function(method) {
    for (x in inputs) expect_identical(method(x)$prefilter, "none")
  })
})

test_that("the chosen filter lowers the error for autocorrelated sources", {
  mixture <- generate_mixture(5000, 3, draw_autoregressive)
  check_each(ica_fits[c("unmix", "fastica", "infomax")], function(method) {
    fit <- method(ts(mixture$x))
    expect_identical(fit$prefilter, "difference")
    expect_lt(compute_fit_error(fit, mixture), 0.05)
  })
})

test_that("a recording with drift is fitted above 5 Hz at any sample rate", {
  mixture <- generate_laplace_mixture(6000, 4)
  drift <- withr::with_seed(2, apply(matrix(rnorm(24000, sd = 0.05), 6000), 2, cumsum))
  for (rate in c(128, 500)) {
    fit <- unmix(as_signals(mixture$x + drift, rate = rate))
    expect_identical(fit$prefilter, "adaptive")
    expect_equal(fit$prefilter_cutoff * rate, 5)
    expect_gt(min(match_sources(predict(fit, mixture$x), mixture$sources)$correlation), 0.99)
  }
})

test_that("large drift is removed, in each channel or shared, but a slow source is not", {
  mixture <- generate_laplace_mixture(6000, 8, seed = 2)
  drift <- withr::with_seed(2, replicate(8, stats::spline(rnorm(24, sd = 50), n = 6000)$y))
  for (x in list(mixture$x + drift, mixture$x + outer(drift[, 1], sin(1:8)))) {
    fit <- unmix_fastica(as_signals(x, rate = 128))
    expect_gt(min(match_sources(predict(fit, mixture$x), mixture$sources)$correlation), 0.99)
  }
  sources <- cbind(sin(1:6000 / 40), mixture$sources[, -1])
  fit <- unmix_fastica(as_signals(sources %*% mixture$mixing, rate = 128))
  expect_gt(min(match_sources(fit, sources)$correlation), 0.99)
})

test_that("no filter is chosen that would amplify noise or blur a discrete source", {
  for (seed in 1:3) {
    withr::local_seed(seed)
    slow <- mix_sources(sin(outer(1:4000, 1 / c(23, 37, 61)) + runif(3)))$x
    discrete <- mix_sources(cbind(sin(1:4000 / 40), matrix(rbinom(8000, 1, 0.5), 4000)))$x
    for (x in list(slow + rnorm(12000, sd = 0.05), round(10 * slow), discrete)) {
      expect_identical(unmix_fastica(ts(x))$prefilter, "none")
      expect_identical(unmix_fastica(as_signals(x, rate = 128))$prefilter, "none")
    }
  }
})

test_that("a recording is not filtered if only noise would remain of a slow source", {
  mixing <- rbind(c(1, 0.5, 0.2), c(0.3, 1, 0.6), c(0.7, 0.1, 1))
  for (seed in 1:5) {
    withr::local_seed(seed)
    sources <- scale(cbind(1:3000, matrix(rexp(6000) - rexp(6000), 3000)))
    x <- sources %*% mixing
    for (distorted in list(x + rnorm(9000, sd = 0.3), round(x))) {
      expect_identical(unmix_fastica(as_signals(distorted, rate = 128))$prefilter, "none")
    }
  }
})

test_that("a recording is not filtered for outliers, but is for drift in few channels", {
  for (seed in 1:4) {
    withr::local_seed(seed)
    x <- mix_sources(cbind(sin(1:4000 / 40), matrix(rbinom(8000, 1, 0.5), 4000)))$x
    x[sample(length(x), 40)] <- rnorm(40, sd = 8)
    expect_identical(unmix_fastica(as_signals(x, rate = 128))$prefilter, "none")
    drift <- replicate(3, stats::spline(rnorm(12), n = 4000)$y)
    x <- mix_sources(matrix(runif(12000), 4000))$x + drift
    expect_identical(unmix_fastica(as_signals(x, rate = 128))$prefilter, "adaptive")
  }
})

test_that("drift is detected in a short recording of sub-Gaussian sources", {
  for (seed in 1:3) {
    withr::local_seed(seed)
    mixture <- mix_sources(matrix(runif(8000), 1000))
    drift <- replicate(8, stats::spline(rnorm(12, sd = 20), n = 1000)$y)
    fit <- unmix_fastica(as_signals(mixture$x + drift, rate = 128))
    expect_identical(fit$prefilter, "adaptive")
  }
})
