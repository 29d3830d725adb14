#include "visualizer/replay/wording.hpp"

#include <fmt/format.h>

#include "kernels/base/words.hpp"

namespace warpwalk::replay {

std::string count_of(std::uint64_t count, std::string_view noun) {
  const char* plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : plural);
}

std::string number_list(const std::vector<std::uint32_t>& numbers) {
  constexpr std::size_t most_parts = 4;
  std::vector<std::string> parts;
  for (std::size_t first = 0; first < numbers.size();) {
    std::size_t last = first;
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    if (last < first + 2) last = first;
    parts.push_back(last == first ? fmt::format("{}", numbers[first])
                                  : fmt::format("{} to {}", numbers[first], numbers[last]));
    if (parts.size() > most_parts) return "";
    first = last + 1;
  }
  return words::listed(parts);
}

std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

}  // namespace warpwalk::replay
