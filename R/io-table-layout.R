has_match <- function(pattern, text) grepl(pattern, text, perl = TRUE)
missing_pattern <- "^(?i:nan?|n/a|null|none|[-.?]|#[a-z/0]+[!?]?)$"
is_missing_cell <- function(cells) cells %in% c("", NA) | has_match(missing_pattern, cells)
value_pattern <- "^[-+\u2212]?([.,]?\\d[-+\\d.,:/'eETZ\\h\u2019]*|(?i:inf))$"
# A quoted label before an unquoted number is a row name, as write_signals() writes it.
total_pattern <- "(?i)^[^\\w\"]*(\"?)((grand )?totals?|sum|mean|average):?\\1[\\s,;|]+\\1[-\\d\"]"

# The table is the block of rows with values, the text rows directly above it are its header, and
# every other line is skipped.
find_table_layout <- function(lines, options) {
  sep <- if (is.null(options$sep)) detect_separator(lines, options$dec) else options$sep
  block <- find_data_block(split_cells(lines, sep), lines, options$select)
  dec <- if (is.null(options$dec)) detect_decimal_mark(block$values, sep) else options$dec
  header <- if (!isFALSE(options$header)) find_header(block, lines, sep, dec, options)
  names <- unescape_cell_text(c(header$names, character(block$width))[seq_len(block$width)])
  # A marker has no time, so it cannot be a row of a series.
  is_series <- !isFALSE(options$time) && any(has_match(time_hint_pattern, names))
  rows <- setdiff(block$rows, c(header$row, block$markers[is_series]))
  if (is.null(c(options$sep, options$dec)) && block$width == 2 &&
        all(is.na(block$cells[header$row, 2])) && !anyNA(parse_numbers(lines[rows], ","))) {
    signal_ambiguous_table(lines[rows[1]], "two columns or one number", "`sep` or `dec`")
  }
  list(cells = block$values[block$rows %in% rows, , drop = FALSE], names = names, sep = sep,
       dec = dec, skip = options$skip + rows[1] - 1,
       skipped = grep("\\S", lines[-c(rows, header$row)], value = TRUE))
}

signal_ambiguous_table <- function(text, readings, fix) {
  signal_error("ambiguous_table", "\"%s\" could be %s. Set %s.", strtrim(text, 60), readings, fix)
}

# The first separator that most of the last lines have. Titles come first, and do not count.
detect_separator <- function(lines, dec) {
  rows <- utils::tail(gsub("\"[^\"]*\"", "0", grep("[0-9]", lines, value = TRUE)), 100)
  rows <- rows[seq_along(rows) > length(rows) / 2]
  # A comma within a number separates fields only if it does so in the header too.
  number <- "(?<!\\S)[-+]?[\\d.]+(,\\d{3})*[.,]\\d+([eE][-+]?\\d+)?(?!\\S)(*SKIP)(*F)|"
  patterns <- c(sprintf("\\d *[%1$s]|[^,][%1$s] *[-+.]?\\d", c(";", "\t", "|")),
                paste0(number[!any(has_match("\\pL\"?,\"?\\pL", lines))], ","), "\\S\\s+\\S")
  is_typical <- vapply(patterns, function(pattern) mean(has_match(pattern, rows)) >= 0.5, NA)
  c(c(";", "\t", "|", ",", " ")[which(is_typical)], if (identical(dec, ",")) ";" else ",")[1]
}

# A character matrix, with NA after the end of a short row.
split_cells <- function(lines, sep) {
  field <- sprintf("(?:^# (?=\\D*$))? *(?|\"((?:[^\"]|\"\")*+)\"|'([^']*+)'|(.*?)) *%s",
                   if (sep == " ") "\\s+" else sprintf("\\Q%s\\E", sep))
  fields <- strsplit(gsub(field, "\\1\n", paste0(lines, sep), perl = TRUE), "\n", fixed = TRUE)
  do.call(rbind, lapply(fields, `length<-`, max(lengths(fields))))
}

# The block extends from the first typical data row up to a text row, and down to the last data row.
find_data_block <- function(cells, lines, select) {
  is_value <- has_match(value_pattern, cells) | has_match(missing_pattern, cells) & cells != "-"
  value_counts <- rowSums(is_value) * !has_match("^(!\\pL|# )", lines)
  counts <- rowSums(!is.na(cells)) * (rowSums(cells != "", na.rm = TRUE) > 0)
  # Unless most rows have a label, "Rate,250" is a title, and a label without values is a marker.
  has_label <- cells[, 1] != "" & !is_value[, 1]
  has_labels <- isTRUE(mean(has_label[value_counts > 0 & !is_missing_cell(cells[, 1])]) > 0.5)
  is_data <- value_counts > (has_label & !has_labels & max(value_counts) > 2)
  if (!any(is_data)) signal_error("invalid_table", "it has no rows of numbers without units.")
  is_typical <- function(x) x >= stats::median(x[is_data])
  anchor <- which.max(is_data * (1 + is_typical(counts) * is_typical(value_counts > 1)))
  first <- max(which.max(counts > 0), which((!is_data & counts > 0)[seq_len(anchor)]) + 1)
  rows <- first:max(anchor, which(is_data & !has_match(total_pattern, lines)))
  width <- min(counts[rows][is_data[rows]])
  is_long <- rowSums(is_value[rows, -seq_len(width), drop = FALSE]) > 0
  if (any(is_long) && is.null(select)) {
    signal_error("invalid_table", "data row %d differs in length. Correct it, or set `select`.",
                 which.max(is_long != (mean(is_long) > 0.5) & is_data[rows]))
  }
  # An empty line is a missing value if the table has one column.
  rows <- rows[counts[rows] > 0 | width == 1]
  markers <- rows[value_counts[rows] == 0 & !has_labels & !has_match("^\\W*\\d", cells[rows, 1])]
  values <- replace(cells, is.na(cells) | seq_along(lines) %in% markers, "")
  list(cells = cells, values = values[rows, seq_len(width), drop = FALSE], rows = rows,
       markers = markers, counts = counts, width = width)
}

# 1,234 is a number under both marks, so other cells or the usual mark for `sep` must decide.
detect_decimal_mark <- function(cells, sep) {
  if (sep != ";" && !any(grepl(",", cells, fixed = TRUE))) return(".")
  is_number <- !is.na(cbind(parse_numbers(cells, "."), parse_numbers(cells, ",")))
  if (diff(colSums(is_number)) != 0) return(c(".", ",")[which.max(colSums(is_number))])
  ambiguous <- grep(if (sep == ";") "[.]" else ",", cells[rowSums(is_number) == 2], value = TRUE)
  if (length(ambiguous) == 0) return(if (sep == ";" && any(grepl(",", cells))) "," else ".")
  signal_ambiguous_table(ambiguous[1], "decimal or grouped in thousands", "`dec` to \",\" or \".\"")
}

# Of the text rows above the block, such as names and units, the first with most distinct cells.
find_header <- function(block, lines, sep, dec, options) {
  cells <- block$cells
  width <- max(1, which(colSums(block$values != "") > 0))
  counts <- block$counts[seq_len(block$rows[1] - 1)]
  last <- max(0, which(counts >= width / 2))
  rows <- which(seq_len(last) > max(0, which(counts[seq_len(last)] != counts[last])))
  scores <- vapply(rows, function(i) length(setdiff(cells[i, -1], c("", NA))), 0)
  row <- rows[which.max(scores + is_time_name(cells[rows, 1]) / 2)]
  names <- stats::na.omit(c(cells[row, ]))
  # pandas names the time column on a row of its own. write.table() has no cell above row names.
  if (any(scores[rows == last] == 0 & is_time_name(cells[last, 1]))) names[1] <- cells[last, 1]
  pattern <- sprintf("^([\"\\pL]|%d[^\\d.])", length(block$rows))
  names <- c(""[length(names) == width - 1 & has_match(pattern, lines[max(block$rows)])], names)
  name_count <- max(0, which(names != ""))
  if (length(names) >= width && name_count %in% min(2, width):max(block$counts[block$rows])) {
    return(list(names = names, row = row))
  }
  if (isTRUE(options$header) || is_header_row(block$values, lines[block$rows], dec)) {
    return(list(names = block$values[1, ], row = block$rows[1]))
  }
  if (any(sep == " ", name_count < 2)) return(NULL)
  signal_ambiguous_table(lines[row], sprintf("a title, or a bad header for %d columns", width),
                         sprintf("`skip = %d` to ignore it", options$skip + last))
}

# Compares the first row of the block with the others. It is an error if it could be names or data.
is_header_row <- function(cells, lines, dec) {
  if (nrow(cells) == 1) return(FALSE)
  numbers <- matrix(parse_numbers(utils::head(cells, 20), dec), ncol = ncol(cells))
  numbers <- numbers[, !is.na(numbers[2, ]) & !is_missing_cell(cells[1, ]), drop = FALSE]
  if (any(diff(endsWith(lines[1:2], "\"")) < 0, is_time_name(cells[1, 1]),
          mean(is.na(numbers[1, ])) > 0.5, na.rm = TRUE)) return(TRUE)
  # Wavelengths or channel numbers are an increasing sequence, unlike the rows below them.
  steps <- diff(numbers[1, ])
  is_axis <- all(length(steps) > 0, steps > 0, numbers[1, ] %% 1 == 0) &&
    mean(numbers[-1, ] %% 1 != 0, na.rm = TRUE) > 0.5 * any(steps != 1)
  if (!any(is_axis, has_uniform_increments(numbers[1, ]) > has_uniform_increments(numbers[2, ]),
           anyNA(numbers[1, ]), cells[1, 1] == "" & cells[2, 1] != "", na.rm = TRUE)) return(FALSE)
  signal_ambiguous_table(lines[1], "names or data", "`header` to TRUE or FALSE")
}
