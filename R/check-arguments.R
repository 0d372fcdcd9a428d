describe_value <- function(value) {
  if (is.null(value)) return("NULL")
  if (!is.atomic(value) || is.object(value)) return(paste("of class", class(value)[1]))
  if (length(value) != 1) return(sprintf("of length %.0f", length(value)))
  if (is.character(value)) encodeString(value, quote = "\"") else format(value)
}

# The message is "`<arg>` must be <expectation>, but is <value>."
signal_argument_error <- function(value, arg, expectation) {
  signal_error("invalid_argument", "`%s` must be %s, but is %s.", arg, expectation,
               describe_value(value), fields = list(argument = arg))
}

check_flag <- function(value, arg) {
  if (is.logical(value) && length(value) == 1 && !is.na(value)) return(invisible(value))
  signal_argument_error(value, arg, "TRUE or FALSE")
}

check_number <- function(value, arg, lower = -Inf, upper = Inf, whole = FALSE) {
  is_valid <- is.numeric(value) && length(value) == 1 && is.finite(value) &&
    (value >= lower & value <= upper & (!whole | value == floor(value)))
  if (is_valid) return(value)
  noun <- if (whole) "a whole number" else "a number"
  signal_argument_error(value, arg, paste0(noun, describe_range(lower, upper)))
}

describe_range <- function(lower, upper) {
  format_bound <- function(bound) format(bound, big.mark = ",", scientific = 6)
  if (is.finite(lower) && is.finite(upper)) {
    return(paste(" from", format_bound(lower), "to", format_bound(upper)))
  }
  if (is.finite(lower)) return(paste(" of at least", format_bound(lower)))
  if (is.finite(upper)) paste(" of at most", format_bound(upper)) else ""
}

# Like match.arg(), but faster, and the error names the argument.
check_choice <- function(value, arg, choices) {
  index <- NA
  if (is.character(value) && !anyNA(value)) {
    if (length(value) == length(choices) && all(value == choices)) return(choices[1])
    if (length(value) == 1) index <- pmatch(value, choices)
  }
  if (is.na(index)) {
    signal_argument_error(value, arg, paste("one of", toString(dQuote(choices, FALSE))))
  }
  choices[index]
}

# An S3 method must take `...`, which would otherwise accept a misspelt argument.
check_no_dots <- function(...) {
  if (...length() == 0) return(invisible())
  name <- c(...names(), "")[1]
  signal_error("invalid_argument", "Unused argument%s.",
               if (is.na(name) || name == "") "" else sprintf(" `%s`", name))
}

# The indices in `names` of the components that `which` selects by number, name or logical vector.
match_component_indices <- function(which, names, arg, noun = "component") {
  is_mask <- is.logical(which) && all(length(which) == length(names), !anyNA(which))
  if (is_mask) return(seq_along(names)[which])
  if (!any(is.null(which), is.character(which), is.numeric(which))) {
    signal_argument_error(which, arg, sprintf(
      "numbers, names, or TRUE or FALSE for each of the %d %ss", length(names), noun
    ))
  }
  indices <- match(which, if (is.character(which)) names else seq_along(names))
  if (anyNA(indices)) {
    signal_error(paste0("unknown_", noun),
                 "`%s` contains %s, but the %ss are 1 to %d (%s to %s).", arg,
                 describe_value(which[is.na(indices)][1]), noun, length(names), names[1],
                 names[length(names)], fields = list(component_count = length(names)))
  }
  indices
}
