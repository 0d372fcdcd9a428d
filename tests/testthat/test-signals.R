test_that("as_signals() records each type", {
  x <- matrix(1:12 / 12, 6)
  expect_equal(get_signal_metadata(as_signals(x)), list(type = "plain"))
  expect_equal(get_signal_metadata(as_signals(x, rate = 8000)), list(type = "sound", rate = 8000))
  expect_equal(get_signal_metadata(as_signals(x, size = 2:3)), list(type = "image", size = 2:3))
  expect_identical(get_signal_metadata(as_signals(x, size = 1:2))$plane_count, 3L)
  expect_equal(get_signal_metadata(as_signals(ts(x, start = 2001)))$time, 2001:2006)
  expect_identical(as.matrix(as_signals(x, rate = 8000)), x)
  expect_identical(as_signals(c(1, NA), rate = 2)[, 1], c(1, NA))
})

test_that("a rate creates a series below 8000 Hz unless `type` overrides it", {
  get_type <- function(...) get_signal_metadata(as_signals(...))$type
  expect_identical(get_type(1:6, rate = 7999), "series")
  expect_identical(get_type(1:6, rate = 128, type = "sound"), "sound")
  expect_identical(get_type(1:6, rate = 24414.0625, type = "series"), "series")
  expect_equal(get_signal_metadata(as_signals(1:3, rate = 0.5))$time, c(0, 2, 4))
  series <- as_signals(generate_tones(), type = "series")
  expect_identical(get_row_layout(series)[c("type", "rate")], list(type = "series", rate = 8000))
  expect_identical(as_signals(series, type = "sound"), generate_tones())
  expect_identical(get_type(series, type = "plain"), "plain")
  expect_identical(get_type(1:6, type = "series"), "series")
})

test_that("as_signals() keeps the dates of an xts object", {
  skip_if_not_installed("xts")
  days <- as.Date("2024-02-27") + 0:3
  time <- get_signal_metadata(as_signals(xts::xts(c(1, 4, 2, 3), days)))$time
  expect_identical(format(time), format(days))
})

test_that("as_signals() rejects metadata that does not match the data", {
  expect_error(as_signals(1:6, size = c(2, 2)), "4 pixels", class = "radical_error_size_mismatch")
  invalid_arguments <- list(
    list(rate = 1, size = 2:3), list(time = 1:5), list(rate = 0), list(rate = 8000.5),
    list(size = 6), list(type = "sound"), list(type = "image"), list(type = "video")
  )
  for (arguments in invalid_arguments) {
    expect_error(do.call(as_signals, c(list(1:6), arguments)), names(arguments)[1],
                 class = "radical_error_invalid_argument")
  }
})

test_that("get_row_layout() describes every input type", {
  x <- matrix(1:12, 6)
  expect_identical(get_row_layout(x),
                   list(type = "plain", rate = NULL, segment_starts = NULL, image_size = NULL))
  expect_identical(get_row_layout(ts(x, frequency = 4)),
                   list(type = "series", rate = 4, segment_starts = 1L, image_size = NULL))
  expect_identical(get_row_layout(as_signals(x, size = 1:2)),
                   list(type = "image", rate = NULL, segment_starts = c(1L, 3L, 5L),
                        image_size = 1:2))
  expect_identical(get_row_layout(array(0, c(5, 2, 3)))$segment_starts, c(1L, 6L, 11L))
})

test_that("subsets keep the metadata that remains valid", {
  expect_identical(get_signal_metadata(generate_tones()[11:20, ])$type, "sound")
  expect_identical(get_row_layout(generate_tones()[-(11:20), ])$segment_starts, c(1L, 11L))
  expect_identical(get_signal_metadata(generate_tones()[c(1, 3), ])$type, "plain")
  expect_identical(get_signal_metadata(generate_tones()[c(11:20, 1:10), ])$type, "plain")
  expect_identical(get_signal_metadata(generate_images()[, 2, drop = FALSE])$type, "image")
  expect_identical(get_signal_metadata(generate_images()[1:5, ])$type, "plain")
  series <- as_signals(cbind(1:4, 4:1), time = c(10, 20, 30, 40))
  expect_identical(get_signal_metadata(series[-2, ])$time, c(10, 30, 40))
  expect_identical(series[, 1], c(1, 2, 3, 4))
  expect_identical(get_signal_metadata(2 * series), get_signal_metadata(series))
  decimated <- as_signals(cbind(1:12, 1), rate = 100)[c(TRUE, FALSE), ]
  expect_identical(get_row_layout(decimated)[2:3], list(rate = 50, segment_starts = 1L))
})

test_that("nested row subsets start a segment at every gap", {
  withr::local_seed(1)
  for (case in 1:30) {
    x <- as_signals(cbind(1:60, 0), rate = sample(c(100, 8000), 1))
    for (depth in 1:3) x <- x[-sample(nrow(x), 3), ]
    expect_identical(get_row_layout(x)$segment_starts, c(1L, which(diff(x[, 1]) != 1) + 1L))
  }
})

test_that("diff() keeps the later time of each pair of rows", {
  days <- as.Date("2024-01-01") + c(0, 1, 4, 5)
  prices <- as_signals(cbind(a = c(1, 2, 4, 8), b = 1), time = days)
  expect_equal(diff(log(prices)), as_signals(cbind(a = rep(log(2), 3), b = 0), time = days[-1]))
  expect_identical(get_signal_metadata(diff(prices, lag = 2))$time, days[3:4])
  expect_length(diff(prices, lag = 4), 0)
})

test_that("print() is short and names the type", {
  lines <- capture.output(print(generate_tones()))
  expect_identical(lines[1], "2 sounds of 0.25 s at 8000 Hz")
  expect_identical(lines[length(lines)], "... and 1,994 more rows")
  expect_output(print(generate_images()), "2 images, 40 high and 56 wide")
  expect_output(print(as_signals(cbind(1:26, 0), rate = 2.5)[-3, ]),
                "2 time series of 10 s at 2.5 Hz, 2 segments")
})
