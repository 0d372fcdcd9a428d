// The numbers of text tables. data.table::fwrite() stops at 15 digits and misprints subnormals.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <fstream>
#include <string>
#include <vector>

#include "math/decimal_format.h"
#include "r_context.h"
#include "runtime/errors.h"

using namespace radical;  // NOLINT(google-build-using-namespace)

namespace {

// The text of one task fits in the L2 cache.
constexpr size_t kCellsPerTask = 16384;

struct TableFormat {
  std::vector<const double*> columns;
  char separator;
  int digit_count;
};

// Appends the cells of one row and a line feed.
void append_row(const TableFormat& format, size_t row, std::string& text) {
  const size_t offset = text.size();
  text.resize(offset + format.columns.size() * kMaxDecimalLength);
  char* output = &text[offset];
  for (const double* column : format.columns) {
    output = std::isfinite(column[row]) ? format_decimal(column[row], format.digit_count, output)
                                        : std::copy_n("NA", 2, output);
    *output++ = format.separator;
  }
  output[-1] = '\n';
  text.resize(static_cast<size_t>(output - text.data()));
}

// Rows are formatted in parallel, in batches of one task per thread, and written in order.
void write_rows(ThreadPool& thread_pool, const TableFormat& format, size_t row_count,
                std::istream* prefix_file, std::ostream& file) {
  const size_t task_size = divide_rounding_up(kCellsPerTask, format.columns.size());
  std::vector<std::string> texts(thread_pool.get_thread_count());
  std::vector<std::string> prefixes(texts.size() * task_size);
  for (size_t start = 0; start < row_count && file; start += prefixes.size()) {
    const size_t batch_row_count = std::min(row_count - start, prefixes.size());
    for (size_t i = 0; prefix_file != nullptr && i < batch_row_count; ++i) {
      if (!std::getline(*prefix_file, prefixes[i])) file.setstate(std::ios::failbit);
      prefixes[i].push_back(format.separator);
    }
    const size_t task_count = divide_rounding_up(batch_row_count, task_size);
    thread_pool.run(task_count, [&](size_t task, size_t) {
      // A local string keeps the threads from writing to one cache line.
      std::string text = std::move(texts[task]);
      text.clear();
      for (size_t i = task * task_size; i < std::min(batch_row_count, (task + 1) * task_size);
           ++i) {
        append_row(format, start + i, text.append(prefixes[i]));
      }
      texts[task] = std::move(text);
    });
    for (size_t task = 0; task < task_count; ++task) file << texts[task];
  }
}

const double* get_column_values(SEXP column, size_t row_count) {
  if (TYPEOF(column) != REALSXP || static_cast<size_t>(Rf_xlength(column)) != row_count) {
    throw ShapeError("The columns of a table must be double vectors of equal length.");
  }
  return REAL_RO(column);
}

}  // namespace

// Like cbind() for double and integer columns, but into huge pages, which avoids most page faults.
// [[Rcpp::export(rng = false)]]
SEXP cpp_bind_columns(SEXP columns, SEXP dimnames, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const auto row_count = static_cast<size_t>(Rf_xlength(VECTOR_ELT(columns, 0)));
    std::vector<const double*> doubles(static_cast<size_t>(Rf_xlength(columns)));
    std::vector<const int*> integers(doubles.size());
    for (size_t j = 0; j < doubles.size(); ++j) {
      SEXP column = VECTOR_ELT(columns, static_cast<R_xlen_t>(j));
      if (TYPEOF(column) == INTSXP && static_cast<size_t>(Rf_xlength(column)) == row_count) {
        integers[j] = INTEGER_RO(column);
      } else {
        doubles[j] = get_column_values(column, row_count);
      }
    }
    Rcpp::RObject out = allocate_matrix(row_count, doubles.size(), dimnames);
    double* output = REAL(out);
    const auto convert_integer = [](int value) { return value == NA_INTEGER ? NA_REAL : value; };
    call.get_context().thread_pool.run(doubles.size(), [&](size_t j, size_t) {
      double* target = output + j * row_count;
      if (doubles[j] != nullptr) {
        std::copy_n(doubles[j], row_count, target);
      } else {
        std::transform(integers[j], integers[j] + row_count, target, convert_integer);
      }
    });
    return out;
  });
}

// Writes `header`, then for each row: a line of the file `prefix_path` unless that is "", `time`
// unless it is NULL, and the values of `x`.
// [[Rcpp::export(rng = false)]]
void cpp_write_table(const std::string& path, const std::string& header,
                     const std::string& prefix_path, SEXP time, SEXP x,
                     const std::string& separator, bool exact, SEXP settings) {
  run_with_context(settings, [&](CallContext& call) {
    const DataView view = make_data_view(x);
    TableFormat format = {{}, separator.at(0), exact ? kMaxDecimalDigitCount : DBL_DIG};
    if (time != R_NilValue) format.columns.push_back(get_column_values(time, view.get_row_count()));
    for (size_t j = 0; j < view.get_column_count(); ++j) {
      format.columns.push_back(view.get_original_column(j));
    }
    std::ifstream prefix_file(prefix_path, std::ios::binary);
    std::ofstream file(path, std::ios::binary);
    file << header << '\n';
    write_rows(call.get_context().thread_pool, format, view.get_row_count(),
               prefix_path.empty() ? nullptr : &prefix_file, file);
    file.close();
    if (!file) throw Error("file_write", "the output failed. Check permissions and disk space.");
    return Rcpp::RObject();
  });
}
