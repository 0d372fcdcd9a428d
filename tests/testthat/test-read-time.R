skip_without_tables()

test_that("dates are read however they are spelled", {
  days <- as.Date(c("2024-01-30", "2024-02-01"))
  spellings <- list(
    c("2024-01-30", "2024-02-01"), c("2024/01/30", "2024/02/01"), c("30.01.2024", "01.02.2024"),
    c("30/01/2024", "01/02/2024"), c("1/30/2024", "2/1/2024"), c("1/30/24", "2/1/24"),
    c("30-Jan-24", "01-FEB-24"), c("January 30, 2024", "February 1, 2024"),
    c("30 Jan 2024", "1 Feb 2024")
  )
  for (cells in spellings) expect_identical(read_times(cells), days)
  expect_identical(read_times(c("2024-01", "2024-02")), days - c(29, 0))
  expect_identical(read_times(c("Jan 2024", "Feb 2024")), days - c(29, 0))
})

test_that("an ambiguous order of day and month needs time_format", {
  cells <- c("01/02/2024", "01/03/2024")
  expect_error(read_times(cells), "01/02/2024.*time_format",
               class = "radical_error_ambiguous_table")
  expect_equal(read_times(cells, time_format = "%d/%m/%Y"), as.Date(c("2024-02-01", "2024-03-01")))
  expect_error(read_times(c("30.01.2024", "31.02.2024")), "row 2.*31.02.2024")
  expect_error(read_times(c("2024-01-30", "Total", "2024-01-31", "2024-02-01")), "row 2.*Total",
               class = "radical_error_invalid_cell")
})

test_that("clock times are read alone, with a date, or beside one", {
  instants <- as.POSIXct(c("2024-01-30 00:30:00", "2024-01-30 13:00:01.5"), "UTC")
  expect_equal(read_times(c("2024-01-30T00:30:00Z", "2024-01-30T14:00:01.5+01:00")), instants)
  expect_equal(read_times(c("1/30/2024 12:30:00 AM", "1/30/2024 1:00:01.5 PM")), instants)
  expect_equal(read_times(c("0:30:00", "13:00:01.5")), c(1800, 46801.5))
  expect_equal(read_times(c("0:00.000", "1:02.500"), time = 1, time_format = "%M:%OS"),
               c(0, 62.5))
  x <- read_lines(c("Date,Time,a", "2024-01-30,00:30:00,1", "2024-01-30,13:00:01.5,2"))
  expect_equal(get_signal_metadata(x)$time, instants)
  expect_identical(colnames(x), "a")
})

test_that("malformed times are not kept as labels", {
  expect_error(read_times(c("0 s", "1 s"), time = 1), "row 1.*0 s")
  short <- c("30-01-24", "31-01-24")
  expect_error(read_times(short), "time_format")
  expect_equal(read_times(short, time_format = "%d-%m-%y"), as.Date("2024-01-30") + 0:1)
  expect_message(read_lines(c("date,a", "45311,1", "45312,5")), "numbers, not dates")
})

test_that("a name that only hints at time needs a monotonic column", {
  expect_identical(colnames(read_lines(c("T,p", "20.5,1", "19,2", "21,3"))), c("T", "p"))
  expect_identical(colnames(read_lines(c("p,Year", "5.5,2001", "1,2002", "2,2003"))), "p")
  quarters <- read_lines(c("quarter,a", "Q1,1", "Q2,5"))
  expect_identical(get_signal_metadata(quarters)$time, c("Q1", "Q2"))
  expect_identical(read_times(c("T1", "T2"), time = 1), c("T1", "T2"))
  for (name in c("tempo", "time_on_task")) {
    x <- expect_silent(read_lines(c(paste0(name, ",p"), "120,1", "96,2", "140,3")))
    expect_identical(colnames(x), c(name, "p"))
    expect_identical(colnames(read_lines(c(paste0(name, ",p"), "1,1", "1,2", "2,3"))), "p")
  }
  expect_identical(colnames(read_lines(c("Time (s),p", "2,1", "1,2", "3,3"))), "p")
})

test_that("a sample counter is the time base", {
  x <- read_lines(c("'sample #','MLII','V5'", "0,995,1011", "1,990,1008", "2,997,1011"))
  expect_identical(colnames(x), c("MLII", "V5"))
  expect_identical(get_signal_metadata(x)$time, c(0, 1, 2))
})

test_that("the message about an unnamed time column gives its index", {
  lines <- c("1.5,7,10:00:00", "0.5,3,10:00:01")
  expect_message(x <- read_lines(lines), "column 3", class = "radical_message_time_column")
  expect_identical(get_signal_metadata(x)$time, c(36000, 36001))
})
