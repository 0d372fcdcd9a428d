#' @section Tables:
#' Any other file is read as a text table, with [data.table::fread()]. It may be compressed by gzip,
#' bzip2 or xz. Several tables with the same rows, such as one file per signal, are joined.
#'
#' The table is the block of rows with numbers. The text rows directly above it are its header: the
#' first with the most distinct cells gives the names. All other lines, such as titles, units,
#' footers and a last row labelled `Total`, are skipped with a message.
#'
#' | In the table | Result |
#' |---|---|
#' | A first column of text, or of row indices under an empty header cell | Row names |
#' | Any other column without numbers; a row of separators alone | Skipped, with a message |
#' | An empty cell, `NA`, `n/a`, `-` or `#N/A`; a marker row without values | `NA`, with a message |
#' | Thousands marks; typeset minus signs | Numbers |
#' | Any other text among numbers, such as `5 V`; `Inf` | An error that gives the row and column |
#' | Rows of unequal length | An error, unless `select` names complete columns |
#' | `1,234`, `01/02/2024` or a first row `400,410,420` | An error if no other cell resolves it |
#'
#' The time base is the first of these that the table has. A marker row without a time is
#' skipped if a column has one of the names below, and is an error otherwise.
#'
#' * A column of dates, date-times or clock times. A date column and a clock column are joined.
#'   Date-times without a zone are in UTC, and clock times alone become seconds. Month names are in
#'   the language of the locale.
#' * A first column with a name such as `time`, `Time (s)` or `timestamp`.
#' * A monotonic column with such a name, or one such as `t`, `year` or `sample #`.
#' * A first column without a name that has uniform increments, with a message.
#'
#' A large table is read fastest if it has no footer or marker rows.
#'
#' @param by_row `TRUE` for tables that have one signal in each row.
#' @param select The names or indices of the columns to read as signals. The default is every
#'   numeric column but the time base.
#' @param time The name or index of a table's time column, `FALSE` if it has none, or `NULL` to
#'   detect it.
#' @param header Whether tables have a row of names, or `NULL` to detect it.
#' @param sep,dec The separator (`" "` for any run of spaces) and the decimal mark of tables, or
#'   `NULL` to detect them.
#' @param skip The number of lines to ignore at the top of each table.
#' @param time_format A [strptime()] format for the time column, such as `"%d/%m/%Y"`.
#' @param encoding The encoding of tables, `"UTF-8"` or `"Latin-1"`. A byte-order mark selects
#'   UTF-16.
#' @name read_signals
NULL
