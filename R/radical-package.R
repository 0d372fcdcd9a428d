#' Fast and accurate independent component analysis
#'
#' Independent component analysis (ICA) takes signals that are unknown linear mixtures of
#' independent sources, and recovers the sources, up to their order, sign and scale. Rows are
#' observations and columns are signals, everywhere in this package.
#'
#' @section Which method:
#' * [unmix()] is the default choice. It is the most accurate, resists outliers, and says how far to
#'   trust each component.
#' * [unmix_fastica()] and [unmix_infomax()] are faster, and the latter is the custom in EEG. Both
#'   use fixed contrasts, so they are less accurate, and outliers mislead them.
#' * [unmix_sobi()] separates time series by their spectra alone, and [unmix_jade()] uses the fourth
#'   cumulants.
#' * [unmix_pca()] reduces dimension and serves as a yardstick. It does not separate.
#' * [radical()] reproduces the published RADICAL. Its time grows with the cube of the number of
#'   components.
#'
#' [compare_unmixing()] tries the `unmix*()` functions on your data. [estimate_component_count()]
#' and [assess_stability()] say how many components to fit and which would replicate. No method can
#' separate Gaussian sources with the same spectrum, more sources than signals, or mixtures with
#' echoes or delays.
#'
#' Each of the `unmix*()` functions returns an [unmixing] object, which projects new rows and
#' removes components. [read_signals()] and [write_signals()] lead from files and back,
#' [radical-eeg] cleans a recording, and [radical-migration] translates calls of other packages.
#'
#' @section Options:
#' * `radical.threads`: the number of threads, 2 by default. No result depends on it.
#' * `radical.progress`: whether a fit shows a bar after two seconds, by default `interactive()`.
#' * `radical.trace`: `TRUE` makes [radical()] print the published function's lines.
#' * `radical.kernels`: `"avx512"`, `"avx2"` or `"baseline"`, by default the first that the
#'   processor has. ARM has only the last. The choice changes rounding alone.
#' * `radical.player`: see [play_signal()].
#'
#' @section Conditions:
#' Errors, warnings and messages inherit from `radical_error`, `radical_warning` and
#' `radical_message`. A subclass names the cause, such as `radical_error_rank_deficient` or
#' `radical_warning_no_convergence`, and sizes and indices are fields of the condition.
#'
#' @section Many fits:
#' No thread outlives a call, so fits work in forked workers, on socket clusters and in futures,
#' and give the results that they would in series. Give each worker one thread. [radical()],
#' [assess_stability()], [mix_signals()] and [simulate_eeg()] draw random numbers, so seed those
#' within each task.
#'
#' @examples
#' returns <- diff(log(EuStockMarkets))
#' windows <- lapply(c(0, 500, 1000), function(first) returns[first + 1:500, ])
#' fit_one <- function(x) {
#'   old <- options(radical.threads = 1)
#'   on.exit(options(old))
#'   radical::unmix(x)
#' }
#'
#' # Name other hosts here to outgrow one machine. parallel::mclapply(windows, fit_one) and
#' # future.apply::future_lapply(windows, fit_one) do the same job.
#' cluster <- parallel::makeCluster(2)
#' fits <- parallel::parLapply(cluster, windows, fit_one)
#' parallel::stopCluster(cluster)
#' identical(fits, lapply(windows, fit_one))
#' @useDynLib radical, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom stats coef predict princomp
#' @aliases radical-package NULL
"_PACKAGE"

#' Moving from the published script, fastICA or ica
#'
#' The arguments and results of other R code for ICA, and what stands for each in this package.
#'
#' @section From the published script:
#' The tsmarch package exports another `radical()`, so write `radical::radical()` beside it.
#'
#' Replace the `source()` call with `library(radical)`. Nothing else needs to change; see
#' [radical()] for the few cases that give another answer. To go on to [unmix()]:
#'
#' | `old <- radical(X, k)` | `fit <- unmix(X, k)` |
#' |---|---|
#' | `old$Wopt` | `fit$unmixing` |
#' | `old$Yopt` | `fit$sources`, which is centred |
#' | `old$center` | `fit$center` |
#' | `old$pc` | `unmix_pca(X)` |
#'
#' @section From fastICA and ica:
#' | `f <- fastICA(X, k)` | `i <- icafast(X, k)` | `fit <- unmix_fastica(X, k)` |
#' |---|---|---|
#' | `f$S` | `i$S` | `fit$sources` |
#' | `f$K %*% f$W` | `t(i$W)` | `fit$unmixing` |
#' | `f$A` | `t(i$M)` | `fit$mixing` |
#' | `alg.typ = "deflation"` | `alg = "def"` | `scheme = "deflation"` |
#' | `fun = "exp"` | `fun = "exp"`, `"kur"` | `contrast = "exp"`, `"kurtosis"` |
#' | `maxit` | `maxit` | `max_iterations` |
#' | `tol` | `tol` | `tolerance`, about `sqrt(2 * tol)` |
#' | `w.init`, on whitened data | `Rmat`, on whitened data | `start`, on the data as given |
#'
#' Components may come in another order and with other signs. `ica::icaimax()` keeps its components
#' uncorrelated, and [unmix_infomax()] does not.
#'
#' @examples
#' set.seed(1)
#' X <- matrix(runif(2000), ncol = 2) %*% rbind(c(1, 2), c(-1, 1))
#' match_sources(unmix(X), radical(X)$Yopt)
#' @name radical-migration
NULL
