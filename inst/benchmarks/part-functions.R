# Every function that computes, on inputs of every shape, beside the fastest peer.

generators <- list(
  Laplace = function() generate_laplace(100, 2),
  Laplace = function() generate_laplace(2500, 8),
  Laplace = function() generate_laplace(12800, 32),
  Laplace = function() generate_laplace(2e6, 4),
  Laplace = function() generate_laplace(20000, 128),
  Cauchy = function() generate_cauchy(20000, 8),
  "8-bit" = function() quantize_to_8_bits(generate_laplace(50000, 3))
)

compute_entropies_in_r <- function(x) {
  m <- floor(sqrt(nrow(x)))
  apply(x, 2, function(values) mean(log((nrow(x) + 1) / m * diff(sort(values), m))))
}

# A task is list(function, peers). What takes many seconds at a size is omitted.
list_fit_tasks <- function(x) {
  work <- nrow(x) * ncol(x)^3
  fast_peers <- if (length(x) < 1e6) fastica_peers else utils::head(fastica_peers, 1)
  list(
    "unmix()" = list(unmix, fast_peers),
    "unmix_fastica()" = list(unmix_fastica, fast_peers),
    "unmix_infomax()" = list(unmix_infomax, if (length(x) < 1e6) infomax_peers),
    "unmix_sobi()" = list(unmix_sobi, if (work < 1e8) sobi_peers),
    "unmix_jade()" = if (ncol(x) <= 32) list(unmix_jade, if (work < 1e8) jade_peers),
    "unmix_pca()" = list(unmix_pca, pca_peers),
    "radical()" = if (work < 2e7) list(radical, if (work < 1e5) get_radical_peers()),
    "radical(AUG_FLAG = 0)" = if (work < 1e9) {
      list(function(x) radical(x, AUG_FLAG = 0), if (work < 2e6) get_radical_peers(FALSE))
    },
    "compare_unmixing()" = list(compare_unmixing, NULL),
    "estimate_component_count()" = list(estimate_component_count, NULL)
  )
}

list_result_tasks <- function(mixture) {
  fit <- run_in_child(suppressWarnings(unmix_fastica(mixture$x)))
  in_r <- function(peer) list("base R" = peer)
  list(
    "predict()" = list(function(x) predict(fit, x),
                       in_r(function(x) sweep(x, 2, fit$center) %*% fit$unmixing)),
    "reconstruct()" = list(function(x) reconstruct(fit, 1), in_r(function(x) {
      sweep(fit$sources[, -1] %*% fit$mixing[-1, , drop = FALSE], 2, fit$center, "+")
    })),
    "summary()" = list(function(x) summary(fit), in_r(function(x) {
      cbind(colMeans(fit$sources^3), colMeans(fit$sources^4), compute_entropies_in_r(fit$sources))
    })),
    "spacing_entropy()" = list(spacing_entropy, in_r(compute_entropies_in_r)),
    "match_sources()" = list(
      function(x) match_sources(fit, mixture$sources),
      select_installed("clue::solve_LSAP" = function(x) {
        clue::solve_LSAP(abs(cor(mixture$sources, fit$sources)), maximum = TRUE)
      })
    ),
    "amari_error()" = list(function(x) amari_error(fit, mixture$mixing), select_installed(
      "JADE::amari.error" = function(x) JADE::amari.error(t(fit$unmixing), t(mixture$mixing))
    )),
    "mix_signals()" = list(function(x) mix_signals(mixture$sources, mixture$mixing),
                           in_r(function(x) mixture$sources %*% mixture$mixing)),
    "as_signals()" = list(function(x) as_signals(x, rate = 8000), NULL)
  )
}

print_header("Every function", "Input", "Call", "Time", "MB", "Fastest peer", "Time", "MB", "Ratio")
for (i in if (settings$is_quick) 2 else seq_along(generators)) {
  mixture <- run_in_child(generators[[i]]())
  tasks <- Filter(length, c(list_fit_tasks(mixture$x), list_result_tasks(mixture)))
  label <- paste0(names(generators)[i], ", ", format_shape(dim(mixture$x)))
  for (name in names(tasks)) {
    result <- measure_call(function() tasks[[name]][[1]](mixture$x))
    peer <- measure_fastest_peer(tasks[[name]][[2]], mixture$x)
    print_row(label, format_code(name), format_duration(result$seconds), round(result$mb),
              peer$name, format_duration(peer$seconds),
              format_number(c(round(peer$mb), peer$seconds / result$seconds)))
    label <- ""
  }
}

# The variables that the calls below use, for a simulated recording of 19 channels and an EOG.
create_analysis <- function(seconds) {
  x <- simulate_eeg(seconds, 256)
  eeg <- x[, 1:19]
  values <- as.matrix(eeg)
  list(x = x, eeg = eeg, values = values, fit = unmix(eeg, highpass = 1), seconds = seconds,
       frame = as.data.frame(values), half = seq_len(nrow(x) / 2),
       incomplete = replace(values, seq(1, nrow(x), 100), NA),
       epochs = aperm(array(values, c(256, seconds, 19)), c(1, 3, 2)),
       wide = matrix(rexp(seconds * 5 * 5000), ncol = 5000))
}

calls <- alist(
  simulate_eeg(seconds, 256), unmix(eeg), unmix(eeg, highpass = 1), unmix(values, subset = half),
  unmix(incomplete), unmix(epochs), unmix(values, orthogonal = TRUE), unmix(wide, n_components = 5),
  find_artifacts(fit, x[, "EOG"]), reconstruct(fit, keep = 1:3, newdata = x),
  align_components(fit, fit), assess_stability(fit), plot(fit), plot(fit, "maps"),
  plot(fit, "spectra"), plot(fit, "properties", which = 1), plot(fit, "overlay", which = 1),
  biplot(fit), screeplot(fit)
)
if (is_available("the tidy methods", c("generics", "recipes"))) {
  calls <- c(calls, alist(
    generics::tidy(fit), generics::glance(fit), generics::augment(fit),
    recipes::prep(step_unmix(recipes::recipe(frame), recipes::all_numeric()))
  ))
}
analyses <- lapply(if (settings$is_quick) 10 else c(10, 600), function(seconds) {
  run_in_child(suppressMessages(suppressWarnings(create_analysis(seconds))))
})
print_header("Analysis of simulated EEG", "Call",
             vapply(analyses, function(analysis) format_shape(dim(analysis$eeg)), ""))
for (call in calls) {
  times <- vapply(analyses, function(analysis) {
    run <- function() eval(call, analysis)
    measure_seconds(if (grepl("plot", deparse1(call))) wrap_in_png_device(run) else run)
  }, numeric(1))
  print_row(format_code(deparse1(call)), format_duration(times))
}
