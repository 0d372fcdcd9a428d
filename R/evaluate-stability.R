#' Find out which components replicate
#'
#' Splits the rows of a fit into two halves at random, fits each half with the same method and
#' settings, and measures how well the two agree on each component. The halves share no row, and
#' neither starts from the weights of `fit`, so a component that is an accident of the sample or of
#' the search does not recur.
#'
#' The included rows are cut into 32 contiguous blocks, and one of each two neighbouring blocks goes
#' to either half. Rows that are correlated in time or space thus stay together. The split uses R's
#' random number generator, so `set.seed()` makes the result reproducible.
#'
#' The components of each half are matched to those of `fit` by their relative gains, which are
#' squared correlations (see [align_components()]). A component's stability is the lower of:
#'
#' * Its median correlation with its matches, which estimates its correlation with its source.
#' * 1 - b / a, where a is the mean gain between its matches in the two halves of a split, and b the
#'   largest mean gain with another component or an average discarded dimension. This exposes a few
#'   sources that cannot be separated from each other, whose correlations are high by chance.
#'
#' Above 0.9, a component replicates. Two Gaussian sources score about 0.7, and many of them about
#' 0.5. Stability says nothing of whether the model is right: principal components can be stable
#' mixtures.
#'
#' @param fit A fit of class [unmixing], by any method.
#' @param resample_count The number of refits, rounded up to an even number. Each takes about half
#'   the time of the fit, and has a `tolerance` of at least 0.001. A long run shows a progress bar
#'   if the option `radical.progress` is on, as it is in an interactive session.
#' @param x A result of `assess_stability()`.
#' @param main A title.
#' @param ... Graphical parameters for [par()], for this plot only.
#' @return A data frame of class `"unmixing_stability"`, with the index of each `component` and its
#'   `stability` from 0 to 1. `plot()` draws them as bars, in grey up to 0.9.
#' @references Meinecke, F., Ziehe, A., Kawanabe, M. and Mueller, K.-R. (2002). A resampling
#'   approach to estimate the stability of one-dimensional or multidimensional independent
#'   components. *IEEE Transactions on Biomedical Engineering*, 49(12), 1514-1525.
#'
#'   Groppe, D. M., Makeig, S. and Kutas, M. (2009). Identifying reliable independent components via
#'   split-half comparisons. *NeuroImage*, 45(4), 1199-1211.
#' @examples
#' set.seed(1)
#' sources <- cbind(matrix(rexp(4000), 2000), matrix(rnorm(8000), 2000))
#' stability <- assess_stability(unmix(sources %*% matrix(rnorm(36), 6)))
#' stability
#' plot(stability)
#' @export
assess_stability <- function(fit, resample_count = 20) {
  fit <- check_fit(fit)
  check_number(resample_count, "resample_count", 1, 1e6, whole = TRUE)
  rows <- get_included_rows(fit)
  blocks <- assign_blocks(rows, get_row_layout(fit$sources))
  check_half_size(blocks, nrow(fit$mixing))
  refit <- create_refitter(fit, refit_tolerance)
  split_count <- ceiling(resample_count / 2)
  start_time <- proc.time()[["elapsed"]]
  comparisons <- run_with_progress(function(settings) {
    lapply(seq_len(split_count), function(split_index) {
      is_first <- draw_half(blocks)
      comparison <- compare_halves(fit, refit(rows[is_first]), refit(rows[!is_first]))
      if (!is.null(settings$progress)) {
        settings$progress(split_index / split_count, proc.time()[["elapsed"]] - start_time)
      }
      comparison
    })
  })
  result <- list(component = seq_len(nrow(fit$mixing)),
                 stability = compute_stability(comparisons, ncol(fit$mixing) - nrow(fit$mixing)))
  structure(new_data_frame(result, rownames(fit$mixing)),
            class = c("unmixing_stability", "data.frame"))
}

# Few enough that a block outlasts the autocorrelation, and enough for 2^15 different splits.
stability_block_count <- 32
stable_threshold <- 0.9
# Far below the sampling error of a half. At ten times this, FastICA stops at saddle points.
refit_tolerance <- 1e-3

# The block of each of `rows`, counted from 0. The planes of a colour image share their blocks.
assign_blocks <- function(rows, layout) {
  positions <- if (is.null(layout$image_size)) rows else (rows - 1) %% prod(layout$image_size)
  distinct <- sort(unique(positions))
  block_count <- min(stability_block_count, 2 * (length(distinct) %/% 2))
  ((match(positions, distinct) - 1) * block_count) %/% length(distinct)
}

# A mask that selects one of each two neighbouring blocks.
draw_half <- function(blocks) {
  parities <- sample.int(2, max(blocks) %/% 2 + 1, replace = TRUE) - 1
  blocks %% 2 == parities[blocks %/% 2 + 1]
}

check_half_size <- function(blocks, component_count) {
  sizes <- matrix(tabulate(blocks + 1), 2)
  row_count <- sum(pmin(sizes[1, ], sizes[2, ]))
  if (row_count <= component_count) {
    signal_error("too_few_rows",
                 paste("Half of the rows of `fit` can be as few as %d, too few for its %s. Fit",
                       "again with `n_components` below %1$d."),
                 row_count, format_count(component_count, "component"),
                 fields = list(row_count = row_count))
  }
}

# Matches the refits `first` and `second` to `fit`. Returns the relative gain of each component with
# its two matches (`fit_gains`, k x 2), and the gains between the matches (`half_gains`, k x k).
compare_halves <- function(fit, first, second) {
  halves <- lapply(list(first, second), function(half) {
    pairs <- solve_assignment(compute_relative_gains(fit, half))
    # A half of lower rank lacks some components, whose weights stay 0.
    aligned <- list(mixing = 0 * fit$mixing, unmixing = 0 * fit$unmixing)
    aligned$mixing[pairs[, 1], ] <- half$mixing[pairs[, 2], ]
    aligned$unmixing[, pairs[, 1]] <- half$unmixing[, pairs[, 2]]
    aligned
  })
  list(fit_gains = do.call(cbind, lapply(halves, \(half) diag(compute_relative_gains(fit, half)))),
       half_gains = compute_relative_gains(halves[[1]], halves[[2]]))
}

compute_stability <- function(comparisons, discarded_count) {
  fit_gains <- do.call(cbind, lapply(comparisons, `[[`, "fit_gains"))
  correlations <- sqrt(pmin(pmax(apply(fit_gains, 1, stats::median), 0), 1))
  gains <- Reduce(`+`, lapply(comparisons, function(comparison) abs(comparison$half_gains)))
  gains <- (gains + t(gains)) / (2 * length(comparisons))
  own_gains <- pmax(diag(gains), .Machine$double.xmin)
  # The gains of a component sum to 1, if those of the discarded dimensions are counted.
  gains <- cbind(gains, if (discarded_count > 0) (1 - rowSums(gains)) / discarded_count)
  diag(gains) <- 0
  unname(pmin(correlations, pmax(0, 1 - apply(gains, 1, max) / own_gains)))
}

#' @rdname assess_stability
#' @export
plot.unmixing_stability <- function(x, main = NULL, ...) {
  colours <- ifelse(x$stability > stable_threshold, primary_colour, "grey70")
  evaluate_with_par(list(...), {
    draw_component_values(stats::setNames(x$stability, rownames(x)), colours, 1, "Stability", main)
    graphics::abline(h = stable_threshold, col = accent_colour, lty = 2)
  })
  invisible(x)
}
