# Cases that cross families of sources with distortions, for test-sweep.R and extended/sweep.R.

# Each draws the parameters of one source, and then its n values.
source_families <- list(
  continuous = function(n) {
    switch(sample(4, 1), runif(n), rexp(n) - rexp(n), rlogis(n), runif(n) + runif(n) / 2)
  },
  multimodal = function(n) {
    switch(sample(3, 1),
      rnorm(n, sample(c(-1, 1), n, TRUE), 0.4),
      rnorm(n, sample(c(-3, 0, 3), n, TRUE, c(1, 4, 1)), 0.4),
      rnorm(n, sample(1:4, n, TRUE, runif(4, 0.5, 1)), 0.2)
    )
  },
  discrete = function(n) {
    switch(sample(3, 1), rbinom(n, 1, runif(1, 0.2, 0.8)), rpois(n, 1), sample(5, n, TRUE))
  },
  sparse = function(n) {
    is_active <- seq_len(n) %in% sample(n, max(2, n * 10^runif(1, -3, -1)))
    switch(sample(3, 1), is_active + 0, is_active * rnorm(n), 30 * is_active + rnorm(n))
  },
  skewed = function(n) switch(sample(3, 1), rexp(n), rgamma(n, 4), exp(0.7 * rnorm(n))),
  heavy_tailed = function(n) rt(n, sample(c(1, 2, 3, 5), 1)),
  periodic = function(n) {
    # Without drift, two oscillators at nearly commensurate frequencies would be dependent.
    phase <- cumsum(rnorm(n, runif(1, 0.05, 0.45), 0.05))
    switch(sample(3, 1), sin(2 * pi * phase), phase %% 1, sign(sin(2 * pi * phase)))
  }
)

get_column_sd <- function(x) rep(apply(x, 2, sd), each = nrow(x))

# Each returns the observations of the unit-variance `sources`.
distortions <- list(
  none = function(sources, mixing) sources %*% mixing,
  rounding = function(sources, mixing) {
    x <- sources %*% mixing
    round(x / get_column_sd(x) / 10^runif(1, -2, 0))
  },
  clipping = function(sources, mixing) {
    x <- sources %*% mixing
    fraction <- runif(1, 0.005, 0.15)
    is_two_sided <- runif(1) < 0.5
    for (j in sample(ncol(x), sample(c(1, ncol(x)), 1))) {
      limits <- quantile(x[, j], c(0, 1 - fraction) + is_two_sided * fraction / 2)
      x[, j] <- pmin(pmax(x[, j], limits[1]), limits[2])
    }
    x
  },
  outliers = function(sources, mixing) {
    x <- sources %*% mixing
    rows <- sample(nrow(x), ceiling(nrow(x) * 10^runif(1, -4, -1.7)))
    errors <- matrix(0, nrow(x), ncol(x))
    if (runif(1) < 0.5) {
      signs <- sample(c(-1, 1), length(rows), TRUE)
      errors[cbind(rows, sample(ncol(x), length(rows), TRUE))] <- signs
    } else {
      errors[rows, ] <- rnorm(length(rows) * ncol(x))
    }
    structure(x + errors * get_column_sd(x) * 10^runif(1, 0.5, 2), outlier_rows = rows)
  },
  noise = function(sources, mixing) {
    x <- sources %*% mixing
    x + rnorm(length(x)) * get_column_sd(x) * 10^runif(1, -2.5, -0.5)
  },
  ill_conditioning = function(sources, mixing) {
    sources %*% (10^seq(0, runif(1, 2, 6), length.out = nrow(mixing)) * mixing)
  }
)

generate_sweep_case <- function(seed, max_row_count = 50000, max_component_count = 40) {
  withr::with_seed(seed, {
    k <- floor(exp(runif(1, log(2), log(max_component_count + 1))))
    n <- round(exp(runif(1, log(max(50, 10 * k)), log(max_row_count))))
    family <- sample(c(names(source_families), "mixed"), 1)
    distortion <- sample(names(distortions), 1)
    draw_source <- function() {
      source_families[[if (family == "mixed") sample(names(source_families), 1) else family]](n)
    }
    sources <- matrix(scale(replicate(k, draw_source())), n)
    # A rotation keeps rounding and noise from hiding a dimension.
    mixing <- matrix(rnorm(k * k), k)
    if (runif(1) < 0.5) mixing <- qr.Q(qr(mixing))
    x <- distortions[[distortion]](sources, mixing)
  })
  clean_rows <- setdiff(seq_len(n), attr(x, "outlier_rows"))
  list(x = matrix(x, n), sources = sources, clean_rows = clean_rows,
       description = data.frame(seed, family, distortion, n, k))
}

# The worst correlation of a source with its component, on the rows that are not outliers, and that
# component. A fit with too few components scores 0.
score_sweep_fit <- function(case, unmixing) {
  if (ncol(unmixing) < ncol(case$sources)) return(list(correlation = 0, component = 1))
  rows <- case$clean_rows
  matches <- match_sources(case$x[rows, ] %*% unmixing, case$sources[rows, ])
  matches[which.min(matches$correlation), ]
}

# One row: the scores of unmix() and of the best of `peers`, which map x to an unmixing matrix.
# Cases in which no peer exceeds `min_peer_correlation` give NULL.
run_sweep_case <- function(case, peers, min_peer_correlation = 0.95) {
  score_peer <- function(peer) {
    tryCatch(score_sweep_fit(case, suppressWarnings(peer(case$x)))$correlation,
             error = function(error) 0)
  }
  peer_correlation <- max(vapply(peers, score_peer, numeric(1)))
  if (peer_correlation <= min_peer_correlation) return(NULL)
  fit <- suppressWarnings(unmix(case$x))
  score <- score_sweep_fit(case, coef(fit))
  cbind(case$description, peer = peer_correlation, unmix = score$correlation,
        crosstalk = sqrt(sum(fit$crosstalk[, score$component]^2)),
        has_failed = score$correlation < peer_correlation - 0.03)
}
