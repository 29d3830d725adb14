#include "kernels/launch/spec/description.hpp"

#include <algorithm>

namespace warpwalk::spec {

std::int64_t Setting::value_at(std::uint64_t position) const {
  position = std::min(position, position_count() - 1);
  return choices.empty() ? minimum + (static_cast<std::int64_t>(position) * step) : choices[position];
}

std::uint64_t Setting::nearest_position(std::int64_t value) const {
  value = std::clamp(value, minimum, value_at(position_count() - 1));
  if (choices.empty()) return static_cast<std::uint64_t>((value - minimum + (step / 2)) / step);
  auto above = std::ranges::lower_bound(choices, value);
  if (above != choices.begin() && value - *(above - 1) < *above - value) --above;
  return static_cast<std::size_t>(above - choices.begin());
}

bool Setting::allows(std::int64_t value) const {
  if (!choices.empty()) return std::ranges::binary_search(choices, value);
  return value >= minimum && value <= std::max(maximum, limit) && (value - minimum) % step == 0;
}

}  // namespace warpwalk::spec
