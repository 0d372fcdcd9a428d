# The metadata of a table, and the indices of the columns that contain its times.
find_time_base <- function(columns, options, dec, file) {
  index <- if (is.null(options$time)) find_time_column(columns) else
    if (!isFALSE(options$time)) match_component_indices(options$time, names(columns), "time")
  if (length(index) == 0) return(list(metadata = new_plain_metadata()))
  name <- names(columns)[index]
  time <- parse_time_column(columns, index, options$time_format, dec)
  clock <- if (inherits(time, "Date")) Position(is_clock_column, columns, nomatch = NULL)
  if (!is.null(clock)) {
    time <- .POSIXct(86400 * as.numeric(time) + parse_time_column(columns, clock), "UTC")
  } else if (is.numeric(time) && is.null(options$time) && has_match("(?i)^$|date|stamp", name)) {
    signal_message("time_column", "Read %s of '%s' as time, in numbers, not dates. %s",
                   describe_column(t(columns), index), file, "`time = FALSE` makes it a signal.")
  }
  list(metadata = new_series_metadata(time, sub("^$", "time", name)), indices = c(index, clock))
}

find_time_column <- function(columns) {
  names <- names(columns)
  dated <- unname(which(vapply(columns, is_time_column, NA)))
  if (length(dated) > 0) return(dated[which.min(vapply(columns[dated], is_clock_column, NA))])
  if (length(columns) == 1) return(NULL)
  if (is_time_name(names[1])) return(1L)
  index <- Find(function(j) is_monotonic(columns[[j]], j > 1 || !has_match(time_words, names[1])),
                which(has_match(time_hint_pattern, names)))
  if (is.null(index) && names[1] == "" && has_uniform_increments(columns[[1]])) 1L else index
}

time_words <- "(?i:time|date|date.?time|time.?stamp|zeit|datum|temps|tiempo|tempo|fecha|tijd)s?"
time_hint_pattern <- paste0(
  "(?i)^ *(", time_words, "($|[\\W_])|(t|s|ms|secs?|seconds?|minutes?|hours?|days?|weeks?|months?|",
  "quarter|years?|period|index|sample|frame)( *[[(_#].*)?$)|[ _.]time"
)

# "tempo" is also a quantity in music, so it needs sorted values.
is_time_name <- function(names) {
  has_match(sprintf("(?i)^ *(?!tempo)%s( *[[(/].*|[ _.](m?s|sec|min|h|utc))?$", time_words), names)
}

is_monotonic <- function(x, strictly) {
  is.character(x) || !is.unsorted(x, TRUE, strictly) || !is.unsorted(-x, TRUE, strictly)
}

# Rounded times have unequal increments, so an increment may differ from the mean by half.
has_uniform_increments <- function(x) {
  steps <- if (is.numeric(x)) diff(as.double(x[!is.na(x)]))
  length(steps) >= 4 && isTRUE(all(abs(steps - mean(steps)) < 0.5 * mean(steps)))
}

is_clock_column <- function(x) is.character(x) && has_match("^\\d+:\\d\\d", x[1])
is_time_column <- function(x) is.object(x) || is.character(x) && length(match_time_formats(x)) > 0
match_time_formats <- function(x) time_formats[!is.na(parse_timestamps(x[1], time_formats))]
has_short_year <- function(times) as.numeric(as.POSIXct(times)) < as.numeric(ISOdate(100, 1, 1))

# Numbers, dates, date-times, or labels such as "2024 Q1", if none looks like a number or a date.
parse_time_column <- function(columns, index, format = NULL, dec = ".") {
  time <- columns[[index]]
  # fread() reads 30-01-24 as a day in the year 30.
  if (is.object(time) && has_short_year(time[1]) %in% TRUE) time <- format(time, digits = 6)
  if (inherits(time, "Date")) {
    time <- .Date(as.double(time))
  } else if (all(!is.object(time), !is.null(format) | is_time_column(time))) {
    time <- parse_times(time, if (is.null(format)) match_time_formats(time) else format)
  } else if (is.character(time) && !any(has_match("^[-+.]?\\d[-+\\d.,:/ T]*[A-Za-z]*$", time))) {
    time <- unescape_cell_text(time)
  } else if (!is.object(time)) {
    time <- if (is.character(time)) parse_numbers(time, dec) else as.double(time)
  }
  row <- which(is.na(time) | is.infinite(time))[1]
  if (is.na(row)) time else signal_cell_error(columns, index, row, "a time", "`time_format`")
}

time_formats <- local({
  days <- c("%d/%m/", "%m/%d/", "%d-%m-", "%m-%d-", "%d.%m.", "%d %b ", "%d-%b-", "%b %d, ")
  dates <- c("%Y-%m-%d", "%y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", outer(days, c("%Y", "%y"), paste0))
  clocks <- c("%H:%M", "%H:%M:%OS", "%I:%M %p", "%I:%M:%OS %p")
  c(dates, clocks, outer(dates, clocks, paste), "%Y-%m", "%Y/%m", "%b %Y",
    paste0("%Y-%m-%dT%H:%M", c("", ":%OS", ":%OSZ")))
})

parse_timestamps <- function(cells, format) {
  # strptime() takes a missing day from the current date, and ignores whatever follows a match.
  has_day <- grepl("%[cdDeFjsuwx]", format)
  times <- as.POSIXct(paste0(ifelse(has_day, "", "1970 1 1 "), cells, " |"), "UTC",
                      format = paste0(ifelse(has_day, "", "%Y %m %d "), format, " |"))
  # %Y also accepts a year of two digits.
  replace(times, which(has_short_year(times)), NA)
}

# Uses the format that fits most cells. Returns dates, date-times, or seconds for clock times.
parse_times <- function(cells, formats) {
  results <- lapply(formats, parse_timestamps, cells = cells)
  failure_counts <- vapply(results, function(times) sum(is.na(times)), 0)
  if (length(unique(results[failure_counts == 0])) > 1) {
    signal_ambiguous_table(cells[1], toString(formats[failure_counts == 0]), "`time_format`")
  }
  times <- results[[which.min(failure_counts)]]
  if (!grepl("%[bBcdDeFjmsxyY]", formats[which.min(failure_counts)])) return(as.numeric(times))
  if (all(as.numeric(times) %% 86400 == 0, na.rm = TRUE)) as.Date(times) else times
}
