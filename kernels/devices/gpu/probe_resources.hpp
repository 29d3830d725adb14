// What a probed kernel takes of an SM.
#pragma once

#include <cstdint>

#include "kernels/base/round_up.hpp"
#include "kernels/devices/gpu/probe_layout.hpp"

namespace warpwalk::gpu {

// With so few registers a thread, a block of 1024 launches on every card.
constexpr std::uint32_t registers_for_any_block = 64;
// With so few, registers keep no block off an SM. It is slower, so only blocks that may wait for each other
// get it.
constexpr std::uint32_t registers_at_full_occupancy = 32;

// Shared memory on top of the kernel's. Whole rows of banks, so that the kernel's cells keep theirs.
inline std::uint32_t guard_bytes(std::uint64_t warps) {
  return static_cast<std::uint32_t>(round_up(first_guard_offset + (warps * sizeof(WarpGuard)), 128));
}

}  // namespace warpwalk::gpu
