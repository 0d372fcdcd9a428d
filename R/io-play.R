#' Play a sound
#'
#' Writes one signal to a temporary WAV file, as [write_signals()] would, and passes that to the
#' system's player.
#'
#' @param x Sound [signals], or a fit to them.
#' @param which The number or name of one signal or component.
#' @param player A program followed by any arguments, such as `c("mpv", "--really-quiet")`, or a
#'   function of the file's path. The default is the option `radical.player`. Without it, Windows
#'   opens the file, and other systems run the first of `afplay`, `paplay`, `aplay`, `play` and
#'   `ffplay` that is installed.
#' @return The path of the WAV file, invisibly. It exists until R exits.
#' @examplesIf requireNamespace("wav", quietly = TRUE)
#' tone <- as_signals(sin(2 * pi * 440 * seq_len(4000) / 8000) / 4, rate = 8000)
#' if (interactive()) play_signal(tone)
#'
#' play_signal(tone, player = function(file) cat(file.size(file), "bytes\n"))
#' @export
play_signal <- function(x, which = 1, player = getOption("radical.player")) {
  signals <- extract_signals(x)
  if (get_row_layout(signals)$type != "sound") {
    signal_error("invalid_type",
                 "`x` is not sound. Convert it with `as_signals(x, rate, type = \"sound\")`.")
  }
  index <- match_component_indices(which, get_signal_names(signals), "which")
  if (length(index) != 1) {
    signal_error("invalid_argument", "`which` must select one signal, but selects %d.",
                 length(index))
  }
  if (is.null(player)) player <- find_system_player()
  if (!is.function(player)) player <- create_command_player(player)
  mixing <- if (inherits(x, "unmixing")) x$mixing[index, , drop = FALSE]
  signal <- set_sound_levels(signals[, index, drop = FALSE], mixing, list(rescale = TRUE))
  file <- write_signals(signal, tempfile("signal", fileext = ".wav"))
  player(file)
  invisible(file)
}

find_system_player <- function() {
  if (.Platform$OS.type == "windows") return(utils::browseURL)
  commands <- list("afplay", "paplay", c("aplay", "-q"), c("play", "-q"),
                   c("ffplay", "-nodisp", "-autoexit", "-loglevel", "error"))
  command <- Find(function(command) nzchar(Sys.which(command[1])), commands)
  if (is.null(command)) {
    signal_error("player", "No sound player is installed. Set `player`, or use write_signals().")
  }
  command
}

create_command_player <- function(command) {
  if (!is.character(command) || length(command) == 0 || anyNA(command)) {
    signal_error("invalid_argument", "`player` must be a program name or a function, but is %s.",
                 describe_value(command))
  }
  program <- Sys.which(command[1])
  if (!nzchar(program)) signal_error("player", "The player \"%s\" is not installed.", command[1])
  function(file) {
    status <- system2(program, shQuote(c(command[-1], file)))
    if (status != 0) {
      signal_error("player", "The player \"%s\" failed with status %d.", command[1], status,
                   fields = list(status = status))
    }
  }
}
