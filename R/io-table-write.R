write_table <- function(x, path, sep, exact) {
  check_package_installed("data.table", "Writing tables", "1.14.8")
  metadata <- get_signal_metadata(x)
  time <- metadata[["time"]]
  time_column <- if (!is.null(time)) stats::setNames(list(time), metadata$time_name)
  report_time_argument(x, time_column)
  header <- escape_cell_text(c(if (!is.null(rownames(x))) "", names(time_column), colnames(x)))
  # fwrite() formats the row names and dates, which become a prefix of each line of numbers.
  is_numeric_time <- !is.null(time) && !is.character(time) && !inherits(time, c("Date", "POSIXct"))
  prefix <- lapply(Filter(length, list(rownames(x), if (!is_numeric_time) time)), function(column) {
    if (is.character(column)) escape_cell_text(column) else column
  })
  prefix_path <- if (length(prefix) > 0) tempfile() else ""
  on.exit(unlink(prefix_path))
  if (length(prefix) > 0) {
    data.table::fwrite(prefix, prefix_path, sep = sep, eol = "\n", quote = FALSE,
                       showProgress = FALSE)
  }
  cpp_write_table(enc2native(path), paste(header, collapse = sep), prefix_path,
                  if (is_numeric_time) as.double(time), x, sep, exact, get_runtime_settings())
}

# A table cannot mark its time column, so report when read_signals() would select another.
report_time_argument <- function(x, time_column) {
  is_candidate <- seq_len(ncol(x)) == 1 | has_match(time_hint_pattern, colnames(x))
  columns <- lapply(seq_len(ncol(x)), function(j) if (is_candidate[j]) .subset(x, TRUE, j))
  index <- find_time_column(c(time_column, stats::setNames(columns, colnames(x))))
  if (!identical(index, if (!is.null(time_column)) 1L)) {
    signal_message("time_column", "To read this table back, call read_signals() with `time = %s`.",
                   if (is.null(time_column)) "FALSE" else "1")
  }
}

# Text that a spreadsheet would evaluate as a formula, or that would be read back as a value.
escaped_text_pattern <- paste0(
  "(?i)'*([-=+@\t]|[0-9.][-+0-9.,:/ etz]*[a-z]*$|",
  "([0-9]+[- ])?(", paste(month.abb, collapse = "|"), ")[a-z]*[- ][0-9]|",
  "(true|false|inf|infinity|nan?|#.*)$)"
)

escape_cell_text <- function(text) {
  has_line_break <- grepl("[\r\n]", text)
  if (any(has_line_break)) {
    signal_error("invalid_name", "the name %s contains a line break.",
                 describe_value(text[has_line_break][1]))
  }
  text <- sub(paste0("^(?=", escaped_text_pattern, ")"), "'", enc2utf8(text), perl = TRUE)
  paste0("\"", gsub("\"", "\"\"", text, fixed = TRUE), "\"")
}

# fread() leaves the doubled quotes of a quoted cell as they are.
unescape_cell_text <- function(cells) {
  cells <- as.character(cells)
  if (anyNA(cells)) cells[is.na(cells)] <- ""
  # Searching for one character is many times faster than replacing in every cell.
  rows <- which(startsWith(cells, "'") | grepl("\"", cells, fixed = TRUE, useBytes = TRUE))
  if (length(rows) == 0) return(cells)
  text <- gsub("\"\"", "\"", cells[rows], fixed = TRUE)
  replace(cells, rows, sub(paste0("^'(?=", escaped_text_pattern, ")"), "", text, perl = TRUE))
}
