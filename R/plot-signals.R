#' Plot signals or components
#'
#' Draws signals, or the components of a fit, according to their type. Every plot takes up one
#' figure, so `par(mfrow = )` sets several side by side.
#'
#' | `type` | Shows | Default `which` |
#' |---|---|---|
#' | `"signals"`, `"components"` | Images, or traces, each scaled to its own range | all |
#' | `"spectra"` | Power spectral densities | first 128 |
#' | `"correlation"` | The correlation matrix | first 256 |
#' | `"pairs"` | A scatter plot of each pair, on at most 3000 rows | first 8 |
#' | `"entropy"` | The entropy of a whitened pair against its rotation | first 2 |
#' | `"mixing"` | A fit's mixing weights as a heat map | all |
#' | `"maps"` | A fit's mixing weights as scalp maps | all |
#' | `"properties"` | The map, spectrum, trace and statistics of each component | first 4 |
#' | `"overlay"` | Input columns before and after `reconstruct(x, drop = which)` | required |
#'
#' Axis limits, spectra and statistics use only the rows that a fit included. Traces shade the
#' excluded rows, clip them to those limits, and break at gaps and missing values. A long trace is
#' drawn as the band between its local extremes, so no spike is lost.
#'
#' `"mixing"` divides each weight by the standard deviation of its input column, so that units do
#' not matter. `"maps"` keeps the units of the data. Both then scale each component to its largest
#' weight. Without electrode positions, `"properties"` shows the weights as bars.
#'
#' Spectra are Welch estimates from up to 256 Hann windows spread over the data. The entropy, on at
#' most 20,000 rows, is what RADICAL minimises: a separated pair has its minimum at 0 degrees.
#'
#' @section Electrode positions:
#' By default, positions are computed on a sphere from 10-20 and 10-10 channel names, which at least
#' half of the channels must have. Letter case, padding dots, an `EEG` prefix and a reference suffix
#' are ignored, as in `Fc5.` and `EEG Fp1-Ref`. `T3` to `T6`, `A1`, `A2`, `M1` and `M2` are known
#' too. Channels without a position, such as EOG, are left off the maps. Maps are thin-plate
#' splines, seen from above with the nose at the top.
#'
#' @param x A [signals] matrix or a fit.
#' @param type The plot to draw.
#' @param which The signals or components to draw, by index or name. If it is empty, as when
#'   [find_artifacts()] finds none, a message says so and nothing is drawn.
#' @param both_signs For images, whether to draw the negative beside each.
#' @param main A title.
#' @param xlab The label of the time or frequency axis.
#' @param xlim The first and last time of traces, or frequency of `"spectra"`, in axis units.
#' @param col Colours of traces and curves; for `"overlay"`, those before and after. For `"pairs"`,
#'   one colour, or a factor, a number or a colour for each row.
#' @param ... Graphical parameters for [par()], such as `cex` or `family`, for this plot only.
#' @param positions Electrode positions: a matrix or data frame with the columns x (to the right), y
#'   (to the nose) and z (up), in any unit. Without z they are map coordinates, with the vertex at
#'   the origin. Rows are matched to channels by row name or by a first text column, and otherwise
#'   by position.
#' @param columns The input columns that `"mixing"` and `"overlay"` show, by index or name. By
#'   default `"mixing"` shows up to 64, those with the largest weights in each component, and
#'   `"overlay"` up to 8, from the most to the least changed.
#' @return `x`, invisibly.
#' @seealso [biplot.unmixing()], [compare_unmixing()]
#' @examples
#' set.seed(1)
#' step <- seq_len(1000)
#' mixed <- mix_signals(cbind(sin(step / 9), step %% 83 / 24, rnorm(1000)^3 / 4))
#' fit <- unmix(mixed)
#'
#' old <- par(mfrow = c(2, 2))
#' plot(mixed, main = "Mixed")
#' plot(fit, main = "Separated")
#' plot(fit, type = "spectra")
#' plot(fit, type = "entropy")
#' par(old)
#'
#' plot(unmix(iris[1:4]), type = "pairs", col = iris$Species)
#'
#' images <- cbind(as.vector(volcano) / 200, as.vector(row(volcano) + col(volcano)) %% 12 / 24)
#' plot(unmix(mix_signals(as_signals(images, size = dim(volcano)))), both_signs = TRUE)
#' @export
plot.signals <- function(x, type = c("signals", "correlation", "pairs", "entropy", "spectra"),
                         which = NULL, both_signs = FALSE, main = NULL, xlab = NULL, xlim = NULL,
                         col = NULL, ...) {
  type <- check_choice(type, "type", eval(formals()$type))
  draw_plot(x, type, which, new_plot_style(list(...), both_signs, main, xlab, xlim, col))
}

#' @rdname plot.signals
#' @export
plot.unmixing <- function(x, type = c("components", "mixing", "correlation", "pairs", "entropy",
                                      "maps", "spectra", "properties", "overlay"),
                          which = NULL, both_signs = FALSE, main = NULL, xlab = NULL, xlim = NULL,
                          col = NULL, positions = NULL, columns = NULL, ...) {
  type <- check_choice(type, "type", eval(formals()$type))
  style <- new_plot_style(list(...), both_signs, main, xlab, xlim, col, positions, columns)
  draw_plot(x, type, which, style)
}

new_plot_style <- function(par, both_signs = FALSE, main = NULL, xlab = NULL, xlim = NULL,
                           col = NULL, positions = NULL, columns = NULL) {
  check_flag(both_signs, "both_signs")
  list(par = par, both_signs = both_signs, main = main, xlab = xlab, xlim = xlim, col = col,
       positions = positions, columns = columns)
}

# `draw(data, style)` takes the result of collect_plot_data(). `default_count` is the number of
# signals shown when `which` is NULL.
define_plot_type <- function(draw, default_count = Inf, accepts_images = TRUE) {
  list(draw = draw, default_count = default_count, accepts_images = accepts_images)
}

list_plot_types <- function() {
  native <- define_plot_type(function(data, style) {
    get_signal_type(data$metadata)$draw_signals(data, style)
  })
  list(
    signals = native,
    components = native,
    correlation = define_plot_type(draw_correlation, 256),
    pairs = define_plot_type(draw_pairs, 8),
    entropy = define_plot_type(draw_entropy, 2),
    mixing = define_plot_type(draw_mixing),
    maps = define_plot_type(draw_maps),
    spectra = define_plot_type(draw_spectra, 128, accepts_images = FALSE),
    properties = define_plot_type(draw_properties, 4, accepts_images = FALSE),
    overlay = define_plot_type(draw_overlay, 0, accepts_images = FALSE)
  )
}

draw_plot <- function(x, type, which, style) {
  plot_type <- list_plot_types()[[type]]
  if (is.null(which) && plot_type$default_count == 0) {
    signal_error("invalid_argument",
                 "The \"%s\" plot needs `which`, the components to remove, such as `which = 1`.",
                 type)
  }
  data <- collect_plot_data(x, which, plot_type$default_count)
  if (!plot_type$accepts_images && !is.null(data$layout$image_size)) {
    signal_error("invalid_argument", "`type` is \"%s\", which is not available for images.", type)
  }
  if (length(data$indices) == 0) {
    signal_message("empty_selection", "`which` is empty, so there is nothing to plot.")
  } else {
    evaluate_with_par(style$par, plot_type$draw(data, style))
  }
  invisible(x)
}

# The `values` of the signals or components at `indices`, all named, with their `metadata`, row
# `layout`, the mask `is_included` of the rows that were fitted, and the `fit` if `x` is one.
collect_plot_data <- function(x, which, default_count = Inf) {
  fit <- if (inherits(x, "unmixing")) check_fit(x, "x")
  signals <- extract_signals(x)
  names <- get_signal_names(signals)
  indices <- select_plot_indices(which, names, default_count)
  values <- as.matrix(signals)
  if (!identical(indices, seq_along(names))) values <- values[, indices, drop = FALSE]
  if (!identical(colnames(values), names[indices])) colnames(values) <- names[indices]
  is_included <- replace(rep(TRUE, nrow(values)), fit$excluded_rows, FALSE)
  list(values = values, indices = indices, metadata = get_signal_metadata(signals),
       layout = get_row_layout(signals), is_included = is_included, fit = fit)
}

select_plot_indices <- function(which, names, default_count) {
  if (!is.null(which)) return(match_component_indices(which, names, "which"))
  if (length(names) > default_count) {
    signal_message("partial_plot", "Showing the first %d of %d signals. Set `which` for others.",
                   default_count, length(names))
  }
  seq_len(min(length(names), default_count))
}

# The mask of included rows that have a value in every column of `data$values`.
find_complete_rows <- function(data) {
  if (anyNA(data$values)) data$is_included & stats::complete.cases(data$values) else
    data$is_included
}

get_line_colours <- function(style, count) {
  rep_len(if (is.null(style$col)) primary_colour else style$col, count)
}

check_limits <- function(xlim, quantity) {
  limits <- if (is.atomic(xlim)) suppressWarnings(as.numeric(xlim))
  if (length(limits) != 2 || anyNA(limits)) {
    signal_error("invalid_argument", "`xlim` must contain a first and a last %s, but is %s.",
                 quantity, describe_value(xlim))
  }
  sort(limits)
}
