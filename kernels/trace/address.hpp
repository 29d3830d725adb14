// Traced kernels compute with virtual addresses, the same on both devices. Each array sits alone in the
// middle of a vast region, so a pointer names its array however far an index overruns it. The GPU's probes
// are compiled from this file too, so it includes no more than NVRTC has.
#pragma once

#include <cstdint>

namespace warpwalk::inline trace {

using Address = std::uint64_t;

constexpr int region_bits = 38;
constexpr std::int64_t region_middle = std::int64_t{1} << (region_bits - 1);

// Region 0 holds the null pointer. Then come the arrays that outlive a launch, then a launch's own.
constexpr unsigned first_device_region = 1;
constexpr unsigned first_launch_region = 1U << 16;
constexpr unsigned launch_region_count = 1U << 12;

constexpr unsigned region_of(Address address) { return static_cast<unsigned>(address >> region_bits); }

// In bytes from the array's start; negative before it.
constexpr std::int64_t offset_of(Address address) {
  return static_cast<std::int64_t>(address & ((std::uint64_t{1} << region_bits) - 1)) - region_middle;
}

constexpr Address address_in(unsigned region, std::int64_t offset = 0) {
  return (static_cast<Address>(region) << region_bits) + static_cast<Address>(region_middle + offset);
}

}  // namespace warpwalk::inline trace
