skip_without_tables <- function() testthat::skip_if_not_installed("data.table", "1.14.8")

# Saves `lines` as a file and reads it.
read_lines <- function(lines, ..., eol = "\n", file_encoding = "UTF-8") {
  file <- withr::local_tempfile(fileext = ".csv")
  text <- enc2utf8(paste0(lines, eol, collapse = ""))
  writeBin(iconv(text, "UTF-8", file_encoding, toRaw = TRUE)[[1]], file)
  read_signals(file, ...)
}

read_lines_quietly <- function(...) suppressMessages(read_lines(...))

expect_table_error <- function(lines, cause, pattern = NULL, ...) {
  testthat::expect_error(read_lines_quietly(lines, ...), pattern,
                         class = paste0("radical_error_", cause))
}

# The time base of a table whose first column contains `cells`.
read_times <- function(cells, ...) {
  attr(read_lines_quietly(c("when;a", paste0(cells, ";", seq_along(cells))), ...), "kind")$time
}
