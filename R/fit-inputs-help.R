#' Select and filter the data of a fit
#'
#' Arguments that the `unmix*()` functions share. They decide what the unmixing matrix is estimated
#' from. The matrix is always applied to all rows of `x` as given.
#'
#' @section Filters:
#' A filter that all columns share leaves the mixing matrix unchanged. It can remove drift and make
#' sources easier to tell apart, but it can also amplify sensor noise. `prefilter = "auto"` predicts
#' the separation error under each candidate from excerpts of `x`, and takes the first one in this
#' table that is nearly as good as the best. A series at 32 to 8000 Hz whose unfiltered components
#' are dependent above the cutoff is also filtered in two more cases:
#'
#' * Drift: every component is non-Gaussian after the filter, which either makes the channels less
#'   collinear, or removes 90% of the variance in six or more dimensions.
#' * Physiological signals: the filtered components are dependent too, the filter removes half of
#'   the variance in some dimension, and it raises a predicted cross-talk of over 0.04 by a factor
#'   of at most 1.5.
#'
#' | Input | Candidates |
#' |---|---|
#' | Series at 32 to 8000 Hz, such as EEG and ECG | none; a high-pass filter at 5 Hz |
#' | Other series, sound and images | none; a high-pass filter at 1/64 of the rate; differences |
#'
#' Plain matrices, rows with little autocorrelation, such as asset returns, and inputs of under 256
#' rows get no filter. Nor is one added to `highpass`, or to a temporal or spatial source model.
#'
#' The high-pass filters are second-order Butterworth filters, run forwards and backwards, with a
#' gain of 1/2 at the cutoff. A spike in a single row bypasses them, and so affects no other row. No
#' filter crosses a row outside `subset`, a row with `NA`, a gap in a recording, or the edge of an
#' epoch or image.
#'
#' @param subset The rows to fit, as indices, negative indices or a logical vector. Order and
#'   repeats are ignored, and the rows of epochs are counted consecutively. Rows that contain `NA`
#'   are always excluded, with a message.
#' @param highpass A frequency in Hz. The fit uses a copy of `x` without the drift below it. `x`
#'   needs a sample rate: see [as_signals()]. For a `ts`, the unit is cycles per unit of its time.
#' @param scale Whether to standardise the columns before a reduction to `n_components`. `NULL`
#'   decides from the data, except in [unmix_pca()], where it means `FALSE`.
#' @param prefilter `"difference"` fits the differences between consecutive rows, and `"none"` the
#'   rows as given. `"auto"` chooses a filter from the data if `x` is a series, sound or images: see
#'   [unmix-inputs].
#' @examples
#' set.seed(1)
#' sources <- matrix(rexp(12000) - rexp(12000), ncol = 3)
#' drift <- apply(matrix(rnorm(12000, sd = 0.1), ncol = 3), 2, cumsum)
#' x <- as_signals(sources %*% matrix(rnorm(9), 3) + drift, rate = 128)
#' unmix(x)
#' unmix(x, subset = -(1:500), highpass = 1)
#' @name unmix-inputs
NULL
