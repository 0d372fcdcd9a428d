# Scores of an unmixing matrix, whose product with the data gives the components.

scale_to_unit_variance <- function(unmixing, x) {
  unmixing / rep(sqrt(diag(var(x %*% unmixing))), each = nrow(unmixing))
}

# The decrease of the mutual information, in bits per row.
compute_information_reduction <- function(unmixing, x) {
  change <- sum(spacing_entropy(x %*% unmixing)) - sum(spacing_entropy(x))
  (c(determinant(unmixing)$modulus) - change) / log(2)
}

# The mean correlation, in `x`, between matched components of fits to the two halves of the rows.
# fit_rows(indices) returns an unmixing matrix.
compute_split_half_correlation <- function(fit_rows, x) {
  halves <- matrix(seq_len(nrow(x) %/% 2 * 2), ncol = 2)
  components <- lapply(1:2, function(half) x %*% fit_rows(halves[, half]))
  mean(abs(match_sources(components[[1]], components[[2]])$correlation))
}

# The root mean square of the blink peaks without the best single component, relative to with it.
compute_blink_residual <- function(unmixing, recording) {
  peaks <- recording$x[recording$blink_rows, ]
  channel <- match(recording$blink_channel, colnames(peaks))
  residuals <- peaks[, channel] - peaks %*% unmixing %*% diag(solve(unmixing)[, channel])
  sqrt(min(colSums(residuals^2)) / sum(peaks[, channel]^2))
}

# The gain of each spherical harmonic in a head of brain, skull and scalp, with radii 0.87, 0.92 and
# 1 (Ary, Klein and Fender, 1981).
compute_shell_gains <- function(n, conductivity_ratio = 1 / 30, brain = 0.87, skull = 0.92) {
  power <- 2 * n + 1
  contrast <- 1 - conductivity_ratio
  inner <- (n + 1) * conductivity_ratio + n
  determinant <- inner * (1 + n * conductivity_ratio / (n + 1)) +
    inner * contrast * (brain^power - skull^power) - n * contrast^2 * (brain / skull)^power
  conductivity_ratio * power^3 / (n * (n + 1) * determinant)
}

# For each dipole location on a grid in the brain, an orthonormal basis of the average-referenced
# scalp maps of its three orientations. The columns of a location are adjacent.
compute_dipole_bases <- function(positions, term_count = 40) {
  axis <- 0.07 * (-12:12) + 0.001
  locations <- as.matrix(expand.grid(axis, axis, axis[axis > -0.6]))
  locations <- locations[rowSums(locations^2) < 0.86^2, ]
  radii <- sqrt(rowSums(locations^2))
  directions <- locations / radii
  cosines <- directions %*% t(positions)
  # The gradient of r^n P_n(cosine) is r^(n - 1) (P_n' position - P_(n - 1)' direction).
  along_position <- 0
  along_direction <- 0
  previous <- 0
  current <- 1 + 0 * cosines
  for (n in seq_len(term_count)) {
    weights <- compute_shell_gains(n) * radii^(n - 1)
    along_position <- along_position + weights * current
    along_direction <- along_direction - weights * previous
    following <- ((2 * n + 1) * cosines * current - (n + 1) * previous) / n
    previous <- current
    current <- following
  }
  do.call(cbind, lapply(seq_along(radii), function(i) {
    maps <- along_position[i, ] * positions + outer(along_direction[i, ], directions[i, ])
    qr.Q(qr(scale(maps, scale = FALSE)))
  }))
}

# The number of scalp maps of which one dipole explains over 90% of the variance (Delorme et al.,
# 2012). `bases` is from compute_dipole_bases().
count_dipolar_components <- function(unmixing, recording, bases) {
  channels <- match(rownames(recording$positions), colnames(recording$x))
  maps <- scale(t(solve(unmixing))[channels, ], scale = FALSE)
  explained <- rowsum(crossprod(bases, maps)^2, rep(seq_len(ncol(bases) / 3), each = 3))
  sum(apply(explained, 2, max) > 0.9 * colSums(maps^2))
}
