# The quality of the components of real EEG.

as_series <- function(x) as_signals(x, rate = 128)
methods <- list(
  "unmix()" = function(x) coef(unmix(as_series(x))),
  "unmix(), on the plain matrix" = function(x) coef(unmix(x)),
  "unmix_fastica()" = function(x) coef(unmix_fastica(as_series(x))),
  "unmix_infomax()" = function(x) coef(unmix_infomax(as_series(x))),
  "unmix_sobi()" = function(x) coef(unmix_sobi(as_series(x)))
)

report_eeg_scores <- function(recording, input, bases) {
  x <- recording[[input]]
  label <- sprintf("%d channels, %s", ncol(x), if (input == "x") "high-passed" else "as recorded")
  for (name in names(methods)) {
    fit_unmixing <- function(x) suppressMessages(suppressWarnings(methods[[name]](x)))
    unmixing <- fit_unmixing(x)
    # The halves are compared on high-passed data, in which drift does not dominate.
    fit_half <- function(rows) fit_unmixing(x[rows, ])
    print_row(label, sub("^([a-z_]*\\(\\))", "`\\1`", name),
              count_dipolar_components(unmixing, recording, bases),
              sprintf("%.2f", compute_split_half_correlation(fit_half, recording$x)),
              sprintf("%.3f", compute_blink_residual(unmixing, recording)),
              sprintf("%.2f", compute_information_reduction(unmixing, recording$x)))
    label <- ""
  }
}

if (is_eeg_available()) {
  print_header("EEG", "Input", "Method", "Dipolar components", "Split-half correlation",
               "Blink residual", "Bits removed")
  for (channel_count in c(32, 64)) {
    recording <- load_eeg(channel_count)
    bases <- compute_dipole_bases(recording$positions)
    for (input in c("x", "unfiltered")) report_eeg_scores(recording, input, bases)
  }

  print_header("Information removed from 100 s of unfiltered EEG", "Method", "Bits per row")
  x <- read_csv_recording("eeg", "eeglab_32ch_128Hz_100s.csv")[, seq_len(scale_column_count(32))]
  for (call in alist(coef(unmix(x)), coef(unmix_fastica(x)), coef(unmix_infomax(x)),
                     radical(x, AUG_FLAG = 0)$Wopt)) {
    print_row(format_code(deparse(call[[2]])),
              sprintf("%.2f", compute_information_reduction(suppressWarnings(eval(call)), x)))
  }
}
