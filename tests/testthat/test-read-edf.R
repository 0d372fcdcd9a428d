skip_if_not_installed("edfReader")

test_that("EDF and BDF files give physical values and their header fields", {
  withr::local_seed(1)
  for (variant in c("EDF", "BDF")) {
    limit <- c(EDF = 1e4, BDF = 4e6)[[variant]]
    digital <- draw_digital_samples(c("Fz", "Cz", "Status"), limit = limit)
    x <- read_signals(create_edf_file(digital, variant = variant))
    expect_equal(as.matrix(x), cbind(Fz = c(digital$Fz) / 2 + 100, Cz = c(digital$Cz) / 2 + 100,
                                     Status = c(digital$Status)))
    metadata <- get_signal_metadata(x)
    expect_identical(metadata[c("type", "time", "rate")],
                     list(type = "series", time = 0:149 / 50, rate = 50))
    expect_identical(get_signal_units(x), rep("uV", 3))
    expect_identical(get_passthrough_columns(x), 3L)
  }
})

test_that("the start time is the header's clock in every time zone", {
  # The clocks of this zone skip 02:30 on that date.
  withr::local_timezone("Europe/Berlin")
  get_start_time <- function(...) {
    get_signal_metadata(read_signals(create_edf_file(list(a = matrix(1:4)), ...)))$start_time
  }
  expect_equal(get_start_time(), as.POSIXct("2024-03-31 02:30:15", "UTC"))
  expect_equal(get_start_time(clock = "01.02.8400.00.00"), as.POSIXct("2084-02-01", "UTC"))
  expect_identical(Sys.getenv("TZ"), "Europe/Berlin")
})

test_that("annotations, gaps and a fractional start time are read", {
  tals <- c("+0.25\u0014\u0014|+1.25\u00150.5\u0014blink\u0014\u00e4\u4e2d\u0014",
            "+1.25\x14\x14", "+5.25\x14\x14resume\x14|+0.75\x14early\x14")
  x <- read_signals(create_edf_file(list(a = matrix(1:6, 2)), tals, type = "EDF+D"))
  metadata <- get_signal_metadata(x)
  expect_identical(metadata$time, c(0, 0.5, 1, 1.5, 5, 5.5))
  expect_identical(get_row_layout(x)$segment_starts, c(1L, 5L))
  expect_identical(as.numeric(metadata$start_time) %% 60, 15.25)
  expect_identical(metadata$annotations, data.frame(
    onset = c(0.5, 1, 1, 5), duration = c(NA, 0.5, 0.5, NA),
    text = c("early", "blink", "\u00e4\u4e2d", "resume")
  ))
  expect_identical(get_signal_metadata(x[3:4, , drop = FALSE])$annotations$onset, c(1, 1))
})

test_that("Latin-1 units and duplicate labels are read", {
  digital <- list(a = matrix(1:4), a = matrix(4:1))
  x <- read_signals(create_edf_file(digital, unit = rawToChar(as.raw(c(0xb5, 0x56)))))
  expect_identical(colnames(x), c("a", "a_1"))
  expect_identical(get_signal_units(x), rep("\u00b5V", 2))
})

test_that("channels at another rate are skipped, and `select` reads them", {
  file <- create_edf_file(list(slow = matrix(1:2, 1), fast = matrix(1:8, 4), low = matrix(3:4, 1)))
  expect_message(x <- read_signals(file), "'slow' \\(1 Hz\\), 'low'",
                 class = "radical_message_skipped_columns")
  expect_identical(as.matrix(x), cbind(fast = 1:8 / 2 + 100))
  x <- read_signals(file, select = c("low", "slow"))
  expect_identical(as.matrix(x), cbind(low = 3:4, slow = 1:2) / 2 + 100)
  expect_identical(get_row_layout(x)$rate, 1)
  expect_error(read_signals(file, select = "Oz"), class = "radical_error_unknown_column")
  expect_error(read_signals(file, select = 1:2), "one rate",
               class = "radical_error_invalid_argument")
})

test_that("an unknown or outdated record count is taken from the file size", {
  digital <- list(a = matrix(1:12, 4))
  expect_identical(nrow(read_signals(create_edf_file(digital, record_count = -1))), 12L)
  expect_message(x <- read_signals(create_edf_file(digital, record_count = 2)),
                 class = "radical_message_record_count")
  expect_identical(nrow(x), 12L)
})

test_that("a file that is truncated anywhere, or has no signals, is an error", {
  file <- create_edf_file(list(a = matrix(1:12, 4)), paste0("+", 0:2, "\x14\x14"))
  bytes <- readBin(file, "raw", file.size(file))
  connections <- getAllConnections()
  for (size in c(1, 100, 300, 768, 780, 836, length(bytes) - 1)) {
    writeBin(bytes[seq_len(size)], file)
    expect_error(read_signals(file), "truncated", class = "radical_error")
  }
  expect_identical(setdiff(getAllConnections(), connections), integer())
  expect_error(read_signals(create_edf_file(list(), "+0\x14\x14", record_count = 1)),
               class = "radical_error_empty_file")
})

test_that("channel metadata follows column subsets and renaming", {
  x <- read_signals(create_edf_file(list(a = matrix(1:4), b = matrix(1:4), Status = matrix(1:4))))
  expect_identical(get_passthrough_columns(x[, c("Status", "a")]), 1L)
  expect_identical(get_passthrough_columns(x[, 1:2]), integer())
  colnames(x) <- c("Status", "c", "codes")
  expect_identical(get_passthrough_columns(x), 3L)
  expect_identical(get_signal_units(x), rep("uV", 3))
})
