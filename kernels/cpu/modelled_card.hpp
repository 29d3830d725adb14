// The card that the CPU device describes itself as, to a program that asks: a small one of compute
// capability 7.5.
#pragma once

#include <cstdint>
#include <optional>

namespace warpwalk::cpu {

// `which` is a cudaDeviceAttr.
std::optional<int> modelled_attribute(int which);

std::uint64_t modelled_memory_bytes();

}  // namespace warpwalk::cpu
