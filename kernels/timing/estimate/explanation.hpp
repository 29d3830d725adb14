// Says what limits a launch, in one sentence.
#pragma once

#include "kernels/timing/estimate/card.hpp"

namespace warpwalk::estimate {

// Sets `limit` and `why`, from the rest.
void explain(results::LaunchEstimate& launch, const Card& card);

}  // namespace warpwalk::estimate
