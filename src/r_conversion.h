// Conversions between R objects and the types of the core. Those from R throw ShapeError for an
// object of the wrong type or size, so call them inside run_with_context().
#pragma once

#include <Rcpp/Lightest>

#include <utility>
#include <variant>
#include <vector>

#include "data/data_view.h"
#include "math/matrix.h"

namespace radical {

// R signals errors and interrupts by a long jump, which would skip destructors. This converts the
// jump to an exception, and Rcpp resumes it at the boundary.
template <typename Call>
SEXP call_with_unwind_protection(Call call) {
  return Rcpp::unwindProtect([](void* data) -> SEXP { return (*static_cast<Call*>(data))(); },
                             &call);
}

// The element of that name, or NULL.
SEXP get_element(SEXP list, const char* name);
// These throw ShapeError unless the element exists and is one value.
double get_double(SEXP list, const char* name);
bool get_bool(SEXP list, const char* name);
size_t get_size(SEXP list, const char* name);

// `x` must be a double matrix with at least one row and column.
DataView make_data_view(SEXP x, RowLayout layout = {});
// `rows` is NULL for all rows, and `layout` is NULL or from get_row_layout() in R.
DataView make_data_view(SEXP x, SEXP rows, SEXP layout);
Matrix convert_to_matrix(SEXP x);
Vector convert_to_vector(SEXP x);
// From integers in [1, row_count] to indices from 0.
RowIndices convert_to_row_indices(SEXP indices, size_t row_count);

// Uninitialised.
Rcpp::RObject allocate_matrix(size_t row_count, size_t column_count, SEXP dimnames = R_NilValue);

// Row indices become integers from 1.
using ResultValue = std::variant<double, std::vector<double>, Vector, Matrix, RowIndices>;
Rcpp::RObject convert_to_sexp(const ResultValue& value);

// Builds a named list under a single unwind protection, which costs more than a small allocation.
class ListBuilder {
 public:
  ListBuilder& add(const char* name, ResultValue value) {
    elements_.emplace_back(name, std::move(value));
    return *this;
  }
  Rcpp::RObject build() const;

 private:
  std::vector<std::pair<const char*, ResultValue>> elements_;
};

}  // namespace radical
