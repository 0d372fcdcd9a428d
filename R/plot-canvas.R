# Layout primitives. Every plot draws its panels within one figure, so that 32 panels need no 32
# margins and the caller's par(mfrow) keeps its meaning. Lengths are in inches unless stated.

primary_colour <- "#1F4E79"
accent_colour <- "#B2182B"
frame_colour <- "grey40"

# Evaluates the promise `draw` under the graphical parameters in `settings`, then restores those and
# the ones that the plots set.
evaluate_with_par <- function(settings, draw) {
  setting_names <- if (is.null(names(settings))) character(length(settings)) else names(settings)
  previous <- graphics::par(no.readonly = TRUE)
  unknown_names <- setdiff(setting_names, names(previous))
  if (length(unknown_names) > 0) {
    signal_error("invalid_argument",
                 "`%s` is neither an argument of this plot nor a graphical parameter.",
                 unknown_names[1])
  }
  grDevices::dev.hold()
  on.exit({
    graphics::par(previous[union(setting_names, c("cex", "mar", "mgp", "tcl", "las"))])
    grDevices::dev.flush()
  })
  graphics::par(utils::modifyList(list(mgp = c(1.9, 0.5, 0), tcl = -0.3, las = 1), settings))
  draw
}

# Starts a figure. `margins` (bottom, left, top, right) exclude the space for `main`. Returns the
# width and height of the plot region.
open_canvas <- function(margins, main) {
  graphics::par(mar = rep(0, 4))
  graphics::plot.new()
  margins[3] <- margins[3] + get_line_height(if (is.null(main)) 0.5 else 2)
  graphics::par(mai = pmin(margins, 0.45 * graphics::par("fin")[c(2, 1, 2, 1)]))
  if (!is.null(main)) {
    graphics::title(main, line = graphics::par("mar")[3] - 1.4, cex.main = 1.05)
  }
  graphics::par("pin")
}

set_window <- function(xlim, ylim, asp = NA) {
  graphics::plot.window(xlim, ylim, xaxs = "i", yaxs = "i", asp = asp)
}

# A box is c(left, right, bottom, top), measured from the bottom left corner of the figure.
get_plot_box <- function() graphics::par("plt") * rep(graphics::par("fin"), each = 2)

# Shrinks `box` by `margins` (bottom, left, top, right), to no less than a fifth of its size.
inset_box <- function(box, margins) {
  insets <- matrix(margins[c(2, 4, 1, 3)], 2)
  sizes <- box[c(2, 4)] - box[c(1, 3)]
  box + c(1, -1) * as.vector(insets) * rep(pmin(1, 0.8 * sizes / colSums(insets)), each = 2)
}

# The part of `box` between the fractions `x` of its width and `y` of its height.
slice_box <- function(box, x = 0:1, y = 0:1) {
  c(box[1] + x * (box[2] - box[1]), box[3] + y * (box[4] - box[3]))
}

# Splits `box` into `count` cells, row by row, in the grid that best fits panels whose width over
# height is `aspect_ratio`. A cell exceeds that shape by at most the factor `max_stretch`.
split_box <- function(box, count, aspect_ratio, max_stretch = 1.5) {
  size <- box[c(2, 4)] - box[c(1, 3)]
  widths <- size[1] / seq_len(count)
  heights <- size[2] / ceiling(count / seq_len(count))
  column_count <- which.max(pmin(widths, heights * aspect_ratio))
  cell <- c(widths[column_count], heights[column_count])
  cell <- pmin(cell, max_stretch * c(cell[2] * aspect_ratio, cell[1] / aspect_ratio))
  padding <- (size - cell * c(column_count, ceiling(count / column_count))) / 2
  boxes <- lapply(seq_len(count) - 1, function(index) {
    c(box[1] + padding[1] + (index %% column_count + 0:1) * cell[1],
      box[4] - padding[2] - (index %/% column_count + 1:0) * cell[2])
  })
  list(boxes = boxes, column_count = column_count, cell_size = cell)
}

# Makes `box` the plot region and the clipping region, without starting a figure.
open_panel <- function(box, xlim, ylim, asp = NA) {
  graphics::par(plt = pmin(pmax(box / rep(graphics::par("fin"), each = 2), 0), 1))
  set_window(xlim, ylim, asp)
  do.call(graphics::clip, as.list(graphics::par("usr")))
}

# The number of samples along `width`, for a `resolution` of list(per_inch, minimum, maximum).
scale_resolution <- function(resolution, width) {
  round(min(max(resolution$per_inch * width, resolution$minimum), resolution$maximum))
}

get_line_height <- function(line_count) {
  line_count * graphics::par("cin")[2] * graphics::par("cex")
}

measure_text_width <- function(labels, cex = 1) {
  max(graphics::strwidth(labels, "inches", cex = cex))
}

# The largest character expansion, up to `max_cex`, at which `labels` fit `height` by `width`.
fit_text_size <- function(labels, height = Inf, width = Inf, max_cex = 0.9) {
  min(max_cex, height / get_line_height(0.85), width / max(measure_text_width(labels), 1e-3))
}

# Elides the middle of long labels, since file names often differ only at the end.
truncate_labels <- function(labels, max_length = 24) {
  elided <- paste0(substr(labels, 1, max_length - 11), "...", substring(labels, nchar(labels) - 7))
  ifelse(nchar(labels) > max_length, elided, labels)
}

# Up to `max_count` indices spread over 1 to `count`. Golden-ratio steps do not alias with a
# periodic signal.
subsample_row_indices <- function(count, max_count) {
  if (count <= max_count) return(seq_len(count))
  sort(unique(floor((seq_len(max_count) * (sqrt(5) - 1) / 2) %% 1 * count) + 1))
}

# The range of the finite `values` where `is_included`, or of all finite ones if there is none.
compute_limits <- function(values, is_included = TRUE) {
  # The usual case needs no copy of the values.
  limits <- if (all(is_included)) c(min(values, Inf), max(values, -Inf)) else NA
  if (all(is.finite(limits))) return(limits)
  finite <- values[is_included & is.finite(values)]
  if (length(finite) == 0) finite <- values[is.finite(values)]
  if (length(finite) == 0) c(0, 0) else c(min(finite), max(finite))
}

# Maps `limits` to 0 and 1, and clamps the values outside. Equal limits map to 0.5.
normalize_values <- function(values, limits = compute_limits(values)) {
  if (limits[1] == limits[2]) return(0.5 + sign(values - limits[1]) / 2)
  pmin(pmax((values - limits[1]) / (limits[2] - limits[1]), 0), 1)
}
