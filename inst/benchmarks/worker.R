# Runs calls for run_in_new_process(), with another version of the package or another BLAS.
library(radical)

arguments <- commandArgs(trailingOnly = TRUE)
job <- readRDS(arguments[2])
settings <- job$settings
source(file.path(arguments[1], "measure.R"))
results <- if (job$output == "time") {
  mapply(measure_quoted_call, job$calls, job$inputs)
} else {
  Map(function(call, x) eval(call), job$calls, job$inputs)
}
saveRDS(unname(results), arguments[2])
