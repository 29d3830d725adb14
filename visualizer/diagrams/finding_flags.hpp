// The mark on a finding's threads and cells. Whatever folds or hides one of them carries its mark.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "visualizer/diagrams/view.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::diagrams {

struct FindingFlag {
  std::uint64_t index = 0;  // Of a slot, thread or block.
  findings::FindingKind kind = findings::FindingKind::race;
  bool outside = false;  // It lies beyond the array's end, or before its start; `index` is the nearest slot.

  bool operator==(const FindingFlag&) const = default;
};

// By index, and only the gravest at each.
using FindingFlags = std::vector<FindingFlag>;
FindingFlags sorted_flags(FindingFlags flags);

// Each of these is of the step's launch.
FindingFlags slot_flags(const ViewInput& input, const Array& array, const replay::ArrayId& id);
FindingFlags thread_flags(const ViewInput& input, std::uint64_t block);
FindingFlags block_flags(const ViewInput& input);

// The gravest on the things themselves from `first` up to `end`.
std::optional<FindingFlag> flag_within(const FindingFlags& flags, std::uint64_t first, std::uint64_t end);

// Folds over the top right corner of `rect`.
void add_flag(Drawing& drawing, const Theme& theme, Rect rect, findings::FindingKind kind);

// The same on a hit's region, with a line in its tooltip.
void flag_hit(Drawing& drawing, const Theme& theme, std::size_t hit, const std::optional<FindingFlag>& flag);

// A flag and `words` at the right end of `room`, which is cut back to make way. A click does as `go` says.
void add_flag_link(Drawing& drawing, const Style& style, Rect& room, findings::FindingKind kind,
                   const std::string& words, Hit go);

// The same for flags that are out of sight, if there are any. `go` leads to the gravest.
void add_hidden_flags(Drawing& drawing, const Style& style, Rect& room, std::span<const FindingFlag> hidden,
                      const std::function<PageTurn(std::uint64_t)>& go);

}  // namespace warpwalk::diagrams
