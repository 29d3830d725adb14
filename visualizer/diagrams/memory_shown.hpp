// What the Memory view knows of each array at a step, before it has a place.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "visualizer/diagrams/finding_flags.hpp"
#include "visualizer/diagrams/skipped_accesses.hpp"
#include "visualizer/replay/launch_summary.hpp"

namespace warpwalk::diagrams {

// An array has one slot for each scalar: a float4 takes four.
struct ShownArray {
  const Array* array = nullptr;
  const replay::LaunchSummary* summary = nullptr;
  replay::ArrayId id;
  std::vector<replay::Access> accesses;  // Of this step, by the selected block.
  std::vector<SkippedAccess> skipped;    // Of any step.
  std::optional<std::uint64_t> focus;    // The slot to keep in sight.
  FindingFlags flags;
  float value_width = 0;  // Of a cell that has room for its value.
  float least_width = 0;  // And for its index and badge.

  [[nodiscard]] const replay::IndexSpace& shape() const { return summary->shape(id.region); }
  [[nodiscard]] std::uint64_t slots() const { return shape().count(); }
  [[nodiscard]] bool is_table() const { return !shape().is_flat(); }

  // Of its pages and its zoom.
  [[nodiscard]] std::string key() const { return "array " + std::to_string(id.region); }
};

std::vector<ShownArray> gather_arrays(const ViewInput& input, const replay::LaunchSummary& summary,
                                      std::span<const SkippedAccess> skipped);

// What stands under a slot: "3" or "3.x".
std::string slot_label(const Array& array, std::uint64_t slot);

}  // namespace warpwalk::diagrams
