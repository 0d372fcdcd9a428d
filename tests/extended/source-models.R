# Checks that the default of unmix() on sound, images and series has at most 1.2 times the mean
# error of source_model = "iid" without a filter, and that it reports no delay, in about a minute.
#   Rscript tests/extended/source-models.R [cases per condition] [WAV or PNG files, or directories]
# The sources are random excerpts of the files, or synthetic where there are none. Needs av, png and
# jpeg.
library(radical)
for (helper in c("sweep", "structure")) source(sprintf("tests/testthat/helper-%s.R", helper))

arguments <- commandArgs(trailingOnly = TRUE)
case_count <- as.integer(c(arguments, 12)[1])
paths <- c(arguments[-1], list.files(arguments[-1], full.names = TRUE))
recordings <- lapply(grep("[.]wav$", paths, value = TRUE), function(path) read_signals(path)[, 1])
photographs <- lapply(grep("[.]png$", paths, value = TRUE), function(path) {
  image <- read_signals(path)
  matrix(image[, 1], attr(image, "kind")$size[1])
})
max_error_ratio <- 1.2
image_size <- c(160, 200)

# Excerpts of one file start at least a tenth of it apart, and alternate in direction.
draw_sound_sources <- function(k, n = 32000) {
  if (length(recordings) == 0) return(replicate(k, draw_voice(n)))
  files <- rep_len(sample(length(recordings)), k)
  start <- runif(1)
  vapply(seq_len(k), function(j) {
    values <- as.vector(recordings[[files[j]]])
    repetition <- (j - 1) %/% length(recordings)
    first_row <- round((start + 0.3 * repetition + runif(1, 0, 0.2)) * length(values))
    values[(first_row + (-1)^repetition * seq_len(n)) %% length(values) + 1]
  }, numeric(n))
}

draw_image_sources <- function(k) {
  if (length(photographs) == 0) return(replicate(k, draw_picture(image_size)))
  vapply(rep_len(sample(photographs), k), function(image) {
    if (runif(1) < 0.5) image <- t(image)
    select_range <- function(axis) {
      indices <- sample(dim(image)[axis] - image_size[axis], 1) + seq_len(image_size[axis])
      if (runif(1) < 0.5) rev(indices) else indices
    }
    as.vector(image[select_range(1), select_range(2)])
  }, numeric(prod(image_size)))
}

rescale <- function(x) (x - min(x)) / diff(range(x))

compress_as_mp3 <- function(x) {
  files <- tempfile(fileext = c(".wav", ".mp3"))
  on.exit(unlink(files))
  apply(0.9 * x / max(abs(x)), 2, function(column) {
    write_signals(as_signals(cbind(column), rate = 16000), files[1], overwrite = TRUE)
    av::av_audio_convert(files[1], files[2], verbose = FALSE)
    as.vector(av::read_audio_bin(files[2]))[seq_along(column)] / 2^31
  })
}

# To three times the rate, by zero padding of the spectrum, and to 16 bits.
upsample <- function(x) {
  half <- seq_len(nrow(x) %/% 4)
  spectrum <- mvfft(x[seq_len(2 * length(half)), ])
  padded <- rbind(spectrum[half, ], matrix(0, 4 * length(half), ncol(x)), spectrum[-half, ])
  round(65535 * rescale(Re(mvfft(padded, inverse = TRUE))))
}

compress_as_jpeg <- function(x) {
  quality <- runif(1, 0.5, 0.95)
  apply(rescale(x), 2, function(column) {
    jpeg::readJPEG(jpeg::writeJPEG(matrix(column, image_size[1]), raw(), quality = quality))
  })
}

add_clicks <- function(x) {
  indices <- sample(length(x), nrow(x) / 1000)
  x[indices] <- x[indices] + rnorm(length(indices), sd = 10 * sd(x))
  x
}

common_conditions <- c(
  list(
    clean = identity,
    eight_bits = function(x) round(255 * rescale(x)),
    clicks = add_clicks,
    clipping = function(x) pmin(x, quantile(x, 0.995)),
    unequal_noise = function(x) add_white_noise(x, runif(ncol(x), 15, 50))
  ),
  sapply(paste0(c(60, 40, 30, 20, 10), "_dB"), function(name) {
    function(x) add_white_noise(x, as.numeric(sub("_dB", "", name)))
  })
)

# Each generator returns list(x, mixing) for a component count.
make_generator <- function(distort, draw_sources, ...) {
  function(k) {
    mixture <- mix_ordered_sources(draw_sources(k))
    if (runif(1) < 0.5) mixture$mixing <- diag(k) + matrix(runif(k * k), k) / sqrt(k)
    list(x = as_signals(distort(mixture$sources %*% mixture$mixing), ...), mixing = mixture$mixing)
  }
}

make_family_generator <- function(draw_source, convert) {
  function(k) {
    n <- round(k * 10^runif(1, 2, 3.3))
    mixture <- mix_ordered_sources(replicate(k, draw_source(n)))
    list(x = convert(mixture$x), mixing = mixture$mixing)
  }
}

generators <- c(
  sound = lapply(c(common_conditions, mp3 = compress_as_mp3, upsampled = upsample),
                 make_generator, draw_sound_sources, rate = 16000),
  image = lapply(c(common_conditions, jpeg = compress_as_jpeg),
                 make_generator, draw_image_sources, size = image_size),
  ts = lapply(source_families, make_family_generator, ts),
  sound = lapply(source_families, make_family_generator, function(x) as_signals(x, rate = 16000))
)

score_case <- function(seed, generate) {
  set.seed(seed)
  case <- generate(c(2, 3, 4, 6, 2, 3, 4, 8, 2, 3, 5, 16)[(seed - 1) %% 12 + 1])
  classes <- character()
  fit <- withCallingHandlers(unmix(case$x), radical_warning = function(condition) {
    classes <<- c(classes, class(condition)[1])
    invokeRestart("muffleWarning")
  })
  reference <- suppressWarnings(unmix(case$x, source_model = "iid", prefilter = "none"))
  # Per pair of components, so that large cases do not decide the mean.
  scale <- 100 / (ncol(case$mixing) - 1)
  true_crosstalk <- sqrt(colSums(compute_relative_gains(fit, case$mixing)^2) - 1)
  c(default = scale * compute_separation_error(fit, case$mixing),
    iid = scale * compute_separation_error(reference, case$mixing),
    calibration = median(true_crosstalk / sqrt(colSums(fit$crosstalk^2))),
    delay_warnings = sum(classes == "radical_warning_delayed_mixture"),
    unconverged = !fit$converged)
}

results <- t(vapply(seq_along(generators), function(index) {
  scores <- vapply(12 * 100 * index + seq_len(case_count), score_case, numeric(5),
                   generators[[index]])
  c(rowMeans(scores[1:2, ]), ratio = mean(scores[1, ]) / mean(scores[2, ]),
    max_ratio = max(scores[1, ] / scores[2, ]), true_over_reported = median(scores[3, ]),
    rowSums(scores[4:5, ]))
}, numeric(7)))
rownames(results) <- names(generators)
print(round(results, 3))
is_worse <- results[, "ratio"] > max_error_ratio
has_failed <- any(is_worse, results[, "delay_warnings"] > 0)
quit(status = as.integer(has_failed))
