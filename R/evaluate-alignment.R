#' Give a fit the order and signs of another
#'
#' The order and signs of independent components are arbitrary, so they change between fits to
#' rolling windows, sessions or subjects. `align_components()` reorders the components of `fit` and
#' flips their signs to agree with `reference`. It compares weights, so the fits need the same
#' columns but not the same rows, and neither the units of the columns nor the variances of the
#' sources affect the result.
#'
#' Components are paired one to one so that their relative gains (Bristol, 1966) have the greatest
#' sum. The relative gain of two components is the weight of each in the other, multiplied together;
#' for uncorrelated components it is their squared correlation. Components that the data do not
#' resolve have no identity to keep: see [assess_stability()].
#'
#' @param fit,reference Fits of class [unmixing], by any method. Columns are matched by name where
#'   both have names, and otherwise by position.
#' @return `fit`, with every element that has a value for each component reordered. A component is
#'   numbered as its match in `reference` is, and any without a match come last.
#' @references Bristol, E. H. (1966). On a new measure of interaction for multivariable process
#'   control. *IEEE Transactions on Automatic Control*, 11(1), 133-134.
#' @seealso [match_sources()], which compares the components of the same rows.
#' @examples
#' returns <- diff(log(EuStockMarkets))
#' early <- unmix(returns[1:900, ])
#' late <- align_components(unmix(returns[901:1859, ]), early)
#' round(1000 * early$mixing, 1)
#' round(1000 * late$mixing, 1)
#' @export
align_components <- function(fit, reference) {
  fit <- check_fit(fit)
  reference <- check_fit(reference, "reference", needs_rows = FALSE)
  if (ncol(fit$mixing) != ncol(reference$mixing)) {
    signal_error("size_mismatch", "`fit` has %d input columns, but `reference` has %d.",
                 ncol(fit$mixing), ncol(reference$mixing),
                 fields = list(expected = ncol(fit$mixing), actual = ncol(reference$mixing)))
  }
  reference$mixing <- select_columns_by_name(reference$mixing, colnames(fit$mixing), "reference")
  reference$unmixing <- t(select_columns_by_name(t(reference$unmixing), colnames(fit$mixing),
                                                 "reference"))
  pairs <- solve_assignment(compute_relative_gains(reference, fit))
  unmatched <- setdiff(seq_len(nrow(fit$mixing)), pairs[, 2])
  signs <- c(1 - 2 * ((reference$mixing %*% fit$unmixing)[pairs] < 0), rep(1, length(unmatched)))
  reference_numbers <- as.integer(sub("^\\D+", "", rownames(reference$mixing)))
  numbers <- c(reference_numbers[pairs[, 1]], max(reference_numbers) + seq_along(unmatched))
  permute_components(fit, c(pairs[, 2], unmatched), signs,
                     paste0(get_method(fit$method)$label_prefix, numbers))
}

# Element (i, j) is the weight of component i of `first` in component j of `second`, times the
# weight of j in i. Scale factors cancel in the product.
compute_relative_gains <- function(first, second) {
  (first$mixing %*% second$unmixing) * t(second$mixing %*% first$unmixing)
}

# Component i of the result is `signs[i]` times component `permutation[i]`, named `labels[i]`.
permute_components <- function(fit, permutation, signs, labels) {
  old_labels <- rownames(fit$mixing)
  permute_columns <- function(values) {
    values <- values[, permutation, drop = FALSE] * rep(signs, each = nrow(values))
    `colnames<-`(values, labels)
  }
  # A method's own elements are unsigned. They are named by component, or are flags. The names in
  # these five may be those of input columns, which could look like labels.
  for (name in setdiff(names(fit), c("sources", "unmixing", "mixing", "center", "residual"))) {
    element <- fit[[name]]
    if (identical(names(element), old_labels)) {
      fit[[name]] <- stats::setNames(element[permutation], labels)
    } else if (is.logical(element) && length(element) == length(labels)) {
      fit[[name]] <- element[permutation]
    } else if (identical(dimnames(element), list(old_labels, old_labels))) {
      fit[[name]] <- `dimnames<-`(element[permutation, permutation, drop = FALSE],
                                  list(labels, labels))
    }
  }
  sources <- permute_columns(as_data_matrix(fit$sources, "fit$sources", allow_missing = TRUE))
  fit$sources <- copy_signal_attributes(sources, fit$sources)
  fit$unmixing <- permute_columns(fit$unmixing)
  fit$mixing <- t(permute_columns(t(fit$mixing)))
  fit
}
