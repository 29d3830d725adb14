// The compiler's errors and warnings, by the line of the edited text that they are about.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::editing {

struct LineNote {
  std::size_t line = 0;  // From 0.
  bool is_error = true;
  std::string message;

  bool operator==(const LineNote&) const = default;
};

// Notes on `before` move with their lines to `after`. Those among lines that were added or removed are
// dropped.
std::vector<LineNote> follow_edits(const std::vector<LineNote>& notes, std::string_view before,
                                   std::string_view after);

}  // namespace warpwalk::editing
