#' Compare the methods on one data set
#'
#' Runs PCA, InfoMax for super-Gaussian and for sub-Gaussian sources, FastICA, SOBI, JADE and
#' [unmix()], and sets their results side by side, as Langlois, Chartier and Gosselin (2010) do in
#' their Figure 8. JADE is left out above 32 components, where it would take most of the time. SOBI
#' needs consecutive rows, and separates only sources with different spectra.
#'
#' `dependence` is the mutual information among a method's components, in bits per row, less the
#' minimum over the methods. It comes from [spacing_entropy()], on the rows that every fit included,
#' after dither at the precision of each column. Differences of a few thousandths are noise. Real
#' sources, photographs above all, are not quite independent, so the method that is nearest the
#' truth need not score 0.
#'
#' One of the two InfoMax fits usually assumes the wrong distribution. The fits' warnings are
#' therefore stored and printed under the table, not raised.
#'
#' @param x Mixed signals, in any form that [unmix()] accepts. For `print()` and `plot()`, a
#'   comparison.
#' @param truth The true sources, one per column. The default is those stored by [mix_signals()], if
#'   it created `x`.
#' @param n_components The number of components. The default is the rank of `x`.
#' @param which The sources to plot, by index or name. The default is the first six.
#' @param main A title.
#' @param ... For `plot()`, graphical parameters for [par()]. Otherwise ignored.
#' @return An `"unmixing_comparison"`, a list of:
#'
#' * `table`: a data frame of `method`, `seconds`, `converged`, `iterations` and `dependence`.
#' * `correlations`: given the truth, the absolute correlation of each source (columns) with its
#'   matched component in each method (rows).
#' * `fits` and `warnings`: lists with an element for each method.
#' * `truth`: the true sources, or `NULL`.
#'
#' `plot()` draws a row for each method, with its components ordered and signed to match the truth,
#' or else those of `unmix()`.
#' @references Langlois, D., Chartier, S. and Gosselin, D. (2010). An introduction to independent
#'   component analysis: InfoMax and FastICA algorithms. *Tutorials in Quantitative Methods for
#'   Psychology*, 6(1), 31-38.
#' @examples
#' set.seed(1)
#' step <- seq_len(600)
#' sources <- cbind(sine = sin(step / 9), saw = step %% 83 / 24, spikes = rnorm(600)^3 / 4)
#' comparison <- compare_unmixing(mix_signals(sources))
#' comparison
#' plot(comparison)
#' @export
compare_unmixing <- function(x, truth = NULL, n_components = NULL) {
  values <- if (is_large_sparse(x)) x else prepare_fit_data(x, NULL, NULL)$values
  truth <- check_truth(if (is.null(truth)) attr(x, "truth")$sources else truth, nrow(values))
  runs <- run_compared_methods(x, n_components)
  fits <- lapply(runs, `[[`, "fit")
  information <- estimate_mutual_information(fits, values)
  table <- data.frame(
    method = names(runs),
    seconds = vapply(runs, `[[`, numeric(1), "seconds"),
    converged = vapply(fits, `[[`, logical(1), "converged"),
    iterations = vapply(fits, `[[`, numeric(1), "iterations"),
    dependence = information - min(information),
    row.names = NULL
  )
  correlations <- if (!is.null(truth)) {
    do.call(rbind, lapply(fits, function(fit) {
      stats::setNames(match_true_sources(fit, truth)$correlation, colnames(truth))
    }))
  }
  structure(
    list(table = table, correlations = correlations, fits = fits,
         warnings = lapply(runs, `[[`, "warnings"), truth = truth),
    class = "unmixing_comparison"
  )
}

check_truth <- function(truth, row_count) {
  if (is.null(truth)) return(NULL)
  truth <- as_data_matrix(truth, "truth", allow_missing = TRUE)
  if (nrow(truth) != row_count) {
    signal_error("size_mismatch", "`truth` has %d rows, but `x` has %d.", nrow(truth), row_count,
                 fields = list(expected = row_count, actual = nrow(truth)))
  }
  colnames(truth) <- get_signal_names(truth, paste0("source", seq_len(ncol(truth))))
  truth
}

# JADE's time grows with the fourth power of the component count, and beyond this exceeds that of
# all the other methods together.
max_compared_jade_count <- 32

run_compared_methods <- function(x, n_components) {
  default_run <- time_fit(unmix(x, n_components))
  component_count <- ncol(default_run$fit$unmixing)
  # A fraction of the variance could give each method a different count.
  if (!is.null(n_components)) n_components <- component_count
  runs <- list(
    "PCA" = time_fit(unmix_pca(x, n_components)),
    "InfoMax super" = time_fit(unmix_infomax(x, n_components, distribution = "super")),
    "InfoMax sub" = time_fit(unmix_infomax(x, n_components, distribution = "sub")),
    "FastICA" = time_fit(unmix_fastica(x, n_components)),
    "SOBI" = tryCatch(time_fit(unmix_sobi(x, n_components)),
                      radical_error_lag_range = function(condition) NULL),
    "JADE" = if (component_count <= max_compared_jade_count) time_fit(unmix_jade(x, n_components)),
    "unmix" = default_run
  )
  Filter(Negate(is.null), runs)
}

# Evaluates the promise `fit`, and records its warnings. The message on missing rows is dropped,
# because compare_unmixing() has already given it.
time_fit <- function(fit) {
  warnings <- character()
  start_time <- Sys.time()
  withCallingHandlers(suppressMessages(fit, "radical_message_missing_rows"), warning = function(w) {
    warnings <<- c(warnings, conditionMessage(w))
    invokeRestart("muffleWarning")
  })
  list(fit = fit, seconds = as.numeric(Sys.time() - start_time, units = "secs"),
       warnings = warnings)
}

# For each of `fits` to `values`, I(Y) = sum H(y_j) - H(Y) in bits, up to a constant. For Y = X W,
# H(Y) is log det cov(Y) / 2 plus a term that is the same for every W that spans the same subspace.
estimate_mutual_information <- function(fits, values) {
  excluded_rows <- unique(unlist(lapply(fits, `[[`, "excluded_rows")))
  select_rows <- function(x) if (length(excluded_rows) > 0) x[-excluded_rows, , drop = FALSE] else x
  # A rounded column has few distinct values, and so less entropy than any true source. Dither of
  # one step restores a continuous distribution. A component of a large sparse matrix sums too many
  # columns to need it.
  dithered <- if (is.matrix(values)) dither_columns(select_rows(values))
  vapply(fits, function(fit) {
    components <- break_ties(if (is.null(dithered)) select_rows(fit$sources) else
      apply_affine_transform(dithered, fit$unmixing, fit$center))
    log_determinant <- determinant(stats::cov(components))$modulus[[1]]
    (sum(spacing_entropy(components)) - log_determinant / 2) / log(2)
  }, numeric(1))
}

dither_columns <- function(values) {
  settings <- get_runtime_settings()
  cpp_add_dither(values, cpp_estimate_precision(values, settings), settings)
}

# In standard deviations. It changes the entropy of a smooth density by under 1e-4 nats.
tie_jitter_width <- 0.02

# Silence and flat regions of an image repeat one value, and that tie would determine the entropy.
# `values` has columns of variance 1.
break_ties <- function(values) {
  cpp_add_dither(values, rep(tie_jitter_width, ncol(values)), get_runtime_settings())
}

# One row for each column of `truth`, with NA for a source that has no matching component.
match_true_sources <- function(fit, truth) {
  matches <- match_sources(fit, truth)
  matches[match(seq_len(ncol(truth)), matches$source), ]
}

# More columns of correlations would not fit in 80 characters.
max_printed_source_count <- 8

#' @rdname compare_unmixing
#' @export
print.unmixing_comparison <- function(x, ...) {
  table <- x$table[-1]
  table$seconds <- sprintf("%.3f", table$seconds)
  table$dependence <- sprintf("%.3f", table$dependence)
  rownames(table) <- x$table$method
  print(table)
  cat("Dependence is in bits per row, relative to the minimum of all methods.\n")
  if (!is.null(x$correlations)) {
    cat("\nCorrelation of each true source with its component:\n")
    scores <- x$correlations
    if (ncol(scores) > max_printed_source_count) {
      scores <- t(apply(scores, 1, stats::quantile, c(0, 0.5, 1), na.rm = TRUE))
      colnames(scores) <- c("worst", "median", "best")
    }
    print(formatC(scores, format = "f", digits = 4), quote = FALSE, right = TRUE)
  }
  texts <- unlist(x$warnings, use.names = FALSE)
  methods <- rep(names(x$warnings), lengths(x$warnings))
  for (text in unique(texts)) {
    line <- paste0(paste(methods[texts == text], collapse = ", "), ": ", text)
    writeLines(c("", strwrap(line, exdent = 2)))
  }
  invisible(x)
}
