// Seeded programs of many small kernels, with no undefined behaviour and no races, for CUDA and the host
// alike.
#pragma once

#include <cstdint>
#include <string>

namespace warpwalk::tests {

constexpr std::uint32_t kernel_count = 12;
constexpr std::uint32_t thread_count = 35;  // A warp and a bit.
constexpr std::uint32_t results_per_thread = 16;
constexpr std::uint32_t result_count = kernel_count * thread_count * results_per_thread;

// Its kernels are k0, k1... Each takes `u64* out`, and fills its own part of that, thread by thread.
std::string random_source(std::uint32_t seed);

}  // namespace warpwalk::tests
