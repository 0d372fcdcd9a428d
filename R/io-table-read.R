# The layout of a large file is taken from about this many leading bytes.
layout_sample_bytes <- 4096

# The decimal mark and the columns, without unnamed empty ones. A missing name is "".
read_columns <- function(file, options) {
  connection <- gzfile(normalizePath(file), "rb")
  on.exit(close(connection))
  bytes <- readBin(connection, "raw", layout_sample_bytes)
  if (paste(bytes[1:2], collapse = "") %in% c("fffe", "feff")) options$encoding <- "UTF-16"
  if (options$encoding != "UTF-16" && any(utils::head(bytes, 1024) == 0)) {
    signal_error("unsupported_format", "it is binary. The supported formats are %s.",
                 format_extensions(list_extensions(list_file_formats())))
  }
  table <- tryCatch(read_regular_table(file, options, bytes), error = function(condition) NULL)
  if (is.null(table)) table <- read_table_lines(file, options)
  if (length(table$skipped) > 0) {
    signal_message("skipped_lines", "Skipped %s of '%s', starting with \"%s\".",
                   format_count(length(table$skipped), "line"), file, strtrim(table$skipped[1], 60))
  }
  is_kept <- table$names != "" | !vapply(table$columns, is.logical, NA)
  list(columns = stats::setNames(table$columns, table$names)[is_kept], dec = table$dec)
}

read_table_lines <- function(file, options, line_count = -1) {
  encoding <- switch(options$encoding, "UTF-8" = "UTF-8-BOM", "Latin-1" = "latin1", "UTF-16")
  connection <- file(normalizePath(file), encoding = encoding)
  on.exit(close(connection))
  lines <- collect_warnings(readLines(connection, line_count, warn = FALSE, skipNul = TRUE))
  if (length(lines$warnings) > 0) {
    signal_error("invalid_encoding", "it is not valid %s. Set `encoding = \"Latin-1\"`.", encoding)
  }
  lines <- join_quoted_lines(lines$value[seq_along(lines$value) > options$skip])
  table <- find_table_layout(lines, options)
  # fread() assigns the column types. The constant column keeps a row of empty cells from vanishing.
  rows <- do.call(paste, c(0, asplit(table$cells, 2), sep = "\x1f"))
  columns <- suppressWarnings(decode_columns(text = paste0(rows, "\n", collapse = ""), sep = "\x1f",
                                             dec = table$dec, quote = "", strip.white = FALSE))
  c(table, list(columns = columns[-1]))
}

# Splits at the line breaks outside quoted cells. The others become spaces.
join_quoted_lines <- function(lines) {
  pattern <- "(?m)(^|[,;|\t])\"([^\"]++|\"\")*+\"(?![^ ,;|\t\n])(*SKIP)(*F)|\n"
  text <- gsub(pattern, "\r", paste0(lines, "\n", collapse = ""), perl = TRUE, useBytes = TRUE)
  chartr("\n\x1f", "  ", strsplit(`Encoding<-`(text, "UTF-8"), "\r", fixed = TRUE)[[1]])
}

# One fread() call with the layout of the lines in `bytes`. Returns NULL if a later line is
# irregular, which shows as a warning, another column type, a total, or a row without numbers.
read_regular_table <- function(file, options, bytes) {
  if (length(bytes) < layout_sample_bytes) return(NULL)
  table <- read_table_lines(file, options, options$skip + max(10, sum(bytes == 10 | bytes == 13)))
  columns <- convert_warnings_to_errors(decode_columns(
    file = normalizePath(file), sep = table$sep, dec = table$dec, encoding = options$encoding,
    skip = table$skip, blank.lines.skip = length(table$names) > 1
  ))
  numbers <- Filter(Negate(is.character), columns)
  has_empty_row <- all(vapply(numbers, anyNA, NA)) && any(Reduce(`&`, lapply(numbers, is.na)))
  sample <- lapply(columns, utils::head, nrow(table$cells))
  is_regular <- isTRUE(all.equal(sample, table$columns, tolerance = 0)) && !has_empty_row &&
    all(vapply(Filter(is.character, columns), function(x) all(validEnc(x)), NA)) &&
    !has_match(paste0(total_pattern, "|^[#!]"), paste(utils::tail(columns[[1]], 1), 0))
  if (is_regular) replace(table, "columns", list(columns))
}

decode_columns <- function(..., encoding = "UTF-8") {
  c(data.table::fread(..., encoding = encoding, header = FALSE, na.strings = c("", "NA"),
                      integer64 = "double", logical01 = FALSE, keepLeadingZeros = FALSE,
                      data.table = FALSE, showProgress = FALSE), use.names = FALSE)
}

# Accepts thousands marks and typeset minus signs, which fread() does not. Other text gives NA.
parse_numbers <- function(cells, dec) {
  digits <- sprintf("([1-9]\\d{0,2}([%s'\u2019\\h]\\d{3})+|\\d*)", chartr(".,", ",.", dec))
  pattern <- sprintf("^[-+\u2212]?(?=[.,]?\\d)%s([%s]\\d*)?([eE][-+]?\\d+)?$", digits, dec)
  cells <- sub("\u2212", "-", replace(cells, !has_match(pattern, cells), NA), fixed = TRUE)
  as.numeric(chartr(dec, ".", gsub(sprintf("[^-+\\deE%s]", dec), "", cells, perl = TRUE)))
}
