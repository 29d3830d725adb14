#include "visualizer/findings/flow_findings.hpp"

#include <algorithm>
#include <ranges>

namespace warpwalk::findings {
namespace {

// Among the elements that lie wholly in the bytes from `first` to `end`.
template <typename IsUnwritten>
void add_elements(const Array& array, std::uint64_t first, std::uint64_t end, IsUnwritten is_unwritten,
                  UnwrittenPart& part) {
  const std::uint64_t size = array.element.size;
  for (std::uint64_t k = (first + size - 1) / size; k < end / size; ++k) {
    if (std::ranges::all_of(std::views::iota(k * size, (k + 1) * size), is_unwritten))
      part.elements.push_back(static_cast<std::int64_t>(k));
  }
}

std::vector<UnwrittenPart> unwritten_at_the_end(const Trace& trace) {
  std::vector<UnwrittenPart> parts;
  for (std::uint32_t array = 0; array < trace.arrays.size(); ++array) {
    UnwrittenPart part{array, no_index};
    for (std::uint32_t launch = 0; launch < trace.launches.size(); ++launch) {
      for (const Argument& argument : trace.launches[launch].config.arguments) {
        if (argument.scalar == Scalar::pointer && region_of(argument.bits) == first_device_region + array)
          part.launch = launch;
      }
    }
    const Contents& contents = contents_after(trace, array, trace.launches.size());
    add_elements(
        trace.arrays[array], 0, contents.written.size(),
        [&](std::uint64_t byte) { return !contents.is_written(byte); }, part);
    if (part.launch != no_index && !part.elements.empty()) parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace

std::vector<UnwrittenPart> find_unwritten_parts(const replay::Replay& replay) {
  return replay.trace().host ? std::vector<UnwrittenPart>() : unwritten_at_the_end(replay.trace());
}

}  // namespace warpwalk::findings
