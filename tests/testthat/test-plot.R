test_that("every plot labels its signals, takes one figure and restores par()", {
  withr::local_seed(1)
  restored <- c("mar", "mai", "plt", "mgp", "tcl", "las", "cex", "xpd", "mfrow")
  image_types <- c("components", "mixing", "correlation", "pairs", "entropy")
  cases <- list(list(generate_tones(), c(image_types, "spectra", "properties", "overlay")),
                list(generate_images(), image_types))
  for (case in cases) {
    fit <- unmix_fastica(mix_signals(case[[1]]))
    for (type in case[[2]]) {
      calls <- record_plot_calls({
        par(mfrow = c(1, 2))
        before <- par(restored)
        expect_identical(plot(fit, type = type, which = 1:2, main = "Title", las = 2), fit)
        expect_equal(par(restored), before)
        plot.new()
        expect_equal(par(restored), before)
      })
      expect_length(filter_plot_calls(calls, "plot_new"), 2)
      titles <- unlist(lapply(filter_plot_calls(calls, "title"), `[`, 1:4))
      expect_match(paste(c(get_plot_text(calls), titles), collapse = " "), "IC2")
    }
  }
})

test_that("32 signals are all labelled, as plain text", {
  withr::local_seed(1)
  names <- c("alpha[1]", "50%s", "stop()", paste0("s", 4:32))
  x <- as_signals(matrix(rnorm(3200), 100, dimnames = list(NULL, names)))
  expect_identical(record_plot_text(x), names)
  expect_identical(record_plot_text(x, type = "spectra"), names)
  expect_identical(record_plot_text(as_signals(x, size = c(10, 10))), names)
  expect_identical(record_plot_text(x, type = "correlation")[1:32], names)
  expect_message(record_plot_text(x, type = "pairs"), "first 8 of 32",
                 class = "radical_message_partial_plot")
  expect_identical(record_plot_text(x, which = c("s9", "s4")), c("s9", "s4"))
})

test_that("traces are drawn against time", {
  get_times <- function(...) record_routine("plotXY", ...)[[1]][[1]]$x
  expect_equal(range(get_times(generate_tones())), c(0, 1999 / 8000))
  expect_equal(range(get_times(generate_tones(), xlim = c(0.1, 0.2))), c(0.1, 0.2))
  days <- as.Date("2024-01-01") + c(40, 0, 1)
  expect_equal(get_times(as_signals(1:3, time = days)), sort(as.numeric(days)))
})

test_that("a long trace is decimated without losing a spike", {
  y <- replace(numeric(1e5), c(12345, 1e5), c(5, -2))
  outline <- record_routine("polygon", as_signals(y))[[1]]
  expect_lte(length(outline[[1]]), 3000)
  expect_lt(abs(outline[[1]][which.max(outline[[2]])] - 12345), 100)
  expect_gt(outline[[1]][which.min(outline[[2]])], 99900)
})

test_that("traces break at gaps and missing values", {
  create_series <- function(n) {
    x <- as_signals(replace(sin(seq_len(10 * n)), 7 * n + 1:n, NA), rate = 1, type = "series")
    x[-(2 * n + 1:n), , drop = FALSE]
  }
  path <- record_routine("plotXY", create_series(2))[[1]][[1]]
  expect_equal(path$x, c(0:3, NA, 6:13, NA, 16:19))
  outline <- record_routine("polygon", create_series(2000))[[1]]
  expect_identical(sum(is.na(outline[[1]])), 2L)
  expect_false(any(outline[[1]] > 14010 & outline[[1]] < 15990, na.rm = TRUE))
})

test_that("epochs are drawn one after another", {
  fit <- unmix_pca(array(sin(seq_len(24)^2), c(4, 2, 3)))
  path <- record_routine("plotXY", fit)[[1]][[1]]
  expect_equal(path$x, c(4:7, NA, 8:11, NA, 12:15) / 4)
  expect_equal(cor(na.omit(path$y), as.vector(fit$sources[, 1, ])), 1)
})

test_that("excluded rows change no plot but for their own clipped values", {
  mixture <- generate_laplace_mixture(256, 3)
  fit <- unmix_fastica(mixture$x)
  fit$excluded_rows <- 100:101
  corrupted <- fit
  corrupted$sources[100:101, ] <- c(1e20, NA)
  for (type in c("mixing", "correlation", "pairs", "entropy", "spectra")) {
    expect_identical(record_plot_calls(plot(corrupted, type, 1:2)),
                     record_plot_calls(plot(fit, type, 1:2)))
  }
  heights <- record_routine("plotXY", corrupted, which = 1)[[1]][[1]]$y
  expect_equal(heights[100], max(heights, na.rm = TRUE))
  expect_equal(heights[-(100:101)],
               record_routine("plotXY", fit, which = 1)[[1]][[1]]$y[-(100:101)])
})

test_that("images are drawn upright, and with their negatives on request", {
  x <- as_signals(c(0, 0, 1, 0, 0, 0), size = 2:3)
  rasters <- lapply(record_routine("raster", x, both_signs = TRUE), `[[`, 1)
  expect_identical(dim(rasters[[1]]), 2:3)
  # Native rasters are in row-major order, and opaque white is -1.
  expect_identical(which(as.integer(rasters[[1]]) == -1L), 2L)
  expect_identical(which(as.integer(rasters[[2]]) != -1L), 2L)
  expect_equal(unname(downsample_image(matrix(1:6, 2), 2)), cbind(2.5, 5.5))
})

test_that("colour images keep their hues, and missing pixels are transparent", {
  planes <- c(1, 0, 0, 0, 0, 1, 0, NA, 0, 0, 0.2, 0)
  x <- new_signals(matrix(planes), new_image_metadata(c(1, 4), plane_count = 3))
  packed <- as.integer(record_routine("raster", x)[[1]][[1]])
  expect_equal(packed, c(c(255, 255 * 2^8, 51 * 2^16) - 2^24, 0))
})

test_that("the entropy is minimal at the angle that separates", {
  withr::local_seed(1)
  angle <- 20 * pi / 180
  rotation <- matrix(c(cos(angle), sin(angle), -sin(angle), cos(angle)), 2)
  curve <- compute_entropy_curve(matrix(runif(8000), 4000) %*% rotation)
  expect_lte(abs(curve$angle[which.min(curve$entropy)] - 20), 2)
  expect_equal(curve$entropy[1], curve$entropy[91])
})

test_that("the pairs plot colours each point by its own row", {
  withr::local_seed(1)
  x <- as_signals(matrix(runif(10000), ncol = 2))
  get_points <- function(col) {
    call <- record_routine("plotXY", x, type = "pairs", col = col)[[1]]
    list(x = call[[1]]$x, colours = call[[5]])
  }
  is_right <- x[, 1] > 0.5
  for (col in list(factor(is_right), is_right, is_right + 1, ifelse(is_right, "b", "a"),
                   ifelse(is_right, "red", "#0000FF"))) {
    points <- get_points(col)
    expect_length(unique(points$colours[points$x > 0.51]), 1)
    expect_length(unique(points$colours[points$x < 0.49]), 1)
    expect_length(unique(points$colours), 2)
  }
  points <- get_points(x[, 1])
  expect_gt(cor(points$x, col2rgb(points$colours)["green", ]), 0.95)
  expect_length(unique(get_points("red")$colours), 1)
  expect_true(all(levels(iris$Species) %in%
                    record_plot_text(as_signals(iris[1:4]), "pairs", col = iris$Species)))
  expect_plot_error(plot(x, "pairs", col = iris$Species), "size_mismatch")
})

test_that("the mixing plot does not depend on the units of the columns", {
  fit <- unmix_pca(state.x77, 3)
  weights <- standardize_mixing(collect_plot_data(fit, NULL))
  expect_equal(weights, cor(fit$sources, state.x77))
  expect_true(all(sprintf("%.2f", weights[1, ] / max(abs(weights[1, ]))) %in%
                    record_plot_text(fit, "mixing")))
})

test_that("the mixing plot of wide data shows the columns of each component", {
  withr::local_seed(1)
  x <- matrix(rnorm(50 * 400), 50, dimnames = list(NULL, paste0("gene", 1:400)))
  x[, 101:110] <- x[, 101:110] + 6 * rnorm(50)
  x[, 391:400] <- x[, 391:400] + 3 * rnorm(50)
  fit <- unmix_pca(x, 2)
  expect_message(labels <- record_plot_text(fit, "mixing"), "64 of 400")
  expect_true(all(colnames(x)[c(101:110, 391:400)] %in% labels))
  expect_identical(grep("gene", record_plot_text(fit, "mixing", columns = c(7, 2)), value = TRUE),
                   c("gene7", "gene2"))
})

test_that("biplot() draws the correlations as arrows, and screeplot() the variances as bars", {
  fit <- unmix_pca(state.x77)
  calls <- record_plot_calls(biplot(fit, c(3, 1), col = state.region))
  arrows <- filter_plot_calls(calls, "arrows")[[1]]
  expect_equal(unname(rbind(arrows[[3]], arrows[[4]])),
               unname(cor(fit$sources[, c(3, 1)], state.x77)))
  expect_true(all(c(colnames(state.x77), levels(state.region)) %in% get_plot_text(calls)))
  expect_plot_error(biplot(fit, 1:3), "invalid_argument", "choices")

  bars <- filter_plot_calls(record_plot_calls(screeplot(fit, npcs = 3)), "rect")[[1]]
  variances <- prcomp(state.x77)$sdev^2
  expect_equal(unname(bars[[4]]), 100 * variances[1:3] / sum(variances))
})

test_that("constant signals and single rows are drawn", {
  expect_identical(record_plot_text(as_signals(cbind(a = 1, b = 2))), c("a", "b"))
  expect_true("NA" %in% record_plot_text(as_signals(cbind(1:3, 0)), type = "correlation"))
  expect_identical(record_plot_text(as_signals(cbind(a = rep(1, 20))), type = "spectra"), "a")
})

test_that("a request that cannot be drawn is refused", {
  tones <- generate_tones()
  expect_plot_error(plot(tones, type = "mixing"), "invalid_argument", "`type`")
  expect_plot_error(plot(tones, which = 3), "unknown_component", "`which`")
  expect_plot_error(plot(tones, type = "pairs", which = 1), "invalid_argument", "at least two")
  expect_plot_error(plot(tones[, c(1, 1)], type = "entropy"), "rank_deficient")
  expect_plot_error(plot(tones, xlim = c(5, 6)), "invalid_argument", "none of the times")
  expect_plot_error(plot(tones, colour = "red"), "invalid_argument", "`colour`")
  expect_plot_error(plot(tones[1:5, ], "spectra"), "too_few_rows")
  expect_plot_error(plot(generate_images(), "spectra"), "invalid_argument", "images")
  expect_plot_error(plot(unmix_pca(tones), "overlay"), "invalid_argument", "`which`")
  expect_plot_error(plot(unmix_pca(tones), "mixing", columns = "x"), "invalid_argument", "columns")
})
