# Fits to sparse matrices that are too large to convert to dense ones. A truncated decomposition
# gives the leading principal components, which the method then unmixes as ordinary data.

# A dense copy of up to this many values takes 128 MB, and is fitted like any other matrix.
max_densified_value_count <- 2^24

is_large_sparse <- function(x) {
  isS4(x) && inherits(x, "sparseMatrix") && prod(dim(x)) > max_densified_value_count
}

# The result of fit_unmixing(), or NULL if `n_components` leaves too many components to truncate.
fit_sparse_data <- function(method, x, n_components, options) {
  count <- check_shape(x, n_components, "x", "n_components", allow_wide = TRUE)
  x <- as_compressed_columns(x, "x")
  rows <- if (is.null(options$subset)) seq_len(nrow(x)) else
    convert_subset_to_indices(options$subset, nrow(x))
  rows <- setdiff(rows, find_sparse_missing_rows(x))
  check_fitted_row_count(list(rows = rows), count)
  fitted_rows <- if (length(rows) < nrow(x)) x[rows, , drop = FALSE] else x
  scale <- if (method$is_principal) isTRUE(options$scale) else options$scale
  whitening <- cpp_whiten_sparse(fitted_rows, Matrix::t(fitted_rows),
                                 make_whitening_options(count, TRUE, scale), get_runtime_settings())
  if (is.null(whitening)) return(NULL)
  check_rank(x, whitening, n_components, "x", "n_components")
  # Distinct variances keep the principal components apart in a second whitening.
  sd <- sqrt(rowSums(whitening$loadings^2))
  weights <- whitening$weights * rep(sd, each = ncol(x))
  reduced_options <- replace(options, "scale", list(FALSE))
  if (!is.null(options$start)) {
    reduced_options$start <- whitening$loadings %*% as_start(options$start, x, whitening) / sd
  }
  scores <- project_sparse_rows(x, weights, whitening$center)
  fit <- fit_unmixing(method$name, scores, ncol(scores), reduced_options)
  fit$settings["scale"] <- list(options$scale)
  fit$unmixing <- `rownames<-`(weights %*% fit$unmixing, colnames(x))
  restore_sparse_columns(fit, x)
}

# Sets `center`, `mixing` and `residual` by regressing the included rows of `x` on the sources.
restore_sparse_columns <- function(fit, x) {
  rows <- get_included_rows(fit)
  included <- if (length(rows) < nrow(x)) x[rows, , drop = FALSE] else x
  sources <- fit$sources[rows, , drop = FALSE]
  fit$center <- Matrix::colMeans(included)
  covariance <- as.matrix(Matrix::crossprod(sources, included)) / length(rows) -
    outer(colMeans(sources), fit$center)
  fit$mixing <- solve(crossprod(sources) / length(rows), covariance)
  dimnames(fit$mixing) <- rev(dimnames(fit$unmixing))
  variances <- Matrix::colMeans(included^2) - fit$center^2 - colSums(fit$mixing * covariance)
  fit$residual <- structure(list(x = x, sources = fit$sources, mixing = fit$mixing,
                                 center = fit$center, variances = pmax(variances, 0)),
                            class = "sparse_residual")
  permutation <- order(-rowSums(fit$mixing^2))
  signs <- apply(fit$mixing, 1, function(weights) sign(weights[which.max(abs(weights))]))
  permute_components(fit, permutation, unname(signs[permutation]), rownames(fit$mixing))
}

as_compressed_columns <- function(x, arg) {
  x <- methods::as(methods::as(methods::as(x, "dMatrix"), "generalMatrix"), "CsparseMatrix")
  methods::validObject(x)
  index <- which(is.infinite(x@x))[1]
  if (is.na(index)) return(x)
  fields <- list(row = x@i[index] + 1L, column = findInterval(index - 1, x@p))
  signal_error("non_finite", "`%s` has %s in row %d of %s. Drop or replace those values.", arg,
               x@x[index], fields$row, describe_column(x, fields$column), fields = fields)
}

find_sparse_missing_rows <- function(x) unique(x@i[is.na(x@x)] + 1L)

project_sparse_rows <- function(x, weights, center) {
  scores <- as.matrix(x %*% weights) - rep(colSums(center * weights), each = nrow(x))
  scores[find_sparse_missing_rows(x), ] <- NA
  `dimnames<-`(scores, make_dimnames(rownames(x), colnames(weights)))
}

project_sparse_newdata <- function(newdata, fit) {
  newdata <- as_compressed_columns(newdata, "newdata")
  project_sparse_rows(newdata[, match_fitted_columns(newdata, fit), drop = FALSE], fit$unmixing,
                      fit$center)
}

# The mean square of each column of the residual, over the included rows.
compute_residual_variances <- function(fit) {
  if (is.null(fit$residual)) return(numeric(length(fit$center)))
  if (inherits(fit$residual, "sparse_residual")) return(fit$residual$variances)
  if (length(fit$excluded_rows) == 0) return(colMeans(fit$residual^2))
  colMeans(fit$residual[-fit$excluded_rows, , drop = FALSE]^2)
}

#' @export
dim.sparse_residual <- function(x) dim(x$x)

#' @export
`[.sparse_residual` <- function(x, i, j, ..., drop = TRUE) {
  check_package_installed("Matrix", "The residual of a sparse matrix")
  if (missing(i)) i <- TRUE
  if (missing(j)) j <- TRUE
  sources <- x$sources[i, , drop = FALSE]
  values <- as.matrix(x$x[i, j, drop = FALSE])
  values <- apply_affine_transform(sources, -x$mixing[, j, drop = FALSE], offset = -x$center[j],
                                   base = values, missing_rows = find_missing_rows(sources),
                                   dimnames = make_dimnames(rownames(values), colnames(values)))
  if (drop) drop(values) else values
}

#' @export
as.matrix.sparse_residual <- function(x, ...) x[, , drop = FALSE]

#' @export
print.sparse_residual <- function(x, ...) {
  cat(sprintf("The %d x %d residual of a sparse matrix. as.matrix() and `[` compute its values.\n",
              nrow(x), ncol(x)))
  invisible(x)
}
