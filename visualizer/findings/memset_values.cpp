// A cudaMemset that is given the value for an element, though it sets each byte.
#include <algorithm>
#include <charconv>
#include <set>

#include "messages/host_code.hpp"
#include "visualizer/findings/host_findings.hpp"
#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::findings {
namespace {

Bits in_every_byte(int value, std::uint32_t size) {
  return (0x0101010101010101U * static_cast<std::uint8_t>(value)) >> (64 - (8 * size));
}

// Such as 0xffff and 0x3f3f3f3f, which say that every byte is meant.
bool is_byte_pattern(int value) {
  const Bits bits = static_cast<std::uint32_t>(value);
  return bits == in_every_byte(value, 2) || bits == in_every_byte(value, 4);
}

// Whether the kernel does more with a loaded value than compare it with zero, as it would a flag.
bool uses_as_number(const Kernel& kernel, const Site& load) {
  std::set<std::uint32_t> holders(load.results.begin(), load.results.end());
  for (const Site& site : kernel.sites) {
    if (site.kind == SiteKind::set || std::ranges::none_of(site.inputs, [&](std::uint32_t input) {
          return input != no_index && holders.contains(input);
        }))
      continue;
    if (site.kind != SiteKind::compute) return true;
    if (site.operation == Operation::copy) {
      holders.insert(site.results.begin(), site.results.end());
    } else if (site.operation != Operation::compare || std::ranges::count(site.inputs, no_index) == 0 ||
               std::ranges::any_of(site.constants, [](Bits constant) { return constant != 0; })) {
      return true;
    }
  }
  return false;
}

// The other atomics also serve to clear, set or take a flag.
bool counts_on(Operation atomic) {
  return atomic == Operation::add || atomic == Operation::subtract || atomic == Operation::increment ||
         atomic == Operation::decrement || atomic == Operation::maximum;
}

// Whether the next launch that accesses the array computes with its elements.
bool is_computed_with(const TracedProgram& program, std::uint32_t set) {
  const std::uint32_t array = program.calls[set].target.array;
  const unsigned region = first_device_region + array;
  for (std::uint32_t index = set + 1; index < program.call_count(); ++index) {
    const HostCall& call = program.calls[index];
    if (call.target.array == array && call.kind != HostCallKind::prefetch) return false;
    if (call.launch == no_index) continue;
    const replay::ExecutionOrder& order = program.replay.order(call.launch);
    if (!order.regions().read.contains(region) && !order.regions().written.contains(region)) continue;
    std::set<const Site*> seen;
    for (std::uint32_t tick = 0; tick < order.tick_count(); ++tick) {
      const Site& site = order.site(tick);
      if (!is_access(site.kind) || !order.regions_at(tick).contains(region) || !seen.insert(&site).second)
        continue;
      if (site.kind == SiteKind::store) return false;
      if (site.kind == SiteKind::atomic ? counts_on(site.operation)
                                        : uses_as_number(program.replay.kernel(call.launch), site))
        return true;
    }
    return false;
  }
  return false;
}

}  // namespace

void find_memset_values(const TracedProgram& program, Findings& findings) {
  // A larger byte, such as 0x7f or 0xcd, is a known way to make a huge or a conspicuous number.
  constexpr int largest_plain_number = 10;
  std::set<std::pair<std::uint32_t, int>> judged;  // Sites, with their values.
  for (std::uint32_t index = 0; index < program.call_count(); ++index) {
    const HostCall& call = program.calls[index];
    if (call.kind != HostCallKind::set || !was_made(call) || call.target.array == no_index) continue;
    int value = 0;
    std::from_chars(call.detail.data(), call.detail.data() + call.detail.size(), value);
    if (is_byte_pattern(value) || call.place.line == 0 || !judged.insert({call.site, value}).second) continue;
    const Layout& element = program.trace.arrays[call.target.array].element;
    const Scalar scalar = element.fields.front().scalar;
    const bool fits_byte = value >= -128 && value <= 255;
    if (fits_byte && (value < 0 || value > largest_plain_number || size_of(scalar) == 1 ||
                      !is_computed_with(program, index)))
      continue;
    Finding& finding =
        findings.emplace_back(program.finding_at(FindingKind::memset_value, index, call.target.array));
    finding.describe(msg::memset_sets_bytes(program.name(call), std::to_string(value),
                                            static_cast<std::uint8_t>(value) + 0,
                                            program.name(call.target.array), size_of(scalar) > 1,
                                            format_value(scalar, in_every_byte(value, size_of(scalar)))),
                     msg::memset_sets_bytes_fix());
  }
}

}  // namespace warpwalk::findings
