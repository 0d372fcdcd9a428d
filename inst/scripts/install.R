# Installs the package in the working directory and its dependencies, and separates a demo mixture.

if (file.access(.libPaths()[1], 2) != 0) {
  user_library <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1]
  dir.create(user_library, recursive = TRUE, showWarnings = FALSE)
  .libPaths(user_library)
}
if ("@CRAN@" %in% getOption("repos")) chooseCRANmirror(ind = 1, local.only = TRUE)
if (Sys.getenv("MAKEFLAGS") == "") Sys.setenv(MAKEFLAGS = "-j2")

install_missing_packages <- function(packages) {
  is_installed <- vapply(packages, requireNamespace, logical(1), quietly = TRUE)
  if (!all(is_installed)) install.packages(packages[!is_installed])
}

install_missing_packages(c("Rcpp", "RcppEigen"))
# The readers of WAV, EDF and tables. av and magick are left out, since they need system libraries.
install_missing_packages(c("wav", "edfReader", "data.table"))
# install.packages() reports a failure by a warning alone.
tryCatch(install.packages(".", repos = NULL, type = "source", INSTALL_opts = "--clean"),
         warning = function(condition) stop(conditionMessage(condition), call. = FALSE))
example("unmix", "radical")
