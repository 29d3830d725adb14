// Where the Tree view marks findings.
#pragma once

#include <cstdint>
#include <map>

#include "visualizer/diagrams/flags.hpp"
#include "visualizer/replay/lattice.hpp"
#include "visualizer/replay/tree.hpp"

namespace warpwalk {

struct TreeFlags {
  std::map<std::size_t, Flags> by_row;  // Each by column.
  Flags hidden;                         // By row: none of their axis is in sight.
  std::optional<Flag> elsewhere;        // By block: the same cells in another block's shared memory.
};

// A column is marked once: in the round where the finding struck, or the nearest that is in sight.
TreeFlags find_tree_flags(const ViewInput& input, const Tree& tree, Interval rows);

}  // namespace warpwalk
