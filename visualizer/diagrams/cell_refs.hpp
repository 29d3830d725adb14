// Between the elements that views draw and the bytes that hits, findings and the selection name.
#pragma once

#include <cstdint>
#include <optional>

#include "visualizer/diagrams/view.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk {

// Only as much of the owner is kept as tells the array's copies apart, so one cell has one name.
CellRef bytes_ref(const Array& array, const ArrayId& id, std::int64_t offset, std::uint64_t size);
CellRef elements_ref(const Array& array, const ArrayId& id, std::int64_t first, std::uint64_t count = 1);

// The element in which `cell` begins. It may lie outside the array.
std::int64_t element_of(const Array& array, const CellRef& cell);

// Selection::cell, if it lies in or beside the array of this region.
std::optional<CellRef> selected_cell_in(const Selection& selection, unsigned region);

}  // namespace warpwalk
