#include "r_conversion.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <utility>

#include "runtime/errors.h"
#include "runtime/huge_pages.h"

namespace radical {
namespace {

// An ALTREP vector may allocate its values at the first access, and so signal an error.
const double* get_doubles(SEXP x) {
  if (TYPEOF(x) != REALSXP || Rf_xlength(x) == 0) {
    throw ShapeError("Expected at least one double-precision value.");
  }
  if (ALTREP(x) != 0) {
    call_with_unwind_protection([&] {
      REAL_RO(x);
      return R_NilValue;
    });
  }
  return REAL_RO(x);
}

// Its functions may long jump, so call them with unwind protection.
struct SexpConverter {
  SEXP operator()(double value) const { return Rf_ScalarReal(value); }

  SEXP operator()(const Matrix& a) const {
    SEXP out = Rf_allocMatrix(REALSXP, static_cast<int>(a.rows()), static_cast<int>(a.cols()));
    std::copy_n(a.data(), a.size(), REAL(out));
    return out;
  }

  SEXP operator()(const RowIndices& indices) const {
    SEXP out = Rf_allocVector(INTSXP, static_cast<R_xlen_t>(indices.size()));
    std::transform(indices.begin(), indices.end(), INTEGER(out),
                   [](std::uint32_t index) { return static_cast<int>(index + 1); });
    return out;
  }

  template <typename Values>
  SEXP operator()(const Values& values) const {
    SEXP out = Rf_allocVector(REALSXP, static_cast<R_xlen_t>(values.size()));
    std::copy_n(values.data(), values.size(), REAL(out));
    return out;
  }
};

SignalType convert_to_signal_type(SEXP type) {
  static constexpr std::array kNames = {"plain", "series", "sound", "image"};
  const bool is_string = TYPEOF(type) == STRSXP && Rf_xlength(type) == 1;
  for (size_t i = 0; is_string && i < kNames.size(); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(type, 0)), kNames[i]) == 0) return static_cast<SignalType>(i);
  }
  throw ShapeError("The signal type is unknown.");
}

RowLayout convert_to_row_layout(SEXP list, size_t row_count) {
  RowLayout layout;
  if (list == R_NilValue) return layout;
  layout.type = convert_to_signal_type(get_element(list, "type"));
  if (get_element(list, "rate") != R_NilValue) layout.sample_rate = get_double(list, "rate");
  if (SEXP starts = get_element(list, "segment_starts"); starts != R_NilValue) {
    for (const size_t start : convert_to_row_indices(starts, row_count)) {
      if (layout.segments.empty() ? start != 0 : start <= layout.segments.back().begin) {
        throw ShapeError("The first rows of the segments must increase from 1.");
      }
      if (!layout.segments.empty()) layout.segments.back().end = start;
      layout.segments.push_back({start, row_count});
    }
  }
  if (SEXP size = get_element(list, "image_size"); size != R_NilValue) {
    const RowIndices last = convert_to_row_indices(size, row_count);
    if (last.size() != 2 || row_count % ((size_t{last[0]} + 1) * (size_t{last[1]} + 1)) != 0) {
      throw ShapeError("The image size does not agree with the row count.");
    }
    layout.image_size = ImageSize{size_t{last[0]} + 1, size_t{last[1]} + 1};
  }
  return layout;
}

}  // namespace

SEXP get_element(SEXP list, const char* name) {
  if (TYPEOF(list) != VECSXP) throw ShapeError(std::string("Expected a list with `") + name + "`.");
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0, size = Rf_xlength(names); i < size; ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

double get_double(SEXP list, const char* name) {
  SEXP value = get_element(list, name);
  if (Rf_xlength(value) != 1 || Rf_isNumeric(value) == FALSE) {
    throw ShapeError(std::string("The element `") + name + "` must be one number.");
  }
  return Rf_asReal(value);
}

bool get_bool(SEXP list, const char* name) { return get_double(list, name) != 0; }

size_t get_size(SEXP list, const char* name) { return static_cast<size_t>(get_double(list, name)); }

DataView make_data_view(SEXP x, RowLayout layout) {
  const double* values = get_doubles(x);
  const auto row_count = static_cast<size_t>(Rf_nrows(x));
  return {values, row_count, static_cast<size_t>(Rf_xlength(x)) / row_count, std::move(layout)};
}

DataView make_data_view(SEXP x, SEXP rows, SEXP layout) {
  const size_t row_count = make_data_view(x).get_row_count();
  DataView view = make_data_view(x, convert_to_row_layout(layout, row_count));
  if (rows == R_NilValue) return view;
  if (Rf_xlength(rows) == 0) throw ShapeError("No row is selected.");
  return view.select_rows(convert_to_row_indices(rows, row_count));
}

Matrix convert_to_matrix(SEXP x) {
  const DataView view = make_data_view(x);
  Matrix a(static_cast<Index>(view.get_row_count()), static_cast<Index>(view.get_column_count()));
  std::copy_n(view.get_original_column(0), a.size(), a.data());
  return a;
}

Vector convert_to_vector(SEXP x) { return Vector::Map(get_doubles(x), Rf_xlength(x)); }

RowIndices convert_to_row_indices(SEXP indices, size_t row_count) {
  if (TYPEOF(indices) != INTSXP) throw ShapeError("Row indices must be integers.");
  RowIndices rows(static_cast<size_t>(Rf_xlength(indices)));
  INTEGER_GET_REGION(indices, 0, Rf_xlength(indices), reinterpret_cast<int*>(rows.data()));
  for (std::uint32_t& row : rows) {
    if (--row >= row_count) {
      throw ShapeError("A row index is outside 1 to " + std::to_string(row_count) + ".");
    }
  }
  return rows;
}

Rcpp::RObject allocate_matrix(size_t row_count, size_t column_count, SEXP dimnames) {
  return call_with_unwind_protection([&] {
    SEXP out = PROTECT(
        Rf_allocMatrix(REALSXP, static_cast<int>(row_count), static_cast<int>(column_count)));
    request_huge_pages(REAL(out), row_count * column_count * sizeof(double));
    if (dimnames != R_NilValue) Rf_setAttrib(out, R_DimNamesSymbol, dimnames);
    UNPROTECT(1);
    return out;
  });
}

Rcpp::RObject convert_to_sexp(const ResultValue& value) {
  return call_with_unwind_protection([&] { return std::visit(SexpConverter(), value); });
}

Rcpp::RObject ListBuilder::build() const {
  return call_with_unwind_protection([&] {
    const auto size = static_cast<R_xlen_t>(elements_.size());
    SEXP list = PROTECT(Rf_allocVector(VECSXP, size));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, size));
    for (R_xlen_t i = 0; i < size; ++i) {
      const auto& [name, value] = elements_[static_cast<size_t>(i)];
      SET_VECTOR_ELT(list, i, std::visit(SexpConverter(), value));
      SET_STRING_ELT(names, i, Rf_mkChar(name));
    }
    Rf_setAttrib(list, R_NamesSymbol, names);
    UNPROTECT(2);
    return list;
  });
}

}  // namespace radical
