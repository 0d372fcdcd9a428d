// Conversion of doubles to decimal text, several times faster than printf().
#pragma once

#include <cstddef>

namespace radical {

// 17 significant digits identify every double.
constexpr int kMaxDecimalDigitCount = 17;
// The length of "-1.2345678901234567e-308", plus a terminator.
constexpr std::size_t kMaxDecimalLength = 25;

// Writes a finite `value` in the style of "%.*g", and returns the end of the text. The error is at
// most 0.52 units in the last digit, so 17 digits still identify `value`.
char* format_decimal(double value, int digit_count, char* output);

}  // namespace radical
