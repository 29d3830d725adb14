// Between the elements that views draw and the bytes that hits, findings and the selection name.
#pragma once

#include <cstdint>
#include <optional>

#include "visualizer/diagrams/view.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::diagrams {

// Only as much of the owner is kept as tells the array's copies apart, so one cell has one name.
CellRef bytes_ref(const Array& array, const replay::ArrayId& id, std::int64_t offset, std::uint64_t size);
CellRef elements_ref(const Array& array, const replay::ArrayId& id, std::int64_t first,
                     std::uint64_t count = 1);

// An array has one slot for each scalar: a float4 takes four.
CellRef slots_ref(const Array& array, const replay::ArrayId& id, std::uint64_t first, std::uint64_t last);

// The nearest, for a byte outside the array.
std::uint64_t slot_at(const Array& array, std::int64_t offset);

// Whether the cell is in or beside this copy of the array.
bool lies_in_copy(const Array& array, const replay::ArrayId& id, const CellRef& cell);

// The element in which `cell` begins. It may lie outside the array.
std::int64_t element_of(const Array& array, const CellRef& cell);

// Selection::cell, if it lies in or beside the array of this region.
std::optional<CellRef> selected_cell_in(const Selection& selection, unsigned region);

}  // namespace warpwalk::diagrams
