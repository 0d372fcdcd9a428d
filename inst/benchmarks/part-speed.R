# Each fit against its peers, the previous version and the other BLAS.

inputs <- run_in_child({
  list(Laplace = generate_laplace(1e5, 32), Laplace = generate_laplace(2e4, 128))
})
if (is_eeg_available()) inputs <- c(inputs, list(EEG = load_eeg(32), EEG = load_eeg(64)))
describe_input <- function(name, x) paste0(name, ", ", format_shape(dim(x)))

format_quality <- function(unmixing, input) {
  if (is.null(input$mixing)) {
    return(sprintf("%.2f bits", compute_information_reduction(unmixing, input$x)))
  }
  format_number(100 * amari_error(scale_to_unit_variance(unmixing, input$x), input$mixing))
}

measure_peers <- function(input) {
  x <- input$x
  results <- list("scikit-learn" = measure_python_peer("scikit-learn", x, length(get_seeds(3))))
  # Each takes over a minute on 128 columns.
  if (ncol(x) < 128) results$Picard <- measure_python_peer("Picard", x, 1)
  if (is.null(input$mixing)) results[["MNE's InfoMax"]] <- measure_python_peer("MNE", x, 1)
  for (name in names(fastica_peers)) {
    results[[format_code(name)]] <- measure_call(function() fastica_peers[[name]](x), identity)
  }
  Filter(length, results)
}

report_large_fits <- function(name, input) {
  calls <- alist(unmix_fastica(x), unmix_infomax(x), unmix(x))
  peers <- measure_peers(input)
  peer_seconds <- vapply(peers, `[[`, numeric(1), "seconds")
  previous <- run_previous_version(calls, rep(list(input$x), length(calls)))
  label <- describe_input(name, input$x)
  for (i in seq_along(calls)) {
    fit <- measure_call(function() eval(calls[[i]], input["x"]),
                        function(fit) fit[c("unmixing", "converged")])
    ratios <- c(peer_seconds["scikit-learn"], sort(peer_seconds)[1], previous[i]) / fit$seconds
    print_row(if (i == 1) label else "", format_code(deparse(calls[[i]])),
              paste0(format_duration(fit$seconds), if (!fit$value$converged) ", not converged"),
              format_quality(fit$value$unmixing, input), format_number(ratios))
  }
  for (peer in names(peers)) {
    print_row("", peer, format_duration(peers[[peer]]$seconds),
              format_quality(peers[[peer]]$value, input), character(3))
  }
}

print_header("Large fits", "Input", "Method", "Time", "Error, or information removed",
             "x scikit-learn", "x fastest peer", "x previous version")
invisible(Map(report_large_fits, names(inputs), inputs))

report_radical <- function(name, x, call = quote(radical(x)), has_peers = FALSE) {
  seconds <- measure_quoted_call(call, x)
  portable <- measure_quoted_call(
    call("{", quote(options(radical.kernels = "baseline")), call), x
  )
  published <- NA
  if (has_peers && !is.null(settings$published)) {
    environment <- list2env(list(x = x))
    sys.source(settings$published, environment)
    published <- measure_seconds(function() utils::capture.output(fit <- eval(call, environment)))
  }
  port <- measure_fastest_peer(if (has_peers) get_radical_peers(is.null(call$AUG_FLAG)), x)
  previous <- run_previous_version(list(call), list(x))
  print_row(describe_input(name, x), format_code(deparse(call)),
            format_duration(c(seconds, portable)), format_number(c(previous, published) / seconds),
            paste(format_number(port$seconds / seconds), port$name))
}

print_header("RADICAL", "Input", "Call", "Time", "Time on portable kernels", "x previous version",
             "x published script", "x C++ port")
if (is_available("the varied densities", "ica")) {
  report_radical("Varied densities", generate_densities(1000, 2)$x, has_peers = TRUE)
  report_radical("Varied densities", generate_densities(1000, 4)$x, has_peers = TRUE)
  report_radical("Varied densities", generate_densities(2500, 8)$x)
  report_radical("Varied densities", generate_densities(2e5, 3)$x)
  report_radical("Varied densities", generate_densities(2e4, 4)$x, quote(radical(x, AUG_FLAG = 0)),
                 has_peers = TRUE)
}
report_radical("Cauchy", generate_cauchy(2e4, 8)$x)

report_comparison <- function(label, name, run, peers, x) {
  seconds <- measure_seconds(function() run(x))
  peer <- measure_fastest_peer(peers, x)
  print_row(label, format_code(name), format_duration(seconds), peer$name,
            format_duration(peer$seconds), format_number(peer$seconds / seconds))
}

print_header("Other fits", "Input", "Call", "Time", "Compared with", "Time", "Ratio")
window_count <- if (settings$is_quick) 10 else 1000
apply_to_windows <- function(fit) function(x) for (i in seq_len(window_count)) fit(x[i + 0:249, ])
window_peers <- list(unmix = fastica_peers, unmix_fastica = fastica_peers,
                     unmix_infomax = infomax_peers, unmix_pca = pca_peers)
for (name in names(window_peers)) {
  report_comparison(sprintf("%s windows of 250 x 3", format_shape(window_count)),
                    paste0(name, "()"), apply_to_windows(get(name)),
                    lapply(window_peers[[name]], apply_to_windows), generate_laplace(1249, 3)$x)
}
sources <- list(Laplace = generate_laplace(2e4, 16)$x, EEG = inputs$EEG$x)
for (name in names(Filter(length, sources))) {
  x <- sources[[name]]
  report_comparison(describe_input(name, x), "unmix_sobi()", unmix_sobi, sobi_peers, x)
  report_comparison(describe_input(name, x), "unmix_jade()", unmix_jade, jade_peers, x)
}
if (!is.null(inputs$EEG)) {
  fit <- run_in_child(unmix(inputs$EEG$x))
  report_comparison(describe_input("EEG", inputs$EEG$x), "assess_stability()",
                    function(x) assess_stability(fit), list("unmix()" = unmix), inputs$EEG$x)
}
if (is_available("sound and photographs", "png", "recordings")) {
  mixtures <- list(Speech = load_speech(), Music = load_music(), Photographs = load_photographs())
  for (name in names(mixtures)) {
    report_comparison(describe_input(name, mixtures[[name]]$x), "unmix()", unmix,
                      list("source_model = \"iid\"" = function(x) unmix(x, source_model = "iid")),
                      convert_to_signals(mixtures[[name]]))
  }
}

# Both sides run in new processes, with and without the preloaded library.
report_blas_dependence <- function(name, x) {
  calls <- alist(unmix(x), unmix_fastica(x), unmix_infomax(x), unmix_sobi(x), unmix_jade(x),
                 unmix_pca(x), radical(x[, 1:4], AUG_FLAG = 0))
  measure_with <- function(library) {
    run_in_new_process(calls, rep(list(x), length(calls)),
                           c(LD_PRELOAD = library, OPENBLAS_NUM_THREADS = 2))
  }
  preloaded <- measure_with(Sys.getenv("LD_PRELOAD"))
  default <- measure_with("")
  for (i in seq_along(calls)) {
    print_row(if (i == 1) describe_input(name, x) else "", format_code(deparse(calls[[i]])),
              format_duration(c(default[i], preloaded[i])),
              format_number(preloaded[i] / default[i]))
  }
}

if (nzchar(Sys.getenv("LD_PRELOAD"))) {
  print_header("Dependence on the BLAS", "Input", "Call", "R's BLAS", "Preloaded BLAS", "Ratio")
  for (name in unique(names(inputs))) report_blas_dependence(name, inputs[[name]]$x)
}
