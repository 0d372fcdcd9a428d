check_table_options <- function(by_row, select, time, header, sep, dec, skip, time_format,
                                encoding) {
  check_flag(by_row, "by_row")
  check_number(skip, "skip", lower = 0, upper = .Machine$integer.max, whole = TRUE)
  encoding <- check_choice(encoding, "encoding", c("UTF-8", "Latin-1"))
  if (!is.null(header)) check_flag(header, "header")
  if (!is.null(time_format)) check_string(time_format, "time_format", ".", "one string")
  if (!is.null(sep)) check_string(sep, "sep", "^[^\"\r\n]$", "one character")
  if (!is.null(dec)) check_string(dec, "dec", "^[.,]$", "\".\" or \",\"")
  if (length(time) > 1 || isTRUE(time)) signal_argument_error(time, "time", "one column, or FALSE")
  mget(names(formals()))
}

check_string <- function(x, arg, pattern, expected) {
  if (!is.character(x) || !isTRUE(grepl(pattern, x))) signal_argument_error(x, arg, expected)
}

read_tables <- function(files, options) {
  check_package_installed("data.table", "Reading tables", "1.14.8")
  tables <- lapply(files, function(file) add_file_to_error("read", file, read_table(file, options)))
  blocks <- lapply(tables, `[[`, "values")
  sizes <- format_count(vapply(blocks, nrow, 0), "row")
  if (any(sizes != sizes[1])) {
    signal_file_error("size_mismatch", "The tables differ in length: %s.", files, sizes)
  }
  times <- lapply(tables, function(table) table$metadata[["time"]])
  timed <- which(lengths(times) > 0 & !duplicated(times))
  if (length(timed) > 1) signal_file_error("file_mismatch", "The times differ: %s.", files[timed])
  bind_file_columns(blocks, files, tables[[c(timed, 1)[1]]]$metadata)
}

read_table <- function(file, options) {
  table <- read_columns(file, options)
  columns <- if (options$by_row) transpose_columns(table$columns, table$dec) else table$columns
  labels <- columns[[1]]
  has_index <- has_index_column(columns) && !isTRUE(options$time == 1)
  if (has_index) columns <- columns[-1]
  base <- find_time_base(columns, options, table$dec, file)
  has_labels <- !has_index && !1 %in% base$indices && is_text_column(labels, 0.5)
  indices <- select_signal_columns(columns, options$select, c(base$indices, 1[has_labels]), file)
  # Consecutive indices from 0 or 1 are not names.
  if (has_index) has_labels <- is.character(labels) || any(labels[1] > 1, diff(labels) != 1)
  labels <- if (has_labels) unescape_cell_text(labels)
  values <- bind_numeric_columns(columns, indices, table$dec, labels)
  if (!cpp_sum_is_finite(values) && anyNA(as_data_matrix(values, "files", allow_missing = TRUE))) {
    signal_message("missing_values", "Read %s of '%s' as NA, starting in data row %d.",
                   format_count(sum(is.na(values)), "missing cell"), file,
                   which(!stats::complete.cases(values))[1])
  }
  list(values = values, metadata = base$metadata)
}

# write.csv() and pandas put row names or indices under an empty cell, and GEO under "ID_REF".
has_index_column <- function(columns) {
  first <- columns[[1]]
  names(columns)[1] %in% c("", "ID_REF"[is.integer(first)]) && any(names(columns)[-1] != "") &&
    !is_time_column(first) && (is.character(first) || is.integer(first) && !anyDuplicated(first))
}

# Whether at most `max_fraction` of the cells are numbers, with or without a short unit.
is_text_column <- function(x, max_fraction = 0) {
  count <- if (is.character(x)) sum(has_match("^[^\\pL\\d']*\\d(\\PL|[eE].?\\d)*+\\pL{0,3}$", x))
  is.character(x) && (count == 0 || count <= max_fraction * sum(!is_missing_cell(x)))
}

select_signal_columns <- function(columns, select, excluded, file) {
  if (!is.null(select)) return(match_component_indices(select, names(columns), "select", "column"))
  indices <- setdiff(seq_along(columns), excluded)
  is_text <- vapply(columns[indices], function(x) is.logical(x) || is_text_column(x), NA)
  if (any(is_text)) {
    skipped <- toString(vapply(indices[is_text], describe_column, "", x = t(columns)), width = 200)
    signal_message("skipped_columns", "Skipped in '%s', for lack of numbers: %s.", file, skipped)
  }
  indices[!is_text]
}

# One column for each row. A header of numbers or dates becomes the first.
transpose_columns <- function(columns, dec) {
  has_labels <- is_text_column(columns[[1]], 0.5)
  indices <- setdiff(seq_along(columns), 1[has_labels || has_index_column(columns)])
  values <- bind_numeric_columns(columns, indices, dec)
  rows <- lapply(seq_len(nrow(values)), function(i) unname(values[i, ]))
  names(rows) <- if (has_labels) unescape_cell_text(columns[[1]]) else character(length(rows))
  times <- utils::type.convert(colnames(values), dec = dec, as.is = TRUE)
  c(if (is.numeric(times) || is_time_column(times)) list(time = times), rows)
}

bind_numeric_columns <- function(columns, indices, dec, labels = NULL) {
  if (length(indices) == 0) signal_error("invalid_table", "it has no signal. Try `time = FALSE`.")
  for (index in indices[!vapply(columns[indices], is.numeric, NA)]) {
    numbers <- parse_numbers(as.character(columns[[index]]), dec)
    row <- which(is.na(numbers) & !is_missing_cell(columns[[index]]))[1]
    if (!is.na(row)) signal_cell_error(columns, index, row, "a number", "`select` or `dec`")
    columns[[index]] <- numbers
  }
  cpp_bind_columns(columns[indices], list(labels, names(columns)[indices]), get_runtime_settings())
}

signal_cell_error <- function(columns, index, row, expected, arguments) {
  signal_error("invalid_cell", "data row %d of %s is %s, which is not %s. Correct it, or set %s.",
               row, describe_column(t(columns), index), describe_value(columns[[index]][row]),
               expected, arguments, fields = list(row = row, column = index))
}
