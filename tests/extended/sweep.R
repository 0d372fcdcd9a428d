# Compares unmix() with FastICA and JADE on seeded cases that cross families of sources with
# distortions, and runs the named cases of the tests on ten seeds.
# Usage, from the package's root: Rscript tests/extended/sweep.R [case count] [first seed]
library(radical)
source("tests/testthat/helper-sweep.R")
source("tests/testthat/helper-fit-cases.R")
options(radical.threads = 1, mc.cores = if (.Platform$OS.type == "unix") 2 else 1, width = 120)

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
seeds <- seq(c(arguments[-1], 1)[1], length.out = c(arguments, 9000)[1])

margins <- outer(1:10, names(fit_case_generators), Vectorize(function(seed, name) {
  compute_fit_case_margin(name, seed)
}))
print(data.frame(case = names(fit_case_generators), failed_seeds = colSums(margins < 0),
                 worst_margin = apply(margins, 2, min)), digits = 2)

# unmix_jade() gives the result of the JADE package, which would take hours here.
peers <- list(
  function(x) coef(unmix_fastica(x, contrast = "logcosh", max_iterations = 200)),
  function(x) coef(unmix_jade(x))
)
results <- do.call(rbind, parallel::mclapply(seeds, function(seed) {
  run_sweep_case(generate_sweep_case(seed), peers)
}))
failures <- results[results$has_failed, ]
print(failures[order(failures$distortion, failures$family), ], digits = 3, row.names = FALSE)
cat(sprintf("Of %d cases, a peer exceeds 0.95 in %d.\n", length(seeds), nrow(results)))
cat(sprintf("unmix() is over 0.03 behind in %d (%.2f%%), and reports under 0.05 in %d of those.\n",
            nrow(failures), 100 * mean(results$has_failed), sum(failures$crosstalk < 0.05)))
quit(status = as.integer(mean(results$has_failed) > 0.002 || any(failures$crosstalk < 0.05)))
