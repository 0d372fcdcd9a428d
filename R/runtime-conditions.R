# Signals an error of class "radical_error_<cause>", which inherits from "radical_error". The
# message is sprintf(format, ...), and `fields` is a named list of sizes, ranks or indices.
signal_error <- function(cause, format, ..., fields = list()) {
  stop(new_condition("error", cause, sprintf(format, ...), fields))
}

signal_warning <- function(cause, format, ..., fields = list()) {
  warning(new_condition("warning", cause, sprintf(format, ...), fields))
}

signal_message <- function(cause, format, ..., fields = list()) {
  message(new_condition("message", cause, paste0(sprintf(format, ...), "\n"), fields))
}

new_condition <- function(type, cause, message, fields) {
  parent_class <- paste0("radical_", type)
  structure(c(list(message = message, call = NULL), fields),
            class = c(paste0(parent_class, "_", cause), parent_class, type, "condition"))
}

# The C++ core names no R argument, so the advice for each of its causes is added here.
core_error_advice <- c(
  singular_matrix = "Set `n_components` lower.",
  overflow = "Remove extreme values, or use unmix().",
  filter_rank = "Set `prefilter = \"none\"`.",
  dependent_start = "The columns of `start` must give linearly independent components.",
  out_of_memory = "Release memory, or use fewer rows."
)

# Called by run_with_context() in C++.
signal_core_error <- function(cause, message) {
  advice <- core_error_advice[names(core_error_advice) == cause]
  signal_error(cause, "%s", paste(c(message, advice), collapse = " "))
}
