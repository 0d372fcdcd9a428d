# Synthetic inputs. A mixture is list(x, sources, mixing), where x = sources %*% mixing and the
# sources have mean 0 and variance 1.

# --quick reduces every size, to check the scripts in seconds.
scale_row_count <- function(n) if (settings$is_quick) min(n, max(n %/% 100, 300)) else n
scale_column_count <- function(d) if (settings$is_quick) min(d, 4) else d
get_seeds <- function(count) seq_len(if (settings$is_quick) 1 else count)

create_mixture <- function(sources, mixing = NULL) {
  sources <- matrix(scale(sources), nrow(sources))
  if (is.null(mixing)) mixing <- matrix(rnorm(ncol(sources)^2), ncol(sources))
  list(x = sources %*% mixing, sources = sources, mixing = mixing)
}

# draw_source(n, j) returns source j.
generate_mixture <- function(n, d, draw_source, seed = 1) {
  set.seed(seed)
  n <- scale_row_count(n)
  create_mixture(vapply(seq_len(scale_column_count(d)), draw_source, numeric(n), n = n))
}

draw_laplace <- function(n, j) rexp(n) * sample(c(-1, 1), n, replace = TRUE)

generate_laplace <- function(n, d, seed = 1) generate_mixture(n, d, draw_laplace, seed)

generate_cauchy <- function(n, d, seed = 1) generate_mixture(n, d, function(n, j) rcauchy(n), seed)

# Each source has one of the 18 densities of Bach and Jordan (2002), from the ica package.
generate_densities <- function(n, d, seed = 1) {
  names <- NULL
  generate_mixture(n, d, seed = seed, function(n, j) {
    if (j == 1) names <<- sample(letters[1:18], d, replace = TRUE)
    ica::icasamp(names[j], "rnd", n)
  })
}

# Four Gaussian AR(1) sources, which differ only in their spectra.
generate_autoregressive <- function(n, seed = 1) {
  coefficients <- c(0.9, 0.6, 0.2, -0.5)
  generate_mixture(n, 4, function(n, j) c(arima.sim(list(ar = coefficients[j]), n)), seed)
}

# Gaussian sources whose log sd is a sinusoid of amplitude 0.5, with a period of 120 pi j rows.
generate_nonstationary <- function(n, d, seed = 1) {
  generate_mixture(n, d, function(n, j) rnorm(n, sd = exp(sin(j + seq_len(n) / 60 / j) / 2)), seed)
}

# Mixes real components after different circular shifts, which make them nearly independent. Shift
# j lies in the first quarter of the jth of equal intervals, in random order.
generate_shifted_mixture <- function(components, seed = 1) {
  set.seed(seed)
  n <- nrow(components)
  interval <- n %/% ncol(components)
  starts <- interval * (sample(ncol(components)) - 1)
  shifts <- starts + sample(interval %/% 4, length(starts), replace = TRUE)
  for (j in seq_along(shifts)) components[, j] <- rep(components[, j], 2)[shifts[j] + seq_len(n)]
  create_mixture(components)
}

# White Gaussian noise, `snr_db` below the mean variance of the channels.
add_sensor_noise <- function(mixture, snr_db, seed = 5) {
  set.seed(seed)
  noise_variance <- mean(diag(var(mixture$x))) / 10^(snr_db / 10)
  mixture$x <- mixture$x + sqrt(noise_variance) * rnorm(length(mixture$x))
  mixture
}

# Moves one value in each of `count` rows by `size` standard deviations, up or down.
add_outliers <- function(mixture, count, size) {
  rows <- sample(nrow(mixture$x), count)
  columns <- sample(ncol(mixture$x), count, replace = TRUE)
  changes <- sample(c(-size, size), count, replace = TRUE) * sqrt(diag(var(mixture$x)))[columns]
  mixture$x[cbind(rows, columns)] <- mixture$x[cbind(rows, columns)] + changes
  mixture
}

quantize_to_8_bits <- function(mixture) {
  mixture$x <- round((mixture$x - min(mixture$x)) * 255 / diff(range(mixture$x)))
  mixture
}
