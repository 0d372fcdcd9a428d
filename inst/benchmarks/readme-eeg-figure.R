# Draws the README's EEG figure. From the package root: Rscript inst/benchmarks/readme-eeg-figure.R
library(radical)

set.seed(1)
x <- simulate_eeg()
fit <- unmix(x[, colnames(x) != "EOG"], highpass = 1)
artifacts <- find_artifacts(fit, x[, "EOG"])

file <- "man/figures/eeg.png"
png(file, width = 10, height = 3.4, units = "in", res = 130)
par(mfrow = c(1, 2), cex = 0.9)
plot(fit, "properties", which = artifacts)
plot(fit, "overlay", which = artifacts, columns = c("Fp1", "F4", "Cz", "O1"), xlim = c(0, 12))
invisible(dev.off())

# An indexed palette makes the file a third of the size.
figure <- magick::image_quantize(magick::image_read(file), 256, colorspace = "sRGB", dither = FALSE)
magick::image_write(figure, file, format = "png8")
