#include "data/edf_samples.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace radical {
namespace {

template <size_t kBytes>
constexpr std::int32_t kEdfSignBit = std::int32_t{1} << (8 * kBytes - 1);

template <size_t kBytes>
void decode_fixed_width(const char* bytes, size_t count, Calibration calibration, double* values) {
  for (size_t i = 0; i < count; ++i) {
    std::int32_t bits = 0;
    for (size_t byte = 0; byte < kBytes; ++byte) {
      bits |= static_cast<unsigned char>(bytes[i * kBytes + byte]) << (8 * byte);
    }
    const std::int32_t digital = (bits ^ kEdfSignBit<kBytes>)-kEdfSignBit<kBytes>;
    values[i] = calibration.gain * digital + calibration.offset;
  }
}

template <size_t kBytes>
void encode_fixed_width(const double* values, const int* rows, size_t count,
                        Calibration calibration, char* bytes) {
  // Biasing by the sign bit makes the value positive, so that truncation rounds it.
  constexpr double kBias = kEdfSignBit<kBytes> + 0.5;
  const double inverse_gain = 1 / calibration.gain;
  for (size_t i = 0; i < count; ++i) {
    const double biased = (values[rows[i] - 1] - calibration.offset) * inverse_gain + kBias;
    const double limited = std::min(std::max(0.0, biased), 2.0 * kEdfSignBit<kBytes> - 1);
    const std::int32_t bits = static_cast<std::int32_t>(limited) ^ kEdfSignBit<kBytes>;
    for (size_t byte = 0; byte < kBytes; ++byte) {
      bytes[i * kBytes + byte] = static_cast<char>(bits >> (8 * byte));
    }
  }
}

}  // namespace

void decode_edf_samples(const char* bytes, size_t sample_count, size_t sample_bytes,
                        Calibration calibration, double* values) {
  const auto decode = sample_bytes == 2 ? decode_fixed_width<2> : decode_fixed_width<3>;
  decode(bytes, sample_count, calibration, values);
}

void encode_edf_samples(const double* values, const int* rows, size_t sample_count,
                        size_t sample_bytes, Calibration calibration, char* bytes) {
  const auto encode = sample_bytes == 2 ? encode_fixed_width<2> : encode_fixed_width<3>;
  encode(values, rows, sample_count, calibration, bytes);
}

bool is_on_calibration_grid(const double* values, size_t count, Calibration calibration,
                            double tolerance) {
  const double inverse_gain = 1 / calibration.gain;
  return std::all_of(values, values + count, [&](double value) {
    const double digital = std::rint((value - calibration.offset) * inverse_gain);
    return std::abs(calibration.gain * digital + calibration.offset - value) <= tolerance;
  });
}

}  // namespace radical
