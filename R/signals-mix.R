#' Mix sources, and record the ground truth
#'
#' Computes `sources %*% mixing`, to test a separation on signals whose sources are known.
#'
#' @param sources A [signals] matrix, or anything that [as_signals()] accepts.
#' @param mixing A matrix with one row per source and one column per mixture. The default is square
#'   and drawn with R's random number generator, with a condition number of at most 3. For images
#'   its weights are instead positive and sum to 1 in each mixture, as in a multiple exposure.
#' @return A [signals] matrix of the same type. Its attribute `"truth"` is a list of `sources` and
#'   `mixing`, which [compare_unmixing()] scores against.
#' @seealso [match_sources()], [amari_error()]
#' @examples
#' # A cocktail party: three voices, each with its own pitch and rhythm, at three microphones.
#' seconds <- seq_len(8000) / 8000
#' generate_voice <- function(pitch, syllable_rate) {
#'   phase <- 2 * pi * pitch * seconds + 9 * sin(7 * syllable_rate * seconds)
#'   (sin(phase) + sin(2 * phase) / 2) * sin(pi * syllable_rate * seconds)^4 / 2
#' }
#' voices <- cbind(bass = generate_voice(110, 3), alto = generate_voice(196, 4),
#'                 soprano = generate_voice(311, 5))
#'
#' set.seed(1)
#' mixed <- mix_signals(as_signals(voices, rate = 8000))
#' fit <- unmix(mixed)
#' match_sources(fit$sources, attr(mixed, "truth")$sources)
#'
#' old <- par(mfrow = c(2, 1))
#' plot(mixed, main = "At the microphones")
#' plot(fit, main = "Separated")
#' par(old)
#' @export
mix_signals <- function(sources, mixing = NULL) {
  values <- as_data_matrix(sources, "sources")
  metadata <- infer_signal_metadata(sources)
  source_count <- ncol(values)
  if (is.null(mixing)) mixing <- get_signal_type(metadata)$draw_mixing_matrix(source_count)
  mixing <- as_data_matrix(mixing, "mixing")
  if (nrow(mixing) != source_count) {
    signal_error("size_mismatch",
                 "`mixing` must have a row for each of the %d sources, but has %d.",
                 source_count, nrow(mixing),
                 fields = list(source_count = source_count, row_count = nrow(mixing)))
  }
  has_unique_names <- !is.null(rownames(mixing)) && !anyDuplicated(rownames(mixing))
  if (has_unique_names && setequal(rownames(mixing), colnames(values))) {
    mixing <- mixing[match(colnames(values), rownames(mixing)), , drop = FALSE]
  }
  mixture_names <- get_signal_names(mixing, paste0("mix", seq_len(ncol(mixing))))
  dimnames(mixing) <- list(colnames(values), mixture_names)
  mixed <- apply_affine_transform(values, mixing, dimnames = list(rownames(values), mixture_names))
  truth <- list(sources = new_signals(values, metadata), mixing = mixing)
  `attr<-`(new_signals(mixed, metadata), "truth", truth)
}

# Singular values from 1/3 to 1 between two random rotations. Each source's largest weight is made
# positive, as in a fit, so that its component has the same sign.
draw_conditioned_mixing <- function(size) {
  draw_rotation <- function() qr.Q(qr(matrix(stats::rnorm(size * size), size)))
  draw_candidate <- function(index) {
    draw_rotation() %*% (stats::runif(size, 1 / 3, 1) * draw_rotation())
  }
  # With under 10 sources a draw may be near a permutation, so take the most uniform of 10.
  candidates <- lapply(seq_len(if (size < 10) 10 else 1), draw_candidate)
  uniformity <- vapply(candidates, function(candidate) {
    min(colSums(abs(candidate)) / apply(abs(candidate), 2, max))
  }, numeric(1))
  mixing <- candidates[[which.max(uniformity)]]
  mixing * sign(mixing[cbind(seq_len(size), max.col(abs(mixing), "first"))])
}

# Positive columns that sum to 1. The diagonal exceeds the norm of the random part, which is about
# 0.23 sqrt(size), so the matrix is invertible.
draw_convex_mixing <- function(size) {
  weights <- matrix(stats::runif(size * size, 0.3, 0.7), size) + diag(0.4 * sqrt(size), size)
  sweep(weights, 2, colSums(weights), "/")
}
