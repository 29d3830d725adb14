// Which card an estimate is for.
#pragma once

#include <string>

#include "kernels/launch/runner.hpp"

namespace warpwalk::launch {

// As the driver names it. Empty if the request would run on the CPU device.
std::string gpu_in_use(const spec::Request& request, Runner& runner);

// For estimate::load_card(): the card that the request names, or else that of the GPU in use, or else the
// default. The user's own cards come before the shipped ones. Throws InputError.
std::string choose_card(const spec::Request& request, Runner& runner, Remarks& remarks);

}  // namespace warpwalk::launch
