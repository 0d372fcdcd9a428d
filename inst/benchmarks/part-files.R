# Reading, writing and plotting, each beside the library call that it is built on or replaces.

output_directory <- tempfile()
dir.create(output_directory)
get_path <- function(name) file.path(output_directory, name)

report_task <- function(task, size, run, peer_name = "", run_peer = NULL) {
  seconds <- compute_median_seconds(run)
  peer_seconds <- if (is.null(run_peer)) NA else compute_median_seconds(run_peer)
  print_row(task, format_shape(size), format_duration(seconds), peer_name,
            format_duration(peer_seconds), format_number(peer_seconds / seconds))
}

draw_noise <- function(n, d) matrix(runif(n * d, -0.9, 0.9), n)
create_reader <- function(name) function() read_signals(get_path(name))
create_writer <- function(x, name, ...) {
  function() write_signals(x, get_path(name), overwrite = TRUE, ...)
}

report_sound <- function(n) {
  x <- as_signals(draw_noise(n, 2), rate = 44100)
  samples <- matrix(as.integer(32767 * t(as.matrix(x))), 2)
  create_wav_writer <- function(samples) {
    function() wav::write_wav(samples, get_path("b.wav"), 44100, 16, normalize = FALSE)
  }
  report_task("Write WAV", dim(x), create_writer(x, "a.wav"), "`write_wav()`",
              create_wav_writer(samples))
  report_task("Play sound", c(n, 1), function() unlink(play_signal(x, player = identity)),
              "`write_wav()`", create_wav_writer(samples[1, , drop = FALSE]))
  report_task("Read WAV", dim(x), create_reader("a.wav"), "`read_wav()`",
              function() wav::read_wav(get_path("a.wav")))
}

report_edf <- function(n, d) {
  x <- as_signals(draw_noise(n, d), rate = 256, type = "series")
  report_task("Write EDF", dim(x), create_writer(x, "a.edf"))
  report_task("Write BDF", dim(x), create_writer(x, "a.bdf"))
  report_task("Read EDF", dim(x), create_reader("a.edf"), "`readEdfSignals()`",
              function() edfReader::readEdfSignals(edfReader::readEdfHeader(get_path("a.edf"))))
}

report_image <- function(side) {
  pixels <- outer(sin(seq_len(side) / 40), cos(seq_len(side) / 25)) + draw_noise(side, side) / 20
  x <- as_signals(as.vector(pixels), size = dim(pixels))
  bitmap <- array(as.raw(120 * (pixels + 1.05)), c(1, side, side))
  report_task("Write PNG", dim(pixels), create_writer(x, "a.png"), "`image_write()`", function() {
    magick::image_write(magick::image_read(bitmap), get_path("b.png"), format = "png")
  })
  report_task("Read PNG", dim(pixels), create_reader("a.png"), "`image_read()`, `image_data()`",
              function() magick::image_data(magick::image_read(get_path("a.png")), "gray"))
  report_task("Plot image", dim(pixels), wrap_in_png_device(function() plot(x)),
              "`plot(as.raster())`",
              wrap_in_png_device(function() plot(as.raster((pixels + 1.05) / 2.1))))
}

report_table <- function(n, d) {
  x <- draw_noise(n, d)
  frame <- as.data.frame(x)
  write_frame <- function(frame) data.table::fwrite(frame, get_path("b.csv"))
  report_task("Write CSV", dim(x), create_writer(x, "a.csv"), "`sprintf(\"%.17g\")`, `fwrite()`",
              function() write_frame(lapply(frame, sprintf, fmt = "%.17g")))
  report_task("Write CSV, `exact = FALSE`", dim(x), create_writer(x, "a.csv", exact = FALSE),
              "`fwrite()`", function() write_frame(frame))
  report_task("Read CSV", dim(x), create_reader("a.csv"), "`fread()`",
              function() data.table::fread(get_path("a.csv")))
}

report_traces <- function(n, d) {
  # Slow sinusoids, because lines() takes minutes to draw a million rows of noise.
  values <- sin(outer(seq_len(n) / n, 40 * seq_len(d)))
  x <- as_signals(values, rate = 44100)
  report_task("Plot traces", dim(x), wrap_in_png_device(function() plot(x)), "`matplot()`",
              wrap_in_png_device(function() matplot(values, type = "l", lty = 1)))
}

select_sizes <- function(small, large) if (settings$is_quick) small else c(small, large)

print_header("Files and plots", "Task", "Size", "Time", "Library call", "Time", "Ratio")
if (is_available("sound", "wav")) for (n in select_sizes(16000, 5e6)) report_sound(n)
if (is_available("EDF", "edfReader")) for (n in select_sizes(2560, 76800)) report_edf(n, 64)
if (is_available("images", "magick")) for (side in select_sizes(256, 2048)) report_image(side)
if (is_available("tables", "data.table")) for (n in select_sizes(2500, 250000)) report_table(n, 8)
for (n in select_sizes(1000, 1e6)) report_traces(n, 4)
unlink(output_directory, recursive = TRUE)
