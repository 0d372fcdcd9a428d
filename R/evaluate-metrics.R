#' Amari error of an unmixing matrix
#'
#' How far `mixing %*% unmixing` is from a permutation with scaled entries. The true sources should
#' have equal variances, as the components of a fit do.
#'
#' @param unmixing A p x k matrix such that the components are `x %*% unmixing`, or a fit.
#' @param mixing The true k x p matrix, such that `x` is `sources %*% mixing`.
#' @return A number from 0, for perfect separation, to k - 1.
#' @references Amari, S., Cichocki, A. and Yang, H. H. (1996). A new learning algorithm for blind
#'   signal separation. *Advances in Neural Information Processing Systems*, 8, 757-763.
#' @examples
#' set.seed(1)
#' mixing <- matrix(rnorm(9), 3)
#' x <- matrix(runif(3000), ncol = 3) %*% mixing
#' amari_error(unmix(x), mixing)
#' amari_error(unmix_pca(x), mixing)
#' @export
amari_error <- function(unmixing, mixing) {
  if (inherits(unmixing, "unmixing")) unmixing <- unmixing$unmixing
  unmixing <- as_data_matrix(unmixing, "unmixing")
  mixing <- as_data_matrix(mixing, "mixing")
  if (any(dim(mixing) != dim(unmixing)[2:1])) {
    signal_error("size_mismatch",
                 "`unmixing` is %d x %d, so `mixing` must be %2$d x %1$d, but is %3$d x %4$d.",
                 nrow(unmixing), ncol(unmixing), nrow(mixing), ncol(mixing),
                 fields = list(expected = dim(unmixing)[2:1], actual = dim(mixing)))
  }
  gains <- abs(apply_affine_transform(mixing, unmixing))
  error <- (sum_normalized_gains(gains) + sum_normalized_gains(t(gains))) / (2 * nrow(gains)) - 1
  if (is.na(error)) {
    signal_error("rank_deficient", "`mixing %%*%% unmixing` has a row or column of zeros.")
  }
  error
}

# The sum of the square matrix `gains` after dividing each row by its maximum.
sum_normalized_gains <- function(gains) {
  count <- nrow(gains)
  sum(gains / gains[seq_len(count) + count * (max.col(gains, "first") - 1)])
}

#' Match components to known sources
#'
#' Pairs components with true sources one to one, so that the absolute correlations have the
#' greatest sum. Rows with missing values are skipped, and so are those that a fit excluded, unless
#' the other argument is a fit that included them.
#'
#' @param estimate A matrix with a component in each column, or a fit.
#' @param truth A matrix with the same rows and a source in each column, or a fit to the same rows.
#'   Fits to different rows are an error; [align_components()] matches those by their weights.
#' @return A data frame with a row for each source that has a match, which is all of them unless
#'   there are fewer components.
#' \item{source, component}{Column indices in `truth` and `estimate`.}
#' \item{sign}{1 or -1: the factor to multiply the component by.}
#' \item{correlation}{The correlation after that multiplication.}
#' @examples
#' set.seed(1)
#' sources <- matrix(runif(3000), ncol = 3)
#' match_sources(unmix(sources %*% matrix(rnorm(9), 3)), sources)
#' @export
match_sources <- function(estimate, truth) {
  is_fit <- c(inherits(estimate, "unmixing"), inherits(truth, "unmixing"))
  excluded_rows <- Reduce(intersect, lapply(list(estimate, truth)[is_fit], `[[`, "excluded_rows"))
  estimate <- as_data_matrix(if (is_fit[1]) estimate$sources else estimate, "estimate", TRUE)
  truth <- as_data_matrix(if (is_fit[2]) truth$sources else truth, "truth", TRUE)
  if (nrow(estimate) != nrow(truth)) {
    signal_error("size_mismatch", "`estimate` has %d rows, but `truth` has %d.%s", nrow(estimate),
                 nrow(truth), if (all(is_fit)) " Use align_components(estimate, truth)." else "",
                 fields = list(expected = nrow(estimate), actual = nrow(truth)))
  }
  if (length(excluded_rows) > 0 || anyNA(estimate) || anyNA(truth)) {
    is_used <- replace(stats::complete.cases(estimate, truth), excluded_rows, FALSE)
    if (sum(is_used) < 2) {
      signal_error("too_few_rows", "`estimate` and `truth` need 2 complete rows, but share %d.",
                   sum(is_used))
    }
    estimate <- estimate[is_used, , drop = FALSE]
    truth <- truth[is_used, , drop = FALSE]
  }
  correlations <- cpp_correlations(truth, estimate, get_runtime_settings())
  if (!all(is.finite(correlations))) {
    signal_error("constant_column", paste("`estimate` or `truth` has a constant column, or values",
                                          "too large or small to square."))
  }
  if (all(is_fit)) check_same_rows(estimate, truth)
  pairs <- solve_assignment(abs(correlations))
  matched <- correlations[pairs]
  new_data_frame(list(source = pairs[, 1], component = pairs[, 2], sign = 1 - 2 * (matched < 0),
                      correlation = pmin.int(abs(matched), 1)))
}

# The one-to-one pairs of a row and a column with the greatest sum of `similarities`, as a
# two-column index matrix in order of row.
solve_assignment <- function(similarities) {
  if (nrow(similarities) <= ncol(similarities)) {
    return(cbind(seq_len(nrow(similarities)), as.integer(cpp_assign(-similarities)) + 1L))
  }
  rows <- as.integer(cpp_assign(-t(similarities))) + 1L
  cbind(sort(rows), order(rows))
}

# Two fits to the same rows have components that span about the same space, whatever the method or
# the mixture. The mean squared canonical correlation must be nearer to 1 than to its value for
# unrelated rows. Differences are compared, since unrelated trends correlate by chance.
check_same_rows <- function(estimate, truth) {
  rows <- subsample_row_indices(nrow(truth) - 1, max(2000, 10 * ncol(estimate), 10 * ncol(truth)))
  bases <- lapply(list(estimate, truth), function(values) {
    differences <- values[rows + 1, , drop = FALSE] - values[rows, , drop = FALSE]
    # Clipping the norms keeps a few extreme rows from deciding the result.
    norms <- sqrt(rowSums(differences^2))
    qr.Q(qr(differences / pmax(norms, stats::quantile(norms, 0.99), .Machine$double.xmin)))
  })
  overlap <- sum(crossprod(bases[[1]], bases[[2]])^2) / min(ncol(estimate), ncol(truth))
  chance_overlap <- max(ncol(estimate), ncol(truth)) / length(rows)
  if (chance_overlap < 1 && overlap < (1 + chance_overlap) / 2) {
    signal_error("different_rows",
                 paste("`estimate` and `truth` are fits to different rows: their components share",
                       "%.0f%% of their variance. Use align_components(estimate, truth), or pass",
                       "`truth$sources` if the rows do correspond."), 100 * overlap)
  }
}

# data.frame() takes longer than a small fit does.
new_data_frame <- function(columns, rows = .set_row_names(length(columns[[1]]))) {
  attributes(columns) <- list(names = names(columns), row.names = rows, class = "data.frame")
  columns
}

#' Entropy from m-spacings
#'
#' The estimator that RADICAL minimises: the mean of `log((n + 1) / m * (v[i + m] - v[i]))` over
#' the sorted values `v`.
#'
#' @param x A numeric vector, or a matrix with a sample in each column.
#' @param m The spacing, from 1 to n - 1.
#' @return The differential entropy of each column in nats, or `-Inf` if a value occurs more than
#'   `m` times.
#' @references Vasicek, O. (1976). A test for normality based on sample entropy. *Journal of the
#'   Royal Statistical Society, Series B*, 38, 54-59.
#' @examples
#' set.seed(1)
#' spacing_entropy(rnorm(1e5))
#' log(2 * pi * exp(1)) / 2
#' @export
spacing_entropy <- function(x, m = floor(sqrt(NROW(x)))) {
  x <- as_data_matrix(x)
  if (nrow(x) < 2) signal_error("too_few_rows", "`x` needs at least 2 values, but has 1.")
  check_number(m, "m", 1, nrow(x) - 1, whole = TRUE)
  `names<-`(compute_spacing_entropy(x, m), dimnames(x)[[2]])
}

compute_spacing_entropy <- function(x, m) {
  cpp_spacing_sums(x, m, get_runtime_settings()) / (nrow(x) - m) + log((nrow(x) + 1) / m)
}
