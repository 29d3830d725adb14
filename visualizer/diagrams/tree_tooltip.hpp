// What the Tree view says of a cell under the mouse.
#pragma once

#include <cstdint>
#include <string>

#include "visualizer/diagrams/tree_columns.hpp"

namespace warpwalk {

// `item` is the first in the slot, or null if nothing has happened there by `step`.
std::string slot_tooltip(const Replay& replay, const Tree& tree, const TreeRow& row, const ColumnSlot& slot,
                         const TreeItem* item, std::uint32_t step);

}  // namespace warpwalk
