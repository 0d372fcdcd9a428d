# Compares the fast angle search with an exhaustive one, on each instruction set with 1 and 2
# threads. The default of 10,000 varied pairs and 100 heavy-tailed ones takes about five minutes.
#   Rscript tests/extended/search.R [pair count]
library(radical)
for (helper in c("data", "pairs")) source(sprintf("tests/testthat/helper-%s.R", helper))
pair_count <- as.integer(c(commandArgs(trailingOnly = TRUE), 10000)[1])

count_errors <- function(count, generate) {
  errors <- vapply(seq_len(count), function(seed) detect_search_errors(generate(seed)),
                   logical(length(list_runtime_options())))
  if (any(errors)) cat("Failed seeds:", which(colSums(errors) > 0), "\n")
  rowSums(errors)
}

error_counts <- rbind(
  varied = count_errors(pair_count, generate_pair),
  heavy_tailed = count_errors(ceiling(pair_count / 100), function(seed) {
    generate_heavy_tailed_pair(seed, 1000 * 2^(seed %% 5))
  })
)
print(error_counts)
quit(status = as.integer(any(error_counts > 0)))
