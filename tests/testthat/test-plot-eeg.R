convert_to_sphere <- function(points) {
  radii <- sqrt(rowSums(points^2))
  cbind(points * sinpi(radii / 2) / pmax(radii, 1e-300), cospi(radii / 2))
}

test_that("standard positions follow the proportions of the 10-10 system", {
  positions <- compute_standard_positions()
  expect_identical(anyDuplicated(positions), 0L)
  midline <- c("Nz", "Fpz", "AFz", "Fz", "FCz", "Cz", "CPz", "Pz", "POz", "Oz", "Iz")
  expect_equal(unname(positions[midline, ]), cbind(0, 5:-5 / 4))
  central <- c("T9", "T7", "C5", "C3", "C1", "Cz", "C2", "C4", "C6", "T8", "T10")
  expect_equal(unname(positions[central, ]), cbind(-5:5 / 4, 0))
  equator <- c("Fpz", "Fp2", "AF8", "F8", "FT8", "T8", "TP8", "P8", "PO8", "O2", "Oz")
  expect_equal(unname(positions[equator, ]), cbind(sinpi(0:10 / 10), cospi(0:10 / 10)))
  for (row in c("AF", "F", "P", "PO")) {
    arc <- convert_to_sphere(positions[paste0(row, c(7, 5, 3, 1, "z", 2, 4, 6, 8)), ])
    expect_lt(sd(rowSums(diff(arc)^2)), 1e-12)
    expect_identical(qr(diff(arc))$rank, 2L)
  }
})

test_that("channel names are recognised as recorders write them", {
  written <- c("Fc5.", "EEG Fp1-Ref", "T3..", " cz ", "EEG.O2.LE", "EEG C4-M1", "FPz", "EOG")
  located <- locate_electrodes(written, NULL)
  expected <- compute_standard_positions()[c("FC5", "Fp1", "T7", "Cz", "O2", "C4", "Fpz"), ]
  expect_equal(unname(located), unname(rbind(expected, NA)))
})

test_that("other naming schemes and bipolar montages are refused", {
  expect_error(locate_electrodes(paste0(rep(LETTERS[1:4], each = 32), 1:32), NULL), "`positions`",
               class = "radical_error_missing_positions")
  expect_error(locate_electrodes(c("Fp1-F7", "F7-T7", "T7-P7", "Fp1-F3", "F3-C3"), NULL), "Fp1-F3",
               class = "radical_error_missing_positions")
})

test_that("`positions` may have any origin, unit and order", {
  withr::local_seed(1)
  expected <- compute_standard_positions()[ten_twenty_names, ]
  points <- sweep(85 * convert_to_sphere(expected), 2, c(3, -20, 40), "+")
  table <- data.frame(label = ten_twenty_names, number = 1:19, Z = points[, 3], X = points[, 1],
                      Y = points[, 2], row.names = NULL)
  variants <- list(points, unname(points), points[sample(19), ], table[19:1, ], 7 * expected)
  for (positions in variants) {
    expect_equal(locate_electrodes(ten_twenty_names, positions), expected)
  }
  expect_error(locate_electrodes(ten_twenty_names, unname(points[-1, ])),
               class = "radical_error_size_mismatch")
  expect_error(locate_electrodes(ten_twenty_names, "Cz"), class = "radical_error_invalid_argument")
})

test_that("a map passes through the weight of every electrode", {
  withr::local_seed(1)
  positions <- compute_standard_positions()
  for (count in c(4, 24)) {
    interpolator <- create_map_interpolator(positions[sample(nrow(positions), count), ], 3)
    weights <- rnorm(count)
    nearest <- apply(interpolator$points, 1:2, function(x) which.min(abs(interpolator$axis - x)))
    expect_lt(max(abs(interpolate_map(weights, interpolator)[nearest] -
                        weights / max(abs(weights)))), 0.06)
  }
})

test_that("maps have the nose at the top and the left ear on the left", {
  x <- `colnames<-`(generate_laplace_mixture(100, 20)$x, c(ten_twenty_names, "EOG"))
  fit <- unmix_pca(x, 3)
  fit$mixing[1, ] <- (colnames(x) == "F3") - (colnames(x) == "P4") + 50 * (colnames(x) == "EOG")
  for (type in c("maps", "properties")) {
    raster <- as.matrix(record_routine("raster", fit, type, which = 1)[[1]][[1]])
    levels <- matrix(match(raster, get_diverging_palette()), nrow(raster))
    expect_true(all(arrayInd(which.max(levels), dim(levels)) < 0.4 * nrow(levels)))
    expect_true(all(arrayInd(which.min(levels), dim(levels)) > 0.6 * nrow(levels)))
  }
  expect_identical(record_plot_text(fit, "maps", which = 3:1)[1:3], paste0("PC", 3:1))
})

test_that("without positions, maps are refused and properties show bars", {
  fit <- unmix_pca(iris[1:4])
  expect_plot_error(plot(fit, "maps"), "missing_positions")
  expect_true(all(names(iris)[1:4] %in% record_plot_text(fit, "properties", which = 1)))
  expect_plot_error(plot(fit, "properties", positions = matrix(0, 4, 2)), "missing_positions")
  expect_message(calls <- record_plot_calls(plot(fit, "properties", which = integer())),
                 class = "radical_message_empty_selection")
  expect_length(calls, 0)
})

test_that("a spectrum has its peak at the right frequency and integrates to the variance", {
  withr::local_seed(1)
  seconds <- seq_len(8000) / 200
  x <- as_signals(cbind(3 * sinpi(2 * 25 * seconds), 100 + rnorm(8000, sd = 2)), rate = 200,
                  type = "series")
  spectra <- estimate_spectra(collect_plot_data(x, NULL))
  expect_equal(spectra$frequencies[which.max(spectra$decibels[, 1])], 25)
  expect_equal(colSums(10^(spectra$decibels / 10)) * spectra$frequencies[1], c(4.5, 4),
               tolerance = 0.05)
  expect_lte(max(estimate_spectra(collect_plot_data(x, NULL), c(0, 40))$frequencies), 40)
})

test_that("no window of a spectrum crosses a gap", {
  withr::local_seed(1)
  for (case in 1:20) {
    is_included <- replace(rep(TRUE, 3000), sample(3000, 15), FALSE)
    segment_starts <- c(1, sort(sample(3000, 5)))
    windows <- select_windows(find_runs(is_included, segment_starts))
    expect_true(all(is_included[windows]) && !any(windows[-1, ] %in% segment_starts))
    expect_gt(length(unique(as.vector(windows))), 1500)
  }
})

test_that("the overlay draws the data and reconstruct() on one scale", {
  x <- generate_laplace_mixture(200, 4)$x + 50
  fit <- unmix_fastica(x, 3)
  traces <- record_routine("plotXY", fit, "overlay", which = c(1, 3), columns = 2)
  heights <- c(traces[[1]][[1]]$y, traces[[2]][[1]]$y)
  expect_equal(cor(heights, c(x[, 2], reconstruct(fit, drop = c(1, 3))[, 2])), 1)
})
