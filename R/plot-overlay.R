# Input columns before and after the removal of components.

default_overlay_count <- 8

draw_overlay <- function(data, style) {
  fit <- data$fit
  columns <- select_overlay_columns(fit, data$indices, style$columns)
  before <- restore_columns(fit, columns)
  removed <- unique(data$indices)
  after <- before - data$values[, match(removed, data$indices), drop = FALSE] %*%
    fit$mixing[removed, columns, drop = FALSE]
  colours <- rep_len(if (is.null(style$col)) c("#E0584B", "grey10") else style$col, 2)
  axis <- create_time_axis(data, style$xlim)
  count <- length(columns)
  notes <- vapply(seq_len(count), function(index) {
    deviations <- c(stats::sd(before[data$is_included, index]),
                    stats::sd(after[data$is_included, index]))
    paste(trimws(formatC(deviations, digits = 3, format = "g")), collapse = " to ")
  }, character(1))
  cex <- fit_text_size(notes, (graphics::par("fin")[2] - get_line_height(6)) / count, max_cex = 0.8)
  open_trace_stack(get_signal_names(fit$mixing)[columns], axis, style, get_line_height(1.2),
                   measure_text_width(notes, cex) + get_line_height(1))
  for (index in seq_len(count)) {
    traces <- cbind(before[axis$rows, index], after[axis$rows, index])
    limits <- compute_limits(traces, axis$is_included)
    for (stage in 1:2) {
      draw_trace(axis, traces[, stage], count - index + c(0.06, 0.94), colours[stage], limits)
    }
  }
  graphics::text(axis$limits[2], c(count - seq_len(count) + 0.5, count), c(notes, "SD"), pos = 4,
                 cex = cex, col = "grey25", xpd = NA)
  labels <- c("Before", paste("Without", truncate_labels(toString(colnames(data$values)), 32)))
  graphics::legend(mean(axis$limits), count, labels, col = colours, lwd = 2, horiz = TRUE,
                   xjust = 0.5, yjust = 0.15, bty = "n", xpd = NA, text.width = NA,
                   cex = fit_text_size(toString(labels), width = 0.7 * graphics::par("pin")[1]))
}

# By default, columns at equally spaced ranks of the amplitude that is removed from them.
select_overlay_columns <- function(fit, removed, columns) {
  if (!is.null(columns)) return(match_input_columns(columns, fit))
  count <- ncol(fit$mixing)
  if (count <= default_overlay_count) return(seq_len(count))
  ranking <- order(colSums(fit$mixing[removed, , drop = FALSE]^2), decreasing = TRUE)
  ranking[round(seq(1, count, length.out = default_overlay_count))]
}

match_input_columns <- function(columns, fit) {
  names <- get_signal_names(fit$mixing)
  indices <- match(columns, if (is.numeric(columns)) seq_along(names) else names)
  if (length(indices) == 0 || anyNA(indices)) {
    signal_error("invalid_argument",
                 "`columns` must contain indices or names of the %d fitted columns, but has %s.",
                 length(names), if (anyNA(indices)) describe_value(columns[is.na(indices)][1]) else
                   "length 0")
  }
  indices
}

# The fitted input `columns`, as a plain matrix.
restore_columns <- function(fit, columns) {
  residual <- if (!is.null(fit$residual)) fit$residual[, columns, drop = FALSE]
  apply_affine_transform(extract_signals(fit), fit$mixing[, columns, drop = FALSE],
                         offset = fit$center[columns], base = residual)
}
