// "Where did this value come from?": one step back at a time, and all the way to the inputs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "visualizer/replay/flow.hpp"

namespace warpwalk::replay {

// A value that a cell held.
struct HeldValue {
  NodeId node = no_index;  // For provenance_of; none for a value that the flow does not have.
  CellRef cell;
  std::string text;  // "cell[0] = 20".
  std::uint32_t launch = 0;
  std::uint32_t step = 0;           // From when the cell holds it.
  std::optional<ThreadId> writer;   // Absent for the host's data, and for what nothing wrote.
  EdgeKind role = EdgeKind::value;  // How it goes into the value asked about.
};

struct Provenance {
  HeldValue value;
  std::string description;         // "Thread 0 wrote it on line 14, in the iteration with stride 2."
  std::vector<HeldValue> sources;  // The nearest values in memory that it is made from: the first few dozen.
  std::uint64_t source_count = 0;
  std::vector<CellRef> inputs;     // The host's cells at the far end: the first few thousand.
  std::vector<CellRef> unwritten;  // Likewise, cells that nothing wrote.
  std::string ending;              // "In the end it comes from `a[0]` to `a[7]`." May be empty.
};

// "from", "decided by", "indexed by".
std::string_view role_text(EdgeKind role);

// For a run whose whole flow is too large: that of the block which wrote the cell last.
std::shared_ptr<const Flow> flow_around(const Replay& replay, std::uint32_t step, const CellRef& cell);

// Of what `cell` holds just after `step`. The flow must cover the cell's block; where it covers no more, the
// trail stops at what other blocks wrote, and says so.
Provenance provenance_of(const Replay& replay, const Flow& flow, std::uint32_t step, const CellRef& cell);

// Of one of another provenance's sources.
Provenance provenance_of(const Replay& replay, const Flow& flow, NodeId node);

}  // namespace warpwalk::replay
