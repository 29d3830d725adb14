// Replaces text within text.
#pragma once

#include <string>
#include <string_view>

namespace warpwalk::web {

// `old` is not empty.
inline std::string replaced_everywhere(std::string text, std::string_view old, std::string_view by) {
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + by.size()))
    text.replace(at, old.size(), by);
  return text;
}

}  // namespace warpwalk::web
