# A fit function returns an "unmixing".
# A method is a function(x, k) that returns the p x k unmixing matrix.
create_radical_method <- function(...) {
  function(x, k = NULL) {
    withr::with_seed(1, if (is.null(k)) radical(x, ...) else radical(x, k, ...))$Wopt
  }
}
ica_fits <- list(
  unmix = unmix, fastica = unmix_fastica, infomax = unmix_infomax,
  deflation = function(...) unmix_fastica(..., scheme = "deflation")
)
all_fits <- c(ica_fits, pca = unmix_pca)
wrap_fit_function <- function(fit) function(x, k = NULL) coef(fit(x, k))
radical_methods <- list(radical = create_radical_method(reps = 5),
                        plain = create_radical_method(AUG_FLAG = 0))
ica_methods <- c(lapply(ica_fits, wrap_fit_function), radical_methods)
all_methods <- c(ica_methods, pca = wrap_fit_function(unmix_pca))

# Calls check(method) for each, and reports the name of one that fails.
check_each <- function(methods, check) {
  for (name in names(methods)) {
    withCallingHandlers(check(methods[[name]]), expectation_failure = function(failure) {
      message("While testing ", name)
    })
  }
}

expect_separates <- function(unmixing, mixing, error) {
  testthat::expect_lt(amari_error(unmixing, mixing), error)
}

# The largest difference between two sets of components, up to order and sign.
compute_source_difference <- function(a, b) {
  pairs <- match_sources(a, b)
  max(abs(a[, pairs$component] * rep(pairs$sign, each = nrow(a)) - b))
}

# Mixes the given sources, scaled to unit variance, by a well-conditioned matrix.
mix_sources <- function(sources) {
  d <- ncol(sources)
  mixing <- diag(d) + 0.5 * sin(matrix(seq_len(d * d), d)^2)
  list(x = matrix(scale(sources), ncol = d) %*% mixing, sources = sources, mixing = mixing)
}
