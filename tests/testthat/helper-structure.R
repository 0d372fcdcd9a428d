# Sources whose rows have an order, drawn from the current seed.

# Noise through a resonance that changes with each syllable, with pauses 50 dB down.
draw_voice <- function(n) {
  draw_syllable <- function(row_count) {
    resonance <- c(2 * 0.97 * cos(runif(1, 0.05, 1.5)), -0.97^2)
    envelope <- sin(pi * seq_len(row_count) / row_count)^2 * 10^runif(1, -1, 0)
    envelope * as.vector(stats::filter(rnorm(row_count), resonance, "recursive"))
  }
  voice <- unlist(lapply(sample(400:1200, ceiling(n / 400), TRUE), draw_syllable))[seq_len(n)]
  voice + 0.003 * sd(voice) * rnorm(n)
}

draw_autoregression <- function(n, coefficient) {
  as.vector(stats::filter(rnorm(n), coefficient, "recursive"))
}

# Overlapping shaded discs with a faint texture, in column-major order.
draw_picture <- function(size) {
  image <- matrix(0, size[1], size[2])
  for (radius in min(size) * 10^seq(-0.3, -1.3, length.out = 25)) {
    distance <- sqrt((row(image) - runif(1, 0, size[1]))^2 + (col(image) - runif(1, 0, size[2]))^2)
    inside <- distance < radius
    image[inside] <- rnorm(1) + 0.3 * distance[inside] / radius
  }
  as.vector(image) + 0.01 * rnorm(length(image))
}

# list(x, sources, mixing), with a condition number of 3, which keeps noise from hiding a source.
mix_ordered_sources <- function(sources) {
  k <- ncol(sources)
  draw_rotation <- function() qr.Q(qr(matrix(rnorm(k * k), k)))
  mixing <- draw_rotation() %*% (seq(1, 3, length.out = k) * draw_rotation())
  sources <- matrix(scale(sources), ncol = k)
  list(x = sources %*% mixing, sources = sources, mixing = mixing)
}

# White Gaussian noise, `snr_db` below the mean variance of the columns: one value or one for each.
add_white_noise <- function(x, snr_db) {
  noise_sd <- sqrt(mean(apply(x, 2, var))) * 10^(-rep_len(snr_db, ncol(x)) / 20)
  x + rnorm(length(x)) * rep(noise_sd, each = nrow(x))
}

# Row i, column j: the amplitude of source i in component j, relative to its dominant source.
compute_relative_gains <- function(fit, mixing) {
  gains <- abs(mixing %*% fit$unmixing)
  gains / rep(apply(gains, 2, max), each = nrow(gains))
}

# The Amari error, for components that are scaled to equal power of the sources in them.
compute_separation_error <- function(fit, mixing) {
  gains <- mixing %*% fit$unmixing
  amari_error(fit$unmixing / rep(sqrt(colSums(gains^2)), each = nrow(fit$unmixing)), mixing)
}
