values <- withr::with_seed(1, matrix(runif(900), 300) %*% matrix(rnorm(9), 3))
colnames(values) <- c("a", "b", "c")
days <- as.Date("2024-01-01") + cumsum(rep(c(1, 1, 3), 100))
fit_two_components <- function(x) unmix_fastica(x, 2, prefilter = "none")

list_results <- function(x) {
  fit <- fit_two_components(x)
  list(fit$sources, predict(fit, x), reconstruct(fit, 1), reconstruct(fit, 1, newdata = x),
       fitted(fit), residuals(fit))
}

expect_usable_fit <- function(x) {
  fit <- fit_two_components(x)
  expected <- fit_two_components(values)
  expect_equal(summary(fit)$kurtosis, summary(expected)$kurtosis)
  expect_equal(match_sources(fit, expected)$correlation, c(1, 1))
  expect_true("IC2" %in% get_plot_text(record_plot_calls(plot(fit))))
  skip_without_tables()
  file <- write_signals(fit, withr::local_tempfile(fileext = ".csv"))
  expect_equal(as.matrix(suppressMessages(read_signals(file))), expected$sources)
}

test_that("zoo and xts input gives the same class and index", {
  skip_if_not_installed("xts")
  instants <- as.POSIXct("2024-03-09 12:00", "America/New_York") + 3600 * 1:300
  inputs <- list(xts::xts(values, days), xts::xts(values, instants), zoo::zoo(values, days),
                 zoo::zooreg(values, zoo::as.yearmon(2000), frequency = 12))
  expected <- list_results(values)
  for (x in inputs) {
    results <- list_results(x)
    expect_identical(lapply(results, zoo::coredata), expected)
    expect_identical(unique(lapply(results, class)), list(class(x)))
    expect_identical(unique(lapply(results, zoo::index)), list(zoo::index(x)))
    expect_equal(reconstruct(fit_two_components(x)), x)
    expect_usable_fit(x)
  }
})

test_that("the date column of a data frame is its time base", {
  frame <- data.frame(values[, 1:2], day = days, c = values[, 3])
  metadata <- list(type = "series", time = days, time_name = "day")
  expect_identical(get_signal_metadata(as_signals(frame)), metadata)
  results <- list_results(frame)
  expect_identical(lapply(results[-4], as.matrix), list_results(values)[-4])
  expect_identical(unique(lapply(results[-4], get_signal_metadata)), list(metadata))
  expect_identical(results[[4]]$day, days)
  expect_usable_fit(frame)
  expect_error(unmix(cbind(frame, end = days)), "column 3", class = "radical_error_invalid_type")
  frame$day[7] <- NA
  expect_error(unmix(frame), "row 7.*\"day\"", class = "radical_error_non_finite")
})

test_that("an array of epochs gives arrays, and each epoch is a segment", {
  x <- simplify2array(list(first = values[1:100, ], second = values[101:200, ],
                           third = values[201:300, ]))
  names(dimnames(x)) <- c("time", "channel", "epoch")
  expect_identical(get_row_layout(x)$segment_starts, c(1L, 101L, 201L))
  results <- list_results(x)
  expect_identical(lapply(results, function(result) result[, , "second"]),
                   lapply(list_results(values), function(result) result[101:200, ]),
                   ignore_attr = "names")
  expect_equal(reconstruct(fit_two_components(x)), x)
  expect_equal(reconstruct(fit_two_components(unname(x))), unname(x))
  expect_identical(dim(predict(fit_two_components(x), x[1:5, 3:1, 2, drop = FALSE])), c(5L, 2L, 1L))
  expect_usable_fit(x)
  expect_error(unmix(array(1, rep(2, 4))), "4 dimensions", class = "radical_error_invalid_shape")
})
