// Formats a kernel's printf on the host, from what lower::capture_print copied.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace warpwalk::devices {

// What one launch may print, counted as captured bytes plus `print_overhead` a call. The rest is dropped.
constexpr std::uint32_t print_budget = 8U << 20;
constexpr std::uint32_t print_overhead = 24;
constexpr const char* print_budget_notice =
    "The kernel printed more than 8 MB; the rest of its output was dropped.";

std::string format_print(std::span<const std::uint8_t> captured);

}  // namespace warpwalk::devices
