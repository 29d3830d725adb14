// What the user should hear, whether or not the work then fails.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/base/error.hpp"

namespace warpwalk::launch {

template <typename Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(item);
}

struct Remarks {
  std::vector<Diagnostic> warnings;  // The compiler's.
  std::vector<Message> notices;

  void warn(const Diagnostic& warning) { add_once(warnings, warning); }
  void notice(const Cause& sentence) { add_once<Message>(notices, sentence); }
};

}  // namespace warpwalk::launch
