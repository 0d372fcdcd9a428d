#include "math/decimal_format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <vector>

namespace radical {
namespace {

// Scales the smallest subnormal number, 5e-324, to an integer of 17 digits.
constexpr int kMaxDecimalExponent = 341;
// "%g" switches to scientific notation below this exponent.
constexpr int kMinFixedExponent = -4;
constexpr double kLog10Of2 = 0.30102999566398120;

long double get_power_of_ten(int exponent) {
  static const std::vector<long double> powers = [] {
    std::vector<long double> values;
    for (int i = -kMaxDecimalExponent; i <= kMaxDecimalExponent; ++i) {
      values.push_back(std::pow(10.0L, static_cast<long double>(i)));
    }
    return values;
  }();
  return *(powers.begin() + (exponent + kMaxDecimalExponent));
}

// magnitude * 10^exponent, rounded to an integer.
std::int64_t scale_to_integer(double magnitude, int exponent) {
  return std::llrint(static_cast<long double>(magnitude) * get_power_of_ten(exponent));
}

}  // namespace

char* format_decimal(double value, int digit_count, char* output) {
  if (value == 0) return std::fill_n(output, 1, '0');
  // The scaling needs more precision than a double has.
  if constexpr (std::numeric_limits<long double>::digits < 64) {
    return output + std::snprintf(output, kMaxDecimalLength, "%.*g", digit_count, value);
  }
  if (value < 0) *output++ = '-';
  const double magnitude = std::abs(value);
  int exponent = static_cast<int>(std::floor(std::ilogb(magnitude) * kLog10Of2));
  if (static_cast<long double>(magnitude) >= get_power_of_ten(exponent + 1)) ++exponent;

  std::array<char, kMaxDecimalLength> buffer{};
  char* digits = buffer.data();
  const std::int64_t significand = scale_to_integer(magnitude, digit_count - 1 - exponent);
  char* end = std::to_chars(digits, digits + buffer.size(), significand).ptr;
  // Rounding up to a power of ten adds a digit.
  exponent += static_cast<int>(end - digits) - digit_count;

  const bool is_scientific = exponent < kMinFixedExponent || exponent >= digit_count;
  char* fraction = digits + (is_scientific ? 1 : std::max(exponent + 1, 0));
  while (end > fraction && end[-1] == '0') --end;
  output = std::copy(digits, fraction, output);
  if (fraction == digits) *output++ = '0';
  if (end > fraction) *output++ = '.';
  if (fraction == digits) output = std::fill_n(output, -exponent - 1, '0');
  output = std::copy(fraction, end, output);
  if (!is_scientific) return output;
  *output++ = 'e';
  *output++ = exponent < 0 ? '-' : '+';
  if (std::abs(exponent) < 10) *output++ = '0';
  return std::to_chars(output, output + 3, std::abs(exponent)).ptr;
}

}  // namespace radical
