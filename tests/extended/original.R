# Compares radical() with the published function on seeded cases, of which every third has a
# generator other than the default. The default of 240 cases takes about five minutes.
#   Rscript tests/extended/original.R <published script> [case count | record]
# With `record`, it rewrites the fixture of the published function's results instead.
library(radical)
for (helper in c("data", "original")) source(sprintf("tests/testthat/helper-%s.R", helper))
arguments <- c(commandArgs(trailingOnly = TRUE), 240)
published <- new.env()
source(arguments[1], local = published)

generators <- expand.grid(
  uniform = c("Mersenne-Twister", "Wichmann-Hill", "Marsaglia-Multicarry", "Super-Duper",
              "Knuth-TAOCP", "Knuth-TAOCP-2002", "L'Ecuyer-CMRG"),
  normal = c("Inversion", "Kinderman-Ramage", "Buggy Kinderman-Ramage", "Ahrens-Dieter",
             "Box-Muller"),
  stringsAsFactors = FALSE
)

# NULL if the original rotated by +45 degrees, where radical() takes -45.
run_published <- function(case, seed) {
  lines <- utils::capture.output(result <- run_case(published$radical, case, seed))
  if (!any(grepl("rotated 45.00", lines, fixed = TRUE))) c(result, list(lines = lines))
}

record_case <- function(seed) {
  result <- run_published(generate_original_case(seed), seed)
  if (is.null(result)) return(NULL)
  list(seed = seed, unmixing = result$fit$Wopt, next_draw = result$next_draw,
       lines = if (length(result$lines) < 12) result$lines)
}

compare_case <- function(seed) {
  case <- generate_original_case(seed, 3e7)
  # 8 is coprime to the generator count, so consecutive cases differ in both kinds.
  generator <- generators[if (seed %% 3 == 0) (8 * seed / 3) %% nrow(generators) + 1 else 1, ]
  RNGkind(generator$uniform, generator$normal)
  on.exit(RNGkind("default", "default"))
  expected <- run_published(case, seed)
  if (is.null(expected)) return(NULL)
  actual <- run_case(radical, case, seed)
  compute_error <- function(name) max(abs(actual$fit[[name]] - expected$fit[[name]]))
  data.frame(seed, rows = nrow(case$X), components = ncol(actual$fit$Wopt),
             error = max(compute_error("Wopt"), compute_error("Yopt")),
             same_state = actual$next_draw == expected$next_draw)
}

if (arguments[2] == "record") {
  saveRDS(Filter(length, lapply(1:40, record_case)), "tests/testthat/fixtures/original.rds",
          version = 2)
} else {
  # R warns whenever one of its flawed generators is selected.
  seeds <- 1000 + seq_len(as.integer(arguments[2]))
  results <- do.call(rbind, suppressWarnings(lapply(seeds, compare_case)))
  print(summary(results[-1]))
  failures <- results[!(results$error < 1e-8 & results$same_state), ]
  cat(nrow(results), "cases compared,", nrow(failures), "differ\n")
  if (nrow(failures) > 0) print(failures)
  quit(status = as.integer(nrow(failures) > 0))
}
