#' RADICAL, as published
#'
#' A drop-in for the published R function: the same arguments, the same return list and, under the
#' same seed, the same answer and the same state of the random number generator afterwards. For new
#' work use [unmix()], which is faster still and more accurate.
#'
#' RADICAL whitens the data and then rotates each pair of components in turn to the angle, among
#' `K`, that minimises the sum of their m-spacing entropies. Here that sum is first estimated from
#' histograms, and computed exactly only at the angles that are within 4.5 standard errors of the
#' best. That test is statistical, so it can exclude the optimal angle, though it did not on any of
#' the 10,000 varied pairs that the package is checked on.
#'
#' Every [RNGkind()] is supported, and the default one is the fastest. Augmentation takes 16 bytes
#' of memory for each of the `nrow(X) * reps` points.
#'
#' @section Departures from the original:
#' \describe{
#'   \item{Printing}{Nothing is printed unless `options(radical.trace = TRUE)`.}
#'   \item{-45 and +45 degrees}{They give the same entropy, and the original lets rounding error
#'     choose. Here -45 is always chosen. If the original rotates a pair by +45 degrees, as its
#'     trace shows, the two components are swapped. With more than two components or another sweep,
#'     the later steps then differ too, and the results agree only as two runs with different seeds
#'     do. The smaller `K`, the more often that happens.}
#'   \item{Ties without augmentation}{They dominate the entropy of the original. With
#'     `m = floor(sqrt(N))` and `p` columns, repeated rows get Gaussian noise of sd 0.175 when one
#'     occurs over `m` times, or when rows occur 3 times on average. All rows get it when some
#'     repeat and the differences between rows take under about 16 values a component, as with
#'     counts. Rounded columns are dithered by half a step when, in one of them, a row shares its
#'     value with `m * p / 8` rows on average. This noise is fixed, affects only the search, and
#'     does not change `.Random.seed`. `stdev = 0` means no augmentation.}
#'   \item{`sweeps = 0`}{This gives the whitening alone. The original runs two sweeps.}
#'   \item{A schedule that falls under 3 angles}{This happens from 3 sweeps with `K = 3`, from
#'     11 with `K = 10`, and from 31 with `K = 150`. No sweep then has fewer than `min(30, K)`
#'     angles, and the result differs. The original rotates every pair by 45 degrees in a sweep with
#'     2 angles, and returns `NA` with 1.}
#'   \item{Deficient rank}{With `n.comp` left out, as many components as the rank are fitted, with a
#'     warning. Asking for more than the rank is an error.}
#'   \item{Extreme scales}{When the sd of the first principal component is over a million times that
#'     of the last one used, the whitening comes from standardised columns and not from `pc`. Values
#'     beyond 1e140, or spread over less than 1e-140, are an error.}
#'   \item{One component}{This gives the whitened first principal component.}
#'   \item{Unchecked arguments}{Missing values, and arguments outside the ranges above, are errors.}
#'   \item{20 or more components}{The original's early sweeps fail here. All sweeps but the last are
#'     replaced by the search of [unmix()] and three rounds of its refinement. The last sweep runs
#'     as usual, with `K` angles.}
#' }
#'
#' @param X A numeric matrix, data frame or time series, with one signal in each column.
#' @param n.comp The number of components.
#' @param K The number of angles in the last sweep, from 3 to a million.
#' @param AUG_FLAG 0 turns augmentation off, which suits data with many rows.
#' @param reps The number of noisy copies that replace each row. `nrow(X) * reps` may be up to
#'   500 million.
#' @param sweeps The number of passes over all pairs, from 0 to 1000.
#' @param stdev The standard deviation of the noise in the copies, from 0 to a million.
#' @return A list.
#' \item{Wopt}{The unmixing matrix, with a row for each column of `X`.}
#' \item{Yopt}{The components, `X %*% Wopt`. They are not centred.}
#' \item{pc}{The result of `princomp(X)`.}
#' \item{center}{The column means of `X`.}
#' @references Learned-Miller, E. G. and Fisher, J. W. (2003). ICA using spacings estimates of
#'   entropy. *Journal of Machine Learning Research*, 4, 1271-1295. The interface is that of
#'   B. M. Kelm's translation (2006) of Learned-Miller's code into R.
#' @seealso [radical-package] for the options, and [radical-migration] for moving to [unmix()].
#' @examples
#' set.seed(1)
#' X <- matrix(runif(2000), ncol = 2) %*% rbind(c(1, 2), c(-1, 1))
#' fit <- radical(X)
#'
#' old <- par(mfrow = c(1, 3), pty = "s", pch = 20)
#' plot(X, main = "Mixed", xlab = "", ylab = "")
#' plot(fit$pc$scores, main = "Principal components", xlab = "", ylab = "")
#' plot(fit$Yopt, main = "Independent components", xlab = "", ylab = "")
#' par(old)
#' @export
# nolint start: object_name_linter.
radical <- function(X, n.comp = dim(X)[2], K = 150, AUG_FLAG = 1, reps = 30,
                    sweeps = n.comp - 1, stdev = 0.175) {
  # nolint end
  # as.matrix() names unnamed xts columns after its argument, as it does in the original.
  x <- as_data_matrix(if (inherits(X, "zoo")) as.matrix(X) else X, "X")
  requested_count <- NULL
  if (!missing(n.comp)) requested_count <- floor(check_number(n.comp, "n.comp", 1, ncol(x) + 0.999))
  check_shape(x, requested_count, "X", "n.comp")
  whitening <- compute_whitening(x, NULL, ncol(x), get_runtime_settings(),
                                 is_principal = TRUE, is_published = TRUE)
  check_rank(x, whitening, requested_count, "X", "n.comp")
  if (is.null(requested_count)) n.comp <- whitening$rank # nolint: object_name_linter.
  kept <- seq_len(n.comp)
  plan <- plan_sweeps(nrow(x), length(kept), K, AUG_FLAG, reps, sweeps, stdev)

  # The original's as.matrix() leaves a ts matrix as it is.
  pc <- compute_principal_components(if (stats::is.mts(X)) X else x)
  # Beyond this ratio, the last sd from princomp() has fewer than 4 correct digits.
  max_sd_ratio <- 1e6
  weights <- if (pc$sdev[1] > max_sd_ratio * pc$sdev[length(kept)]) {
    whitening$weights[, kept, drop = FALSE]
  } else {
    pc$loadings[, kept, drop = FALSE] / rep(pc$sdev[kept], each = ncol(x))
  }
  # The temporary copies of princomp() would otherwise add to the peak memory of a large search.
  if (nrow(x) * plan$copy_count > min_point_count_for_gc) gc()
  unmixing <- run_with_progress(function(settings) {
    cpp_sweep_pairs(x, pc$center, weights, plan, settings)
  })
  dimnames(unmixing) <- make_dimnames(colnames(x), NULL)
  components <- apply_affine_transform(x, unmixing, dimnames = make_dimnames(rownames(x), NULL))
  list(Wopt = unmixing, Yopt = components, pc = pc, center = pc$center)
}
