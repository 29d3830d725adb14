// The races of a repeated launch in terms of the source as it was, and the places where a barrier might go.
#pragma once

#include <string>
#include <vector>

#include "app/session/fixes/insertions.hpp"

namespace warpwalk::fixes {

// All the races on one array from one line to another.
struct RacingLines {
  struct Access {
    // The line of each call that leads to it, and then its own. 0 for one in another file.
    std::vector<std::uint32_t> lines;
    bool writes = false;

    bool operator==(const Access&) const = default;
  };

  std::string array;
  Access earlier;
  Access later;
  bool is_next_iteration = false;
  bool is_within_warps = true;
  bool may_yield_to_barrier = true;
  Space space = Space::shared;
  std::string type;  // Of an element.
  std::uint64_t count = 0;

  [[nodiscard]] bool is_same_pair(const RacingLines& other) const {
    return array == other.array && earlier == other.earlier && later == other.later;
  }
};

// In the order in which they first occur. `replay` is of one launch of `source`, which is `code` edited.
std::vector<RacingLines> racing_lines(const replay::Replay& replay, const Statements& code,
                                      const EditedText& source);

// The likeliest, and those that run least often, come first.
std::vector<Insertion> insertions_to_try(const Statements& code, const RacingLines& race, Language language);

}  // namespace warpwalk::fixes
