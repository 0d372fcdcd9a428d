# Prints the tables of README.md, which describes the parts and the options.
#   Rscript inst/benchmarks/run.R [part ...] [--option=path ...] [--quick]
library(radical)

all_parts <- c("speed", "accuracy", "eeg", "workflow", "growth", "functions", "files")
path_options <- c("published", "recordings", "python", "previous")

parse_arguments <- function(arguments) {
  is_path <- grepl(sprintf("^--(%s)=.", paste(path_options, collapse = "|")), arguments)
  unknown <- setdiff(arguments[!is_path], c(all_parts, "--quick"))
  if (length(unknown) > 0) {
    stop("Unknown argument ", unknown[1], ". Use ", toString(all_parts), ", --quick, or ",
         toString(sprintf("--%s=<path>", path_options)), ".", call. = FALSE)
  }
  paths <- sub("^[^=]*=", "", arguments[is_path])
  if (!all(file.exists(paths))) stop("No such path: ", paths[!file.exists(paths)], call. = FALSE)
  parts <- intersect(arguments, all_parts)
  c(list(parts = if (length(parts) > 0) parts else all_parts, is_quick = "--quick" %in% arguments),
    stats::setNames(as.list(paths), sub("^--([^=]*)=.*", "\\1", arguments[is_path])))
}

settings <- parse_arguments(commandArgs(trailingOnly = TRUE))
script_directory <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source_script <- function(name) source(file.path(script_directory, paste0(name, ".R")))
for (name in c("measure", "inputs", "recordings", "scores", "peers")) source_script(name)
cat(sprintf("radical %s, %s, %s kernels, BLAS %s\n", packageVersion("radical"), R.version.string,
            radical:::cpp_kernel_names()[1], basename(extSoftVersion()[["BLAS"]])))

# Each part has its own process, because freed memory would hide what the next part allocates.
is_complete <- vapply(settings$parts, function(part) {
  started <- Sys.time()
  result <- try(run_in_child({
    set.seed(1)
    source_script(paste0("part-", part))
    flush(stdout())
  }))
  message(sprintf("Part %s took %.0f s.", part, difftime(Sys.time(), started, units = "secs")))
  !inherits(result, "try-error")
}, logical(1))
quit(status = as.integer(!all(is_complete)))
