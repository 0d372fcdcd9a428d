skip_if_not_installed("edfReader")

round_trip_edf <- function(x, extension = "edf") {
  read_signals(write_signals(x, withr::local_tempfile(fileext = paste0(".", extension))))
}

test_that("an unchanged recording is written exactly, with all its fields", {
  withr::local_seed(1)
  tals <- c("+0.25\u0014\u0014|+1.25\u00150.5\u0014\u00e4\u4e2d\u0014", "+1.25\u0014\u0014",
            "+5.25\x14\x14|-3\x14a\x14|+99\x14b\x14")
  digital <- draw_digital_samples(c("Fz", "Cz", "Status"))
  x <- read_signals(create_edf_file(digital, tals, type = "EDF+D"))
  for (extension in c("edf", "bdf")) expect_identical(round_trip_edf(x, extension), x)
  expect_identical(read_signals(write_signals(x, tempfile(c("a", "b", "c"), fileext = ".edf"))), x)
})

test_that("random series keep their rate and segments, and are accurate to half a step", {
  withr::local_seed(1)
  for (case in 1:20) {
    rate <- sample(c(0.2, 12.8, 100, 256, 1000 / 3, 600.614990234375, 2048), 1)
    row_count <- sample(c(1, 20, 257, 1000), 1)
    values <- (matrix(rnorm(2 * row_count), ncol = 2) + sample(c(0, 30), 1)) * 10^sample(-14:9, 1)
    x <- as_signals(cbind(values, values[1]), rate = rate)
    if (row_count > 1 && case %% 2 == 0) x <- x[-(1 + sample(row_count - 1, 5)), ]
    extension <- sample(c("edf", "bdf"), 1)
    actual <- round_trip_edf(x, extension)
    expect_equal(get_row_layout(actual), get_row_layout(x), tolerance = 1e-9)
    expect_equal(get_signal_metadata(actual)$time, get_signal_metadata(x)$time, tolerance = 1e-9)
    steps <- compute_calibrations(get_signal_metadata(actual)$channels)[, "gain"]
    expect_lte(max(t(abs(actual - x)) / steps), 0.501)
    # A header field has at least two significant digits.
    expect_lt(max(steps) * c(edf = 2^16, bdf = 2^24)[[extension]], 2.2 * max(abs(values)))
  }
})

test_that("edfReader decodes the same values and annotations", {
  x <- as_signals(cbind(a = sin(1:300), b = 1:300), rate = 100)
  attr(x, "kind")$annotations <- data.frame(onset = 1:7 / 4, duration = 1, text = letters[1:7])
  for (extension in c(".edf", ".bdf")) {
    file <- write_signals(x, withr::local_tempfile(fileext = extension))
    signals <- edfReader::readEdfSignals(edfReader::readEdfHeader(file))
    expect_lt(max(abs(signals$a$signal - x[, "a"])), 2^-15)
    expect_identical(signals$b$signal, x[, "b"])
    expect_identical(signals[[3]]$annotations$onset, 1:7 / 4)
  }
})

test_that("a row subset moves the start time, and long gaps are not padded", {
  x <- read_signals(create_edf_file(list(a = matrix(1:5000, 10)), paste0("+", 0:499, "\x14\x14")))
  part <- x[c(16:40, 4001:4013), , drop = FALSE]
  file <- write_signals(part, withr::local_tempfile(fileext = ".edf"))
  expect_identical(edfReader::readEdfHeader(file)$reserved, "EDF+D")
  actual <- read_signals(file)
  get_clock_times <- function(x) {
    as.numeric(get_signal_metadata(x)$start_time) %% 1e4 + get_signal_metadata(x)$time
  }
  expect_identical(as.matrix(actual), as.matrix(part))
  expect_equal(get_clock_times(actual), get_clock_times(part))
  expect_identical(get_row_layout(actual)$segment_starts, c(1L, 26L))
})

test_that("24-bit trigger codes are written exactly or not at all", {
  read_codes <- function(codes) {
    read_signals(create_edf_file(list(Status = matrix(codes)), variant = "BDF"))
  }
  expect_identical(round_trip_edf(read_codes(2^21 + c(0, 1, 255)))[, 1], 2^21 + c(0, 1, 255))
  expect_error(round_trip_edf(read_codes(c(0, 1, 2^21))), class = "radical_error_value_range")
})

test_that("what the format cannot store is an error or a message", {
  x <- as_signals(cbind(a = 1:4), rate = 2)
  expect_error(round_trip_edf(as_signals(1:4, time = 1:4)), "rate",
               class = "radical_error_invalid_argument")
  expect_error(round_trip_edf(x[4:1, , drop = FALSE]), "row 2",
               class = "radical_error_invalid_argument")
  expect_error(round_trip_edf(x * NA), class = "radical_error_non_finite")
  expect_error(round_trip_edf(`colnames<-`(x, strrep("a", 17))), "16 characters",
               class = "radical_error_size_limit")
  expect_error(round_trip_edf(`colnames<-`(x, "EDF Annotations")),
               class = "radical_error_invalid_argument")
  expect_message(actual <- round_trip_edf(`colnames<-`(x, "\u00e4\u00b5")),
                 class = "radical_message_replaced_characters")
  expect_identical(colnames(actual), "_u")
})

test_that("a cleaned recording keeps its fields and the channels that were not fitted", {
  withr::local_seed(1)
  digital <- draw_digital_samples(c("Fz", "Cz", "Pz", "EOG", "Status"), 200)
  tals <- paste0("+", 0:2, "\x14\x14|+", 0:2, ".5\x14cue\x14")
  x <- read_signals(create_edf_file(digital, tals))
  cleaned <- reconstruct(unmix(x[, 1:3]), drop = 1, newdata = x)
  actual <- round_trip_edf(cleaned)
  expect_identical(actual[, 4:5], x[, 4:5])
  expect_identical(get_signal_units(actual), rep("uV", 5))
  expect_lt(max(abs(actual - cleaned)), 0.02)
})
