// What the Tree view says of a cell under the mouse.
#pragma once

#include <cstdint>
#include <string>

#include "visualizer/replay/tree.hpp"

namespace warpwalk {

// `item` is null if nothing has happened there by `step`.
std::string slot_tooltip(const Replay& replay, const Tree& tree, const TreeRow& row, std::uint32_t column,
                         const TreeItem* item, std::uint32_t step);

}  // namespace warpwalk
