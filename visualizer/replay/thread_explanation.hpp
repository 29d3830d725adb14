// What single threads do in one step, with their real values.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "visualizer/replay/source_code.hpp"
#include "visualizer/replay/threads.hpp"

namespace warpwalk::replay {

// An evaluation is shown only where it comes to the recorded value, address or branch.
struct ThreadExplanation {
  std::string text;                     // "cell[0] = 7 + 13 = 20". Empty if there is nothing to show.
  std::vector<std::string> subscripts;  // "cell[t + stride] = cell[0 + 2] = cell[2]".
  std::optional<bool> verdict;          // Of the line's condition.
};

class StepExplainer {
 public:
  // The block must be recorded.
  StepExplainer(const Replay& replay, std::uint32_t step, std::uint64_t block);

  ThreadExplanation explain(std::uint32_t thread);

  // "t < stride". Empty if the line has none that can be read.
  [[nodiscard]] std::string condition() const;

 private:
  const Replay& replay_;
  std::uint32_t step_;
  std::uint64_t block_;
  SourceCode source_;
  LineCode code_;
  std::map<std::uint32_t, std::vector<ThreadState>> before_;  // By warp.
};

}  // namespace warpwalk::replay
