// A vector of what a function gives for each item of a range.
#pragma once

#include <functional>
#include <ranges>
#include <vector>

namespace warpwalk {

template <typename Result, std::ranges::sized_range Items, typename Function = std::identity>
std::vector<Result> mapped(const Items& items, Function function = {}) {
  std::vector<Result> results;
  results.reserve(std::ranges::size(items));
  for (const auto& item : items) results.emplace_back(std::invoke(function, item));
  return results;
}

}  // namespace warpwalk
