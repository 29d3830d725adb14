#include "visualizer/replay/names.hpp"

#include <fmt/format.h>

#include "kernels/base/words.hpp"
#include "kernels/trace/events.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::replay {

std::string shape_text(Dim3 shape) {
  if (shape.z > 1) return fmt::format("{}×{}×{}", shape.x, shape.y, shape.z);
  if (shape.y > 1) return fmt::format("{}×{}", shape.x, shape.y);
  return fmt::format("{}", fmt::group_digits(shape.x));
}

std::string position_text(Dim3 shape, std::uint64_t index) {
  const Dim3 at = shape.position(index);
  if (shape.z > 1) return fmt::format("({}, {}, {})", at.x, at.y, at.z);
  if (shape.y > 1) return fmt::format("({}, {})", at.x, at.y);
  return std::to_string(index);
}

std::string thread_text(const LaunchConfig& config, ThreadId thread) {
  std::string text = "thread " + position_text(config.block, thread.thread);
  if (config.grid.count() > 1) text += " of block " + position_text(config.grid, thread.block);
  return text;
}

std::string element_text(const Array& array, std::int64_t element) {
  if (array.extents.empty() && element == 0) return array.name;
  return cell_text(array, element * array.element.size, 0);
}

std::string elements_text(const Array& array, const std::vector<std::int64_t>& elements) {
  constexpr std::size_t most_runs = 3;
  std::vector<std::string> parts;
  std::size_t first = 0;
  while (first < elements.size() && parts.size() < most_runs) {
    std::size_t last = first;
    while (last + 1 < elements.size() && elements[last + 1] == elements[last] + 1) ++last;
    if (last == first + 1) last = first;
    parts.push_back(as_code(element_text(array, elements[first])));
    if (last > first) parts.back() += " to " + as_code(element_text(array, elements[last]));
    first = last + 1;
  }
  if (first < elements.size()) {
    parts.push_back(first + 1 == elements.size() ? as_code(element_text(array, elements.back()))
                                                 : fmt::format("{} more", elements.size() - first));
  }
  return words::listed(parts);
}

}  // namespace warpwalk::replay
