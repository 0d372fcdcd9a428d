#pragma once

#include "data/whitening.h"
#include "r_conversion.h"

namespace radical {

// `list` is the result of cpp_whiten().
Whitening convert_to_whitening(SEXP list);

}  // namespace radical
