// Conversion of samples between matrices and the layouts of sound, image and EDF files.
#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

#include "data/edf_samples.h"
#include "data/interleaved_samples.h"
#include "r_context.h"
#include "runtime/errors.h"

using namespace radical;  // NOLINT(google-build-using-namespace)

namespace {

class BinaryFile {
 public:
  BinaryFile(SEXP path, const char* mode)
      : file_(std::fopen(CHAR(STRING_ELT(path, 0)), mode)),
        cause_(mode[0] == 'r' ? "file_read" : "file_write") {
    check_success(file_ != nullptr);
  }
  void read_bytes(void* bytes, size_t count) {
    check_success(std::fread(bytes, 1, count, file_.get()) == count);
  }
  void write_bytes(const void* bytes, size_t count) {
    check_success(std::fwrite(bytes, 1, count, file_.get()) == count);
  }
  // Reports the failure of a buffered write, which the destructor would ignore.
  void close_file() { check_success(std::fclose(file_.release()) == 0); }

 private:
  struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void check_success(bool has_succeeded) const {
    if (has_succeeded) return;
    const bool is_at_end = file_ != nullptr && std::feof(file_.get()) != 0;
    throw Error(cause_, is_at_end ? "unexpected end of file." : std::strerror(errno));
  }

  std::unique_ptr<std::FILE, FileCloser> file_;
  const char* cause_;
};

// `calibrations` is a matrix with a row for each channel, and the columns gain and offset.
Calibration get_calibration(const Matrix& calibrations, size_t channel) {
  const auto row = static_cast<Eigen::Index>(channel);
  return {calibrations(row, 0), calibrations(row, 1)};
}

}  // namespace

// Reorders the single-precision values of a channel x frame matrix to those of its transpose, and
// leaves its dimensions to the caller. It overwrites `frames`, which nothing else may reference.
// [[Rcpp::export(rng = false)]]
SEXP cpp_deinterleave_frames(SEXP frames, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const DataView view = make_data_view(frames);
    deinterleave_in_place(call.get_context().thread_pool, REAL(frames), view.get_column_count(),
                          view.get_row_count());
    return Rcpp::RObject();
  });
}

// One column with values from 0 to 1, from row-major 16-bit pixels in native byte order.
// [[Rcpp::export(rng = false)]]
SEXP cpp_decode_pixels(SEXP bytes, size_t height, size_t width, size_t plane_count, SEXP settings) {
  return run_with_context(settings, [&](CallContext& /*call*/) {
    const size_t count = height * width * plane_count;
    if (static_cast<size_t>(Rf_xlength(bytes)) != count * sizeof(std::uint16_t)) {
      throw ShapeError("the pixel count does not match the image size.");
    }
    Rcpp::RObject values = allocate_matrix(count, 1);
    deinterleave_samples<std::uint16_t>(RAW(bytes), 0, height, {height, width, plane_count},
                                        UINT16_MAX, REAL(values));
    return values;
  });
}

// A frame x channel matrix from a file of interleaved floats in native byte order.
// [[Rcpp::export(rng = false)]]
SEXP cpp_read_float_frames(SEXP path, size_t frame_count, size_t channel_count, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    // Large enough to amortise a system call, and small enough to stay in the cache.
    constexpr size_t kBufferFrameCount = 8192;
    BinaryFile file(path, "rb");
    Rcpp::RObject values = allocate_matrix(frame_count, channel_count);
    std::vector<float> buffer(kBufferFrameCount * channel_count);
    for (size_t first = 0; first < frame_count; first += kBufferFrameCount) {
      const size_t count = std::min(kBufferFrameCount, frame_count - first);
      file.read_bytes(buffer.data(), count * channel_count * sizeof(float));
      deinterleave_samples<float>(buffer.data(), first, count, {frame_count, channel_count}, 1,
                                  REAL(values));
      call.poll_interrupt();
    }
    return values;
  });
}

// Returns the physical `values` of the channels that start at the 1-based `channel_starts` of each
// record, and the bytes at `annotation_indices` of each record. See describe_edf_records() in R.
// [[Rcpp::export(rng = false)]]
SEXP cpp_read_edf_records(SEXP path, SEXP layout, SEXP channel_starts, SEXP calibrations,
                          SEXP annotation_indices, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const size_t record_count = get_size(layout, "record_count");
    const size_t record_length = get_size(layout, "record_length");
    const size_t sample_bytes = get_size(layout, "sample_bytes");
    const size_t row_count = record_count * record_length;
    std::vector<char> record(get_size(layout, "record_bytes"));
    const RowIndices starts =
        convert_to_row_indices(channel_starts, record.size() - record_length * sample_bytes + 1);
    const RowIndices indices = convert_to_row_indices(annotation_indices, record.size());
    const Matrix calibration_table = convert_to_matrix(calibrations);

    BinaryFile file(path, "rb");
    std::vector<char> header(get_size(layout, "header_bytes"));
    file.read_bytes(header.data(), header.size());
    const Rcpp::RObject values = allocate_matrix(row_count, starts.size());
    const Rcpp::RObject annotation_bytes = call_with_unwind_protection([&] {
      return Rf_allocMatrix(RAWSXP, static_cast<int>(indices.size()),
                            static_cast<int>(record_count));
    });
    Rbyte* annotation_byte = RAW(annotation_bytes);
    for (size_t first = 0; first < row_count; first += record_length) {
      file.read_bytes(record.data(), record.size());
      for (size_t channel = 0; channel < starts.size(); ++channel) {
        decode_edf_samples(&record[starts[channel]], record_length, sample_bytes,
                           get_calibration(calibration_table, channel),
                           REAL(values) + channel * row_count + first);
      }
      for (const auto index : indices) *annotation_byte++ = static_cast<Rbyte>(record[index]);
      call.poll_interrupt();
    }
    return Rcpp::RObject(Rcpp::List::create(Rcpp::Named("values") = values,
                                            Rcpp::Named("annotation_bytes") = annotation_bytes));
  });
}

// Appends the records to the header at `path`. `rows` is an integer matrix with the rows of `x` in
// each record, and `annotation_bytes` a raw matrix. Both have a column for each record.
// [[Rcpp::export(rng = false)]]
SEXP cpp_append_edf_records(SEXP path, SEXP x, SEXP rows, SEXP calibrations, size_t sample_bytes,
                            SEXP annotation_bytes, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const DataView view = make_data_view(x);
    const Matrix calibration_table = convert_to_matrix(calibrations);
    const auto record_length = static_cast<size_t>(Rf_nrows(rows));
    const auto annotation_size = static_cast<size_t>(Rf_nrows(annotation_bytes));
    std::vector<char> record(view.get_column_count() * record_length * sample_bytes);
    BinaryFile file(path, "ab");
    for (size_t index = 0; index < static_cast<size_t>(Rf_ncols(rows)); ++index) {
      for (size_t channel = 0; channel < view.get_column_count(); ++channel) {
        encode_edf_samples(view.get_original_column(channel),
                           INTEGER_RO(rows) + index * record_length, record_length, sample_bytes,
                           get_calibration(calibration_table, channel),
                           &record[channel * record_length * sample_bytes]);
      }
      file.write_bytes(record.data(), record.size());
      file.write_bytes(RAW(annotation_bytes) + index * annotation_size, annotation_size);
      call.poll_interrupt();
    }
    file.close_file();
    return Rcpp::RObject();
  });
}

// The range of each column, and whether its values are integers or on the grid of its calibration.
// [[Rcpp::export(rng = false)]]
SEXP cpp_summarize_channels(SEXP x, SEXP calibrations, SEXP settings) {
  return run_with_context(settings, [&](CallContext& call) {
    const DataView view = make_data_view(x);
    const Matrix calibration_table = convert_to_matrix(calibrations);
    const size_t count = view.get_row_count();
    // Above the rounding error of a calibration, and far below the step of 24 bits.
    constexpr double kRelativeTolerance = 1e-11;
    std::vector<double> minima(view.get_column_count());
    std::vector<double> maxima(minima.size());
    std::vector<double> is_on_grid(minima.size());
    std::vector<double> is_integer(minima.size());
    call.get_context().thread_pool.run(minima.size(), [&](size_t channel, size_t /*thread_index*/) {
      const double* values = view.get_original_column(channel);
      const Range range = call.get_context().kernels.summarize(values, count, 0).range;
      minima[channel] = range.minimum;
      maxima[channel] = range.maximum;
      const Calibration calibration = get_calibration(calibration_table, channel);
      const double tolerance = kRelativeTolerance * std::max(-range.minimum, range.maximum);
      is_on_grid[channel] = is_on_calibration_grid(values, count, calibration, tolerance) ? 1 : 0;
      is_integer[channel] = is_on_calibration_grid(values, count, {1, 0}, 0) ? 1 : 0;
    });
    return ListBuilder()
        .add("minimum", minima)
        .add("maximum", maxima)
        .add("is_on_grid", is_on_grid)
        .add("is_integer", is_integer)
        .build();
  });
}
