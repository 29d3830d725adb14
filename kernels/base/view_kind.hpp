// The views, by the names that flags, launch files and lessons give them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::inline base {

enum class ViewKind : std::uint8_t { threads, memory, tree, warps, banks, timeline, timing, speed, code };

// By ViewKind.
constexpr auto view_names = std::to_array<std::string_view>(
    {"threads", "memory", "tree", "warps", "banks", "timeline", "timing", "speed", "code"});

inline std::string_view to_string(ViewKind view) { return view_names.at(static_cast<std::size_t>(view)); }

inline std::optional<ViewKind> view_named(std::string_view name) {
  const auto found = std::ranges::find(view_names, name);
  if (found == view_names.end()) return std::nullopt;
  return static_cast<ViewKind>(found - view_names.begin());
}

}  // namespace warpwalk::inline base
