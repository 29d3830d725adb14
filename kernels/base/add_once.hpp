// Lists that hold each item once, in the order in which they came.
#pragma once

#include <algorithm>
#include <vector>

namespace warpwalk::inline base {

template <typename Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

}  // namespace warpwalk::inline base
