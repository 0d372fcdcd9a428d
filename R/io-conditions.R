# Quoted paths for a message. With `details`, the first file that has each distinct value.
format_file_list <- function(files, details = NULL) {
  items <- sprintf("'%s'", files)
  if (!is.null(details)) items <- sprintf("%s (%s)", items, details)[!duplicated(details)]
  if (length(items) > 6) items <- c(items[1:5], sprintf("and %d more", length(items) - 5))
  paste(items, collapse = ", ")
}

signal_file_error <- function(cause, format, files, details = NULL) {
  signal_error(cause, format, format_file_list(files, details), fields = list(files = files))
}

check_package_installed <- function(package, task, version = "0.0") {
  if (!requireNamespace(package, quietly = TRUE) ||
        package_version(getNamespaceVersion(package)) < version) {
    signal_error("missing_package", "%s needs the %s package%s. Run install.packages(\"%s\").",
                 task, package, if (version == "0.0") "" else sprintf(", %s or later", version),
                 package, fields = list(package = package))
  }
}

# Evaluates `expression`, and adds `file` to any error. The package's own errors keep their class
# and fields, and those of a library become radical_error_file_read or radical_error_file_write.
add_file_to_error <- function(verb, file, expression) {
  tryCatch(expression, error = function(condition) {
    message <- sprintf("Cannot %s '%s': %s", verb, file, conditionMessage(condition))
    if (!inherits(condition, "radical_error")) {
      signal_error(paste0("file_", verb), "%s", message, fields = list(files = file))
    }
    condition$message <- message
    condition$files <- file
    stop(condition)
  })
}

# Libraries report corrupt files by warnings. Muffling them lets the library release its resources.
collect_warnings <- function(expression) {
  warnings <- NULL
  value <- withCallingHandlers(expression, warning = function(condition) {
    warnings <<- c(warnings, conditionMessage(condition))
    invokeRestart("muffleWarning")
  })
  list(value = value, warnings = warnings)
}

convert_warnings_to_errors <- function(expression) {
  result <- collect_warnings(expression)
  if (length(result$warnings) > 0) stop(result$warnings[1], call. = FALSE)
  result$value
}
