// What one block does in one step, site by site, in the user's terms. Costs the same in a grid of any size.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/trace/events.hpp"
#include "visualizer/replay/replay.hpp"

namespace warpwalk::replay {

using ThreadList = std::vector<std::uint32_t>;  // Within the block, rising.

// One thread's part in an effect.
struct ThreadEffect {
  std::uint32_t thread = 0;
  Address address = 0;
  TypedValue value;  // What was set, loaded, stored or received; an atomic's operand.
  std::uint32_t source_lane = 0;
};

struct Effect {
  std::uint32_t site = 0;
  SiteKind kind = SiteKind::set;  // A store to a variable that lives on the stack is a `set`.
  const Array* array = nullptr;   // Null for a bad pointer, and for what is no access.
  const Variable* variable = nullptr;
  bool skipped = false;
  std::vector<ThreadEffect> per_thread;  // By thread. A library's loop may give one several.

  [[nodiscard]] ThreadList threads() const;
};

// Where a thread stands around the step.
struct ThreadPosition {
  bool active = false;
  std::uint32_t last_site = no_index;  // By the end of the step.
  std::uint32_t next_site = no_index;
  bool cut_short = false;
  // The last of the user's branches that it met in the step, and where that sent it.
  std::uint32_t branch = no_index;
  std::uint32_t branched_to = no_index;
};

struct StepEffects {
  std::vector<Effect> effects;            // By site.
  std::vector<ThreadPosition> positions;  // By thread.
  std::uint32_t first_site = no_index;
  std::uint32_t last_site = 0;

  template <typename Test>
  [[nodiscard]] ThreadList threads_where(Test test) const {
    ThreadList threads;
    for (std::uint32_t thread = 0; thread < positions.size(); ++thread) {
      if (test(positions[thread])) threads.push_back(thread);
    }
    return threads;
  }
};

// The block must be recorded.
StepEffects find_effects(const Replay& replay, std::uint32_t step, std::uint64_t block);

}  // namespace warpwalk::replay
