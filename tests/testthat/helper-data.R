# Mixes unit-variance sources, drawn by draw(n), so that x = sources %*% mixing.
generate_mixture <- function(n, d, draw, seed = 1) {
  withr::with_seed(seed, {
    sources <- matrix(scale(replicate(d, draw(n))), n)
    mixing <- matrix(rnorm(d * d), d)
  })
  list(x = sources %*% mixing, sources = sources, mixing = mixing)
}

draws <- list(
  laplace = function(n) rexp(n) - rexp(n),
  uniform = runif,
  exponential = rexp,
  bimodal = function(n) rnorm(n, sample(c(-1, 1), n, replace = TRUE), 0.3),
  student = function(n) rt(n, 3),
  cauchy = rcauchy
)

draw_any <- function(n) sample(draws, 1)[[1]](n)

generate_laplace_mixture <- function(n, d, seed = 1) generate_mixture(n, d, draws$laplace, seed)

generate_uniform_mixture <- function(n, d, seed = 1) generate_mixture(n, d, draws$uniform, seed)

# Mixtures of three sources with many equal values, drawn from the current seed.
generate_tied_mixtures <- function() {
  laplace <- function(n) matrix(draws$laplace(3 * n), n)
  eight_bits <- mix_sources(laplace(20000))
  eight_bits$x <- round(255 * eight_bits$x / diff(range(eight_bits$x)))
  list(
    eight_bits = eight_bits,
    silence = mix_sources(rbind(matrix(0, 200, 3), laplace(9800))),
    binary = mix_sources(matrix(rbinom(30000, 1, 0.5), ncol = 3)),
    clipped = mix_sources(pmin(pmax(laplace(10000), -1), 1))
  )
}
