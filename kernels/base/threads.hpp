// How many threads the user wants heavy work to be shared among.
#pragma once

#include <cstdint>
#include <optional>

namespace warpwalk::inline base {

constexpr std::uint32_t most_threads_wanted = 1024;

// WARPWALK_THREADS, if it is set. Throws InputError if it is bad.
std::optional<std::uint32_t> threads_wanted();

}  // namespace warpwalk::inline base
