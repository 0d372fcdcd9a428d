pair_draws <- c(draws, list(
  gaussian = rnorm,
  lognormal = function(n) exp(2 * rnorm(n)),
  spiky = function(n) rnorm(n) * ifelse(runif(n) < 0.1, 1, 0.02),
  comb = function(n) sample(sample(c(2, 5, 40), 1), n, replace = TRUE) + rnorm(n, sd = 0.02),
  outlying = function(n) c(runif(n - 3), rnorm(3, sd = 30)),
  sine = function(n) sin(seq_len(n) * runif(1))
))

# A whitened pair with the settings of one angle search, all chosen by `seed`.
generate_pair <- function(seed, max_point_count = 30000) {
  withr::with_seed(seed, {
    reps <- sample(c(1, 1, 2, 5, 30, 30), 1)
    n <- round(exp(runif(1, log(20), log(max_point_count / reps))))
    sources <- scale(replicate(3, sample(pair_draws, 1)[[1]](n)))
    # During a fit, a pair also contains part of a third source.
    x <- sources %*% rbind(matrix(rnorm(4), 2), rnorm(2) * sample(c(0, 0, 0.1, 1), 1))
    if (runif(1) < 0.1) x <- x[sample(n, replace = TRUE), ]
    list(
      z = unname(unmix_pca(x)$sources), seed = seed, reps = reps,
      K = sample(c(7, 30, 88, 150, 150, 301), 1), stdev = sample(c(0.02, 0.1, 0.175, 0.175, 0.5), 1)
    )
  })
}

# Two whitened mixtures of 8 Cauchy sources. Each distant row gives the entropy a narrow minimum.
generate_heavy_tailed_pair <- function(seed, row_count) {
  x <- generate_mixture(row_count, 8, rcauchy, seed)$x
  z <- unname(unmix_pca(x)$sources)
  rotation <- withr::with_seed(seed, qr.Q(qr(matrix(rnorm(16), 8))))
  list(z = z %*% rotation, seed = seed, reps = 30, K = 150, stdev = 0.175)
}

compute_pair_rotation <- function(pair, exhaustive = FALSE) {
  plan <- radical:::plan_sweeps(nrow(pair$z), 2, pair$K, 1, pair$reps, 1, pair$stdev)
  plan$is_exhaustive <- exhaustive
  settings <- radical:::get_runtime_settings()
  withr::with_seed(-pair$seed, radical:::cpp_sweep_pairs(pair$z, c(0, 0), diag(2), plan, settings))
}

# The options for each instruction set of this machine, with 1 and with 2 threads.
list_runtime_options <- function() {
  grid <- expand.grid(threads = 1:2, kernels = radical:::cpp_kernel_names())
  options <- Map(list, radical.kernels = as.character(grid$kernels), radical.threads = grid$threads)
  stats::setNames(options, paste(grid$kernels, grid$threads))
}

# For each runtime option, whether the fast search chose another angle than the exhaustive one.
detect_search_errors <- function(pair) {
  expected <- compute_pair_rotation(pair, exhaustive = TRUE)
  vapply(list_runtime_options(), function(options) {
    max(abs(withr::with_options(options, compute_pair_rotation(pair)) - expected)) > 1e-12
  }, logical(1))
}
