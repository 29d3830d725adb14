// One array of the Memory view.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "visualizer/diagrams/skipped_accesses.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk {

// An array has one slot for each scalar: a float4 takes four.
struct ShownArray {
  const Array* array = nullptr;
  ArrayId id;
  std::vector<Access> accesses;        // Of this step, by the selected block.
  std::vector<SkippedAccess> skipped;  // Of any step.
  std::optional<std::uint64_t> focus;  // The slot to keep in sight.
  float least_width = 0;               // Of a cell that has room for its value, index and badge.

  Size cell;
  std::uint64_t columns = 1;
  std::uint64_t rows = 1;

  [[nodiscard]] std::uint64_t slots() const { return array->length() * array->element.fields.size(); }
  [[nodiscard]] std::uint64_t rows_wanted() const { return (slots() + columns - 1) / columns; }
  [[nodiscard]] float row_height() const;
  [[nodiscard]] float height() const;

  // Sets `cell` and `columns`, and `rows` to 1.
  void fit(Size least_cell, float width);
};

// What stands under a slot: "3", "1,2" or "3.x".
std::string slot_label(const Array& array, std::uint64_t slot);

void add_array(Drawing& drawing, const ViewInput& input, const ShownArray& shown, Rect room);

// What the looks of the cells mean.
void add_memory_legend(Drawing& drawing, const Style& style, Rect room);

}  // namespace warpwalk
