// The Threads view's picture of one thread, and of the threads of a block.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "visualizer/diagrams/flags.hpp"
#include "visualizer/replay/lattice.hpp"
#include "visualizer/replay/threads.hpp"

namespace warpwalk {

class ThreadMarks {
 public:
  ThreadMarks(Drawing& drawing, const ViewInput& input);

  [[nodiscard]] std::uint32_t launch() const { return launch_; }
  [[nodiscard]] const LaunchConfig& config() const { return config_; }

  // A block's own shape, or for a 1-D block a row for each warp. The last of those may be short.
  [[nodiscard]] Lattice block_shape() const;

  // Adds one hit. Where a warp is not a row, every other warp is shaded.
  void add_thread(Rect slot, ThreadId id);

  // All of a block's threads with their flags, `columns` to a row.
  void add_threads(Point corner, Size slot, std::uint64_t columns, std::uint64_t block);

  // Adds one hit.
  void add_block_outline(Rect rect, std::uint64_t block, Colour fill);

  // Of what has been drawn.
  void add_legend(Rect room);

 private:
  Colour add_mark(Point centre, float radius, ThreadStatus status, Colour colour);

  Drawing& drawing_;
  const ViewInput& input_;
  const Style& style_;
  const Theme& theme_;
  std::uint32_t launch_;
  const LaunchConfig& config_;
  std::string widest_number_;
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::vector<ThreadState>> warps_;
  std::array<bool, static_cast<std::size_t>(ThreadStatus::unrecorded) + 1> seen_{};
  bool shaded_ = false;
};

}  // namespace warpwalk
