// The samples of EDF and BDF files: little-endian two's complement integers of 2 or 3 bytes.
#pragma once

#include <cstddef>

namespace radical {

// physical = gain * digital + offset.
struct Calibration {
  double gain;
  double offset;
};

void decode_edf_samples(const char* bytes, size_t sample_count, size_t sample_bytes,
                        Calibration calibration, double* values);

// Encodes values[rows[i] - 1] for each i below `sample_count`, rounded to the nearest integer.
void encode_edf_samples(const double* values, const int* rows, size_t sample_count,
                        size_t sample_bytes, Calibration calibration, char* bytes);

// Whether every value is within `tolerance` of the physical value of an integer.
bool is_on_calibration_grid(const double* values, size_t count, Calibration calibration,
                            double tolerance);

}  // namespace radical
