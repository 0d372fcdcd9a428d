skip_without_tables()

clean <- c("time,a,b", "0,1.5,-2.25", "0.5,0.125,3.5", "1,-4,1.5e-3", "1.5,2.5,7.5", "2,0.5,1.25",
           "2.5,9.5,-1")
numbers <- cbind(c(1.5, 0.125, -4, 2.5, 0.5, 9.5), c(-2.25, 3.5, 0.0015, 7.5, 1.25, -1))
read_values <- function(...) strip_attributes(read_lines_quietly(...))

test_that("a time column becomes the time base", {
  x <- expect_silent(read_lines(clean))
  expect_identical(colnames(x), c("a", "b"))
  expect_equal(strip_attributes(x), numbers)
  expect_equal(get_signal_metadata(x), list(type = "series", time = 0:5 / 2, time_name = "time"))
  expect_identical(colnames(read_lines(clean, time = FALSE)), c("time", "a", "b"))
  expect_identical(colnames(read_lines(clean, time = "b")), c("time", "a"))
})

test_that("any combination of dialect, titles, footers and padding gives the same signals", {
  expected <- read_lines(clean)
  titles <- list("Bench test", "Bench test, second run", c("Rate,2", ""), c("Bench test,,", ",,"),
                 "Rate,2,", "Run 12 of 2024", "1000")
  changes <- list(
    function(x) append(x, "s,mV,uV", 1),
    function(x) c(sample(titles, 1)[[1]], x),
    function(x) append(x, c("", ",,"), length(x) - 3),
    function(x) c(x, sample(c("Total,10.125,9.0015", "End of data", "Exported in 2024,,"), 1)),
    function(x) c(x, "", ""),
    function(x) sub("(,.*,.*)", "\\1,", x),
    function(x) gsub(",-", ",\u2212", x)
  )
  dialects <- list(
    identity, function(x) chartr(",.", ";,", x), function(x) chartr(",", "\t", x),
    function(x) chartr(",.", "\t,", x), function(x) chartr(",", "|", x),
    function(x) gsub(",([^,])", ", \\1", x), function(x) gsub("([^,]+)", "\"\\1\"", x)
  )
  withr::local_seed(1)
  for (case in 1:49) {
    lines <- Reduce(function(x, change) change(x), changes[runif(7) < 0.4], clean)
    lines <- dialects[[case %% 7 + 1]](lines)
    if (runif(1) < 0.3) lines[1] <- paste0("\ufeff", lines[1])
    actual <- read_lines_quietly(lines, eol = sample(c("\n", "\r\n", "\r"), 1))
    expect_identical(actual, expected, info = paste(lines, collapse = "\n"))
  }
})

test_that("columns may be aligned with spaces", {
  aligned <- paste("  ", gsub(",", "   ", clean))
  for (lines in list(aligned, chartr(".", ",", aligned), c("# time a b", aligned[-1]))) {
    expect_identical(read_lines(lines), read_lines(clean))
  }
})

test_that("decimal and thousands marks are resolved by the other cells", {
  tables <- list(c("a,b", "\"1,234.5\",2", "7,3"), c("a;b", "1.234,5;2", "7;3"),
                 c("a;b", "1 234,5;2", "7;3"), c("a;b", "1'234.5;2", "7;3"))
  for (lines in tables) expect_identical(read_values(lines), cbind(c(1234.5, 7), c(2, 3)))
  for (sep in c(" ", "|", "\t")) {
    lines <- chartr("_", sep, c("a_b", "1,234_987", "2,500_12"))
    expect_table_error(lines, "ambiguous_table", "1,234.*thousands.*dec")
    expect_equal(read_values(lines, dec = ",")[1], 1.234)
    expect_equal(read_values(lines, dec = ".")[1], 1234)
    expect_equal(read_values(c(lines, paste("1", "0,5", sep = sep)))[1], 1.234)
    expect_equal(read_values(c(lines, paste("1", "0.5", sep = sep)))[1], 1234)
  }
  expect_table_error(c("a;b", "1.234;2", "7;3"), "ambiguous_table")
  expect_table_error(c("a,b", "\"1,234\",2", "7,3"), "ambiguous_table")
  expect_table_error(c("a;b", "1,5;2,5", "1.5;3,5"), "invalid_cell", "row 2 of column 1 ..a")
  for (lines in list(c("a;b", "1,5;2,5", rep("1;2", 5)), c("1,5;2,5", "0,5;3,5"))) {
    expect_equal(read_values(lines)[1, ], c(1.5, 2.5))
  }
})

test_that("skipped lines are reported", {
  for (lines in list(c("Bench test", clean), c(clean, "Bench"), append(clean, "Bench,-,-", 1))) {
    expect_message(read_lines(lines), "Skipped 1 line.*Bench", class = "radical_message")
  }
  expect_identical(expect_silent(read_lines(c("1,2", clean), skip = 1)), read_lines(clean))
  expect_table_error(c("7,2", "", clean[-1]), "invalid_table", "row 1 differs in length")
})

test_that("the names come from the right one of several header rows", {
  x <- read_lines_quietly(c("'Elapsed time','I','II'", "'seconds','mV','mV'", clean[-1]))
  expect_identical(colnames(x), c("I", "II"))
  expect_identical(get_signal_metadata(x)$time, 0:5 / 2)
  x <- read_lines_quietly(c("Price,Close,Close", "Ticker,AAA,BBB", "Date,,", "2024-01-02,1.5,2",
                            "2024-01-03,2.5,3"))
  expect_identical(colnames(x), c("AAA", "BBB"))
  expect_identical(get_signal_metadata(x)[-1],
                   list(time = as.Date("2024-01-02") + 0:1, time_name = "Date"))
  expect_identical(read_lines_quietly(append(clean, "Trial 1,,", 1)), read_lines(clean))
  expect_identical(read_lines_quietly(append(clean, "Trial 1", 1)), read_lines(clean))
  x <- read_lines(c("time,\"a", "(mV)\",b", clean[-1]))
  expect_identical(x, `colnames<-`(read_lines(clean), c("a (mV)", "b")))
})

test_that("without a header, only a first column with uniform increments is time", {
  expect_message(x <- read_lines(clean[-1]), "column 1 .* as time")
  expect_equal(strip_attributes(x), numbers)
  expect_equal(read_values(sub("^[^,]*,", "", clean[-1])), numbers)
  expect_equal(read_values(c("A title", clean[-1])), numbers)
  expect_equal(read_values(chartr(",.", ";,", clean[-1])), numbers)
})

test_that("row names and row indices are not signals", {
  file <- withr::local_tempfile()
  for (write in list(utils::write.csv, utils::write.csv2, utils::write.table)) {
    for (rows in list(NULL, letters[1:6], paste0(1:6, "%"), as.character(c(1, 3:7)))) {
      x <- structure(replace(numbers, 1, NA), dimnames = list(rows, c("a", "b")))
      write(x, file)
      expect_equal(suppressMessages(read_signals(file)), as_signals(x))
    }
  }
  utils::write.table(`colnames<-`(numbers, c("a", "b")), file, quote = FALSE)
  expect_equal(read_signals(file), as_signals(`colnames<-`(numbers, c("a", "b"))))
  x <- read_lines(c(",V1,V2", "1,0.5,2", "2,1.5,3"))
  expect_equal(x, as_signals(cbind(V1 = c(0.5, 1.5), V2 = c(2, 3))))
})

test_that("quoted names that resemble numbers or missing cells stay names", {
  # Version 0.1.0 wrote these names without an apostrophe.
  for (name in c("?", "none", "n/a", "null", "1'000", "\u22125", "Total")) {
    lines <- sprintf(c("\"\",\"%s\"", "\"%s\",1.5"), name)
    expect_identical(read_lines(lines), as_signals(matrix(1.5, dimnames = list(name, name))))
  }
})

test_that("a gene expression table gives row names, compressed or not", {
  lines <- c("!Series_title\t\"A study\"", "", "!Sample_taxid\t\"9606\"\t\"9606\"",
             "!series_matrix_table_begin", "\"ID_REF\"\t\"GSM1\"\t\"GSM2\"",
             "\"1007_s_at\"\t1.5\t2", "\"117_at\"\t3\t4.5", "!series_matrix_table_end")
  expected <- as_signals(rbind("1007_s_at" = c(GSM1 = 1.5, GSM2 = 2), "117_at" = c(3, 4.5)))
  expect_identical(read_lines_quietly(lines), expected)
  expect_identical(rownames(read_lines_quietly(sub("(7)_.*at", "\\1", lines))), c("1007", "117"))
  file <- withr::local_tempfile(fileext = ".txt.gz")
  withr::with_connection(list(output = gzfile(file, "w")), writeLines(lines[-(1:4)], output))
  expect_message(x <- read_signals(file), "table_end", class = "radical_message_skipped_lines")
  expect_identical(x, expected)
})

test_that("signals in rows are read with by_row", {
  expect_equal(read_values(c(" 1.5  2.5  3", " 4  5  6.5"), by_row = TRUE),
               cbind(c(1.5, 2.5, 3), c(4, 5, 6.5)))
  expected <- cbind(a = c(3, 1, 2), b = c(6, 4, 5))
  x <- read_lines(c("time,0,0.5,1", "a,3,1,2", "b,6,4,5"), by_row = TRUE)
  expect_equal(x, as_signals(expected, time = 0:2 / 2))
  days <- as.Date("2024-01-30") + 0:2
  x <- read_lines(c(paste(c("name", format(days)), collapse = ","), "a,3,1,2", "b,6,4,5"),
                  by_row = TRUE)
  expect_equal(x, as_signals(expected, time = days))
})

test_that("a text column is skipped, unless it contains a number", {
  lines <- paste0(clean, c(",note", ",x", ",", ",run 2", ",z", ",", ","))
  expect_message(x <- read_lines(lines), "column 4 ..note",
                 class = "radical_message_skipped_columns")
  expect_identical(x, read_lines(clean))
  expect_table_error(c("a,b", "1e-3,1", "x,2", "2E4,3"), "invalid_cell", "row 2 of column 1")
  lines <- sub("run 2", "2 V", lines)
  expect_table_error(lines, "invalid_cell", "note.. is \"x\".*select")
  expect_identical(read_lines(lines, select = c("a", "b")), read_lines(clean))
})

test_that("missing cells and marker rows become NA", {
  expect_message(x <- read_lines(c("a", "1.5", "", "3", "")), "1 missing cell.*row 2",
                 class = "radical_message_missing_values")
  expect_identical(strip_attributes(x), cbind(c(1.5, NA, 3)))
  expect_identical(read_values(c("a", "", "3")), cbind(c(NA, 3)))
  lines <- append(clean, c("0.75,,,blink", "Trial 2"), 3)
  expect_equal(read_values(lines), numbers[c(1, 2, NA, 3:6), ])
  expect_equal(read_values(lines, time = FALSE)[, -1], numbers[c(1, 2, NA, NA, 3:6), ])
  expect_table_error(replace(clean, 4, ",1,2"), "invalid_cell", "row 3 of column 1 ..time")
})

test_that("an irregular row is handled alike at any position of a small or large file", {
  for (row_count in c(9, 1000)) {
    values <- cbind(row_count:1 + 0.5, 2, 3)
    lines <- c("a,b,c", sprintf("%.30f,2,3", values[, 1]))
    expect_equal(expect_silent(strip_attributes(read_lines(c("skip", lines), skip = 1))), values)
    expect_equal(read_values(c(lines, "Total,1,2")), values)
    for (row in if (row_count < 10) c(1, 5, 9) else row_count - 3) {
      set_row <- function(text) replace(lines, row + 1, text)
      for (text in c("1,abc,3", "abc,2,3")) {
        expect_table_error(set_row(text), "invalid_cell", sprintf("row %d of", row))
      }
      for (text in c("1,2", "1,2,3,4")) {
        expect_table_error(set_row(text), "invalid_table", sprintf("row %d differs", row))
      }
      expect_table_error(set_row("Inf,2,3"), "non_finite", sprintf("row %d of", row))
      expect_equal(read_values(set_row("1,2,3,4,5,6"), select = c("b", "c")), values[, 2:3])
      expect_equal(read_values(set_row("1,,3"))[row, ], c(1, NA, 3))
      expect_true(all(is.na(read_values(set_row("NA,#N/A,?"))[row, ])))
      expect_equal(read_values(set_row(",,")), values[-row, ])
    }
  }
})

test_that("a large regular file is decoded in one call", {
  file <- withr::local_tempfile(lines = c("Title", "", "id;a;b", sprintf("g%d;0,25;", 1:9000)))
  options <- check_table_options(FALSE, NULL, NULL, NULL, NULL, NULL, 0, NULL, "UTF-8")
  bytes <- readBin(file, "raw", layout_sample_bytes)
  expect_identical(read_regular_table(file, options, bytes)$columns[[2]], rep(0.25, 9000))
})

test_that("an ambiguous table is an error that names the argument to set", {
  pairs <- c("1,5", "2,25")
  expect_table_error(pairs, "ambiguous_table", "two columns or one number")
  expect_table_error(c("a", pairs), "ambiguous_table", "two columns or one number")
  expect_table_error(c("a,b", "1,5,2", "3,25,4"), "ambiguous_table", "bad header")
  expect_equal(read_values(pairs, dec = ","), cbind(c(1.5, 2.25)))
  expect_equal(read_values(pairs, sep = ","), cbind(1:2, c(5, 25)))
  rows <- c("0.5,7.5,3.5,1.5,2", "0.25,2.5,1,0.5,4")
  for (first in c("0,1,2,3,4", "400,410,425,430,450", "400.5,401,401.5,402,402.5", "1,x,3,2,1")) {
    expect_table_error(c(first, rows), "ambiguous_table", "`header`")
    expect_identical(colnames(read_lines(c(first, rows), header = TRUE)), strsplit(first, ",")[[1]])
  }
  expect_identical(nrow(read_lines(c("0,1,2,3,4", rows), header = FALSE)), 3L)
  expect_table_error(c("about 1.5,2.5", "0.5,3.5", "2,1"), "ambiguous_table", "`header`")
  expect_table_error(c("a,b,c,d", clean[-1]), "ambiguous_table", "`skip = 1`")
  expect_table_error(c("a,b", "1,5,2,5", "0,5,3,5"), "ambiguous_table")
  for (lines in list("a,b", c("", " "))) expect_table_error(lines, "invalid_table")
})

test_that("UTF-16 and Latin-1 are read, and binary files are refused", {
  lines <- c("\u00b5V,b", "1.5,2", "3,4")
  expected <- as_signals(matrix(c(1.5, 3, 2, 4), 2, dimnames = list(NULL, c("\u00b5V", "b"))))
  expect_identical(read_lines(lines), expected)
  expect_identical(read_lines(lines, file_encoding = "UTF-16"), expected)
  expect_identical(read_lines(lines, file_encoding = "latin1", encoding = "Latin-1"), expected)
  expect_table_error(lines, "invalid_encoding", "Latin-1", file_encoding = "latin1")
  file <- withr::local_tempfile(fileext = ".xlsx")
  writeBin(as.raw(c(0x50, 0x4b, 3, 4, 20, 0, 0xe9)), file)
  expect_error(read_signals(file), "\\.csv.*\\.wav", class = "radical_error_unsupported_format")
})

test_that("a table is read after an aborted fread() call", {
  try(tryCatch(data.table::fread(text = c("a,b", "1,2", "3,4", "end")), warning = identity))
  expect_equal(expect_silent(strip_attributes(read_lines(clean))), numbers)
})

test_that("files with one signal each are joined only if their rows agree", {
  files <- file.path(withr::local_tempdir(), c("left.dat", "right.TXT"))
  writeLines(c("1.5", "2", "3"), files[1])
  writeLines(c("6", "4", "5"), files[2])
  expect_equal(read_signals(files), as_signals(cbind(left = c(1.5, 2, 3), right = c(6, 4, 5))))
  writeLines(c("6", "4"), files[2])
  expect_error(read_signals(files), "left.dat' \\(3 rows\\).*right.TXT' \\(2 rows\\)",
               class = "radical_error_size_mismatch")
  writeLines(c("time,v", "0,1", "1,5"), files[1])
  writeLines(c("time,v", "0,2", "2,3"), files[2])
  expect_error(read_signals(files), "times differ", class = "radical_error_file_mismatch")
})
