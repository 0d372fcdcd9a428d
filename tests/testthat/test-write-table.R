skip_without_tables()

write_and_read_lines <- function(x, ...) {
  readLines(write_signals(x, withr::local_tempfile(fileext = ".csv"), ...))
}

test_that("random tables are read back identically", {
  names <- c("=SUM(A1)", "'=x", "-1", "a/b", "..", "50%", "x[0]", "@list", "a \"b\", c", "\u00b5V",
             "7", " pad ", "NA", "a;b", "back\\slash", "V1", "V2", "TRUE", "2024-01-30", "1e5",
             "'7", "#N/A", "Jan 2024", "5 s", "1,5", "'a'", "?", "null", "Total", "# x", "!a")
  withr::local_seed(1)
  directory <- withr::local_tempdir()
  for (case in 1:60) {
    n <- sample(c(1, 2, 7, 150), 1)
    p <- sample(4, 1)
    values <- matrix(rnorm(n * p) * 10^sample(-30:30, 1), n)
    if (case %% 4 == 0) values[] <- sample(-9:9, n * p, replace = TRUE)
    if (case %% 3 == 0 && n > 2) values[sample(n, 1), ] <- NA
    colnames(values) <- sample(names, p)
    time <- switch(case %% 5 + 1, NULL, seq_len(n) / 3, as.Date("2024-01-01") + seq_len(n),
                   as.POSIXct("2024-01-01", "UTC") + seq_len(n) / 4, paste0("=Q", seq_len(n)))
    if (is.null(time) && case %% 2 == 0) rownames(values) <- sample(names, n, replace = TRUE)
    x <- as_signals(values, time = time)
    file <- write_signals(x, file.path(directory, paste0(case, sample(c(".csv", ".TSV"), 1))))
    expect_equal(suppressMessages(read_signals(file)), x, tolerance = 0, info = readLines(file, 4))
  }
})

test_that("exact output identifies every double, with any thread count", {
  skip_if(.Machine$sizeof.longdouble <= 8)
  withr::local_seed(1)
  values <- c(0.1 + 0.2, 1e-310, 5e-324, .Machine$double.xmax, 10^(-300:300), 2^(-1074:1023),
              round(runif(20000), 6), readBin(as.raw(sample(0:255, 16e4, TRUE)), "double", 2e4))
  x <- as_signals(cbind(a = values[is.finite(values)]))
  for (threads in 1:2) {
    withr::local_options(radical.threads = threads)
    expect_identical(read_signals(write_signals(x, withr::local_tempfile(fileext = ".csv"))), x)
  }
})

test_that("numbers are formatted as by %g, and text contains no formula", {
  x <- cbind("=1+1" = c(0.5, 0, 1e17, 2^-12), b = c(1 / 3, NA, -1200, 2^-20))
  expect_identical(write_and_read_lines(x),
                   c("\"'=1+1\",\"b\"", "0.5,0.33333333333333331", "0,NA", "1e+17,-1200",
                     "0.000244140625,9.5367431640625e-07"))
  values <- c(1 / 3, 0.1, 1e-310, 1 - 2^-53, 1e15 - 0.25, 1e-4 - 1e-20, -123456.789)
  expect_identical(write_and_read_lines(values, exact = FALSE)[-1], sprintf("%.15g", values))
})

test_that("a message says when a column would be read back as time", {
  expect_message(write_and_read_lines(cbind(a = 3:1, year = 1:3)), "time = FALSE",
                 class = "radical_message_time_column")
})
