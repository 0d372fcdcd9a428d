# 100 times the mean Amari error of each method.

methods <- list(
  "unmix()" = function(x) coef(unmix(x)),
  "unmix_fastica()" = function(x) coef(unmix_fastica(x)),
  "unmix_infomax()" = function(x) coef(unmix_infomax(x)),
  "unmix_jade()" = function(x) coef(unmix_jade(x)),
  "radical()" = function(x) radical(as.matrix(x), AUG_FLAG = nrow(x) < 5000)$Wopt
)

# The Amari error depends on the scale of the components, so those of the peers are standardised.
standardise_peers <- function(peers) {
  lapply(peers, function(peer) {
    function(x) {
      values <- matrix(as.matrix(x), nrow(x))
      scale_to_unit_variance(peer(values), values)
    }
  })
}
peer_methods <- standardise_peers(c(head(fastica_peers, 1), infomax_peers))
methods <- c(methods, peer_methods)

report_errors <- function(label, mixtures, methods, convert = function(mixture) mixture$x) {
  errors <- vapply(methods, function(method) {
    mean(vapply(mixtures, function(mixture) {
      amari_error(suppressMessages(suppressWarnings(method(convert(mixture)))), mixture$mixing)
    }, numeric(1)))
  }, numeric(1))
  if (length(mixtures) > 1) label <- sprintf("%s, %d seeds", label, length(mixtures))
  print_row(label, format_number(100 * errors))
}

if (is_available("the varied densities", "ica")) {
  print_header("Accuracy on independent rows", "Input", format_code(names(methods)))
  for (case in list(c(250, 2, 200), c(1000, 2, 200), c(1000, 4, 50), c(2000, 8, 10))) {
    mixtures <- lapply(get_seeds(case[3]), generate_densities, n = case[1], d = case[2])
    report_errors(paste("Varied densities,", format_shape(dim(mixtures[[1]]$x))), mixtures, methods)
  }
  for (case in list(c(count = 1, size = 50), c(count = 25, size = 5))) {
    mixtures <- lapply(get_seeds(200), function(seed) {
      add_outliers(generate_densities(1000, 2, seed), case[["count"]], case[["size"]])
    })
    report_errors(sprintf("%s, outliers: %d of %d sd", format_shape(dim(mixtures[[1]]$x)),
                          case[["count"]], case[["size"]]), mixtures, methods)
  }
}

ordered_methods <- c(methods[1], list(
  "source_model = \"iid\"" = function(x) coef(unmix(x, source_model = "iid")),
  "unmix_sobi()" = function(x) coef(unmix_sobi(x))
), methods[c(2, 3, 5)], peer_methods, standardise_peers(sobi_peers))
temporal_methods <- replace(ordered_methods, 1, list(function(x) {
  coef(unmix(x, source_model = "temporal"))
}))

print_header("Accuracy on ordered rows", "Input", format_code(names(ordered_methods)))
report_errors("Gaussian AR(1) as a `ts`", lapply(get_seeds(10), generate_autoregressive, n = 5000),
              ordered_methods, function(mixture) stats::ts(mixture$x))
report_errors("Modulated Gaussian, `\"temporal\"`",
              lapply(get_seeds(10), generate_nonstationary, n = 5000, d = 4), temporal_methods)

report_recording <- function(name, mixture, snr_dbs) {
  report_errors(name, list(mixture), ordered_methods, convert_to_signals)
  for (snr_db in snr_dbs) {
    report_errors(sprintf("%s, noise at %d dB", name, snr_db),
                  list(add_sensor_noise(mixture, snr_db)), ordered_methods, convert_to_signals)
  }
}

# The components come from the previous version if it is given, so that the input stays fixed.
compute_ecg_components <- function() {
  x <- read_csv_recording("ecg", "foetal_ecg.csv")[, -1]
  if (is.null(settings$previous)) return(unmix(x)$sources)
  run_previous_version(list(quote(unmix(x)$sources)), list(x), "value")[[1]]
}

if (is_available("the recordings", c("png", "jpeg"), "recordings")) {
  mixtures <- lapply(get_seeds(10), generate_shifted_mixture, components = compute_ecg_components())
  report_errors("Shifted ECG components, `\"temporal\"`", mixtures, temporal_methods)
  report_recording("Speech", load_speech(), c(40, 30, 20))
  report_recording("Music", load_music(), 30)
  report_recording("Photographs", load_photographs(), c(40, 30, 20))
  report_recording("Photographs after JPEG", compress_as_jpeg(load_photographs()), NULL)
}
