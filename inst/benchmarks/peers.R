# The peers of each fit, with their default arguments. Those that are not installed are omitted.
select_installed <- function(...) {
  peers <- list(...)
  peers[vapply(sub("::.*", "", names(peers)), requireNamespace, logical(1), quietly = TRUE)]
}

# The ICA peers return their unmixing matrix.
fastica_peers <- select_installed(
  "fastICA::fastICA" = function(x) with(fastICA::fastICA(x, ncol(x), method = "C"), K %*% W),
  "ica::icafast" = function(x) t(ica::icafast(x, ncol(x))$W)
)
infomax_peers <- select_installed("ica::icaimax" = function(x) t(ica::icaimax(x, ncol(x))$W))
sobi_peers <- select_installed("JADE::SOBI" = function(x) t(JADE::SOBI(x)$W))
# On real data, JADE() can reach its limit of sweeps, which is an error that is timed as it is.
jade_peers <- select_installed("JADE::JADE" = function(x) try(JADE::JADE(x), silent = TRUE))
pca_peers <- select_installed("stats::prcomp" = stats::prcomp, "stats::princomp" = stats::princomp)

get_radical_peers <- function(augment = TRUE) {
  select_installed(
    "tsmarch::radical" = function(x) {
      tsmarch::radical(x, augment = augment, replications = if (augment) 30 else 1)
    },
    "mlpack::radical" = function(x) mlpack::radical(x, replicates = if (augment) 30 else 1)
  )
}

# The name, time and memory of the fastest of `peers` on x, or NA if there is none.
measure_fastest_peer <- function(peers, x) {
  if (length(peers) == 0) return(list(name = "", seconds = NA, mb = NA))
  results <- lapply(peers, function(peer) measure_call(function() peer(x)))
  index <- which.min(vapply(results, `[[`, numeric(1), "seconds"))
  c(list(name = format_code(names(peers)[index])), results[[index]])
}

# The output of peers.py as numbers: NULL without --python or the peer's module, and Inf if the
# `timeout` in seconds expires.
run_python_peer <- function(arguments, timeout) {
  if (is.null(settings$python)) return(NULL)
  environment <- c("LD_PRELOAD=", "LD_LIBRARY_PATH=", "OPENBLAS_NUM_THREADS=2", "OMP_NUM_THREADS=2")
  output <- suppressWarnings(system2(
    settings$python, shQuote(c(file.path(script_directory, "peers.py"), arguments)),
    stdout = TRUE, env = environment, timeout = timeout
  ))
  status <- c(attr(output, "status"), 0)[1]
  if (status == 124) return(Inf)
  if (status != 0) stop("peers.py ended with status ", status, ".", call. = FALSE)
  if (length(output) > 0) as.numeric(output)
}

# The median time over the seeds and the unmixing matrix of the first, or NULL.
measure_python_peer <- function(peer, x, seed_count, timeout = 90) {
  path <- tempfile()
  on.exit(unlink(path))
  writeBin(c(t(x)), path)
  output <- run_python_peer(c("fit", peer, path, ncol(x), seed_count), timeout)
  if (length(output) > 1) list(seconds = output[1], value = matrix(output[-1], ncol(x)))
}
