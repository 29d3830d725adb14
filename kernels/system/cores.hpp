// How many threads heavy work is shared among.
#pragma once

#include <cstdint>

namespace warpwalk::system {

// WARPWALK_THREADS, or else the cores that this process may use. Throws InputError if the variable is bad.
std::uint32_t thread_count();

}  // namespace warpwalk::system
