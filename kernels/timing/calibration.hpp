// Measures the GPU with assets/cards/microbenchmarks.cu, for the estimate.
#pragma once

#include "kernels/timing/estimate/card.hpp"

namespace warpwalk::timing {

// Takes a few seconds, and wants the card to itself. Throws InputError.
estimate::Card calibrate();

}  // namespace warpwalk::timing
