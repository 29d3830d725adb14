// A grid's blocks and one block's threads, as sheets that can be zoomed. Both refer to their arguments.
#pragma once

#include "visualizer/diagrams/sheet.hpp"
#include "visualizer/diagrams/threads_marks.hpp"
#include "visualizer/replay/digest.hpp"

namespace warpwalk {

// A block that has room for them shows its threads.
Sheet grid_sheet(Drawing& drawing, const ViewInput& input, const Digest& digest, ThreadMarks& marks);

// Of the selected block.
Sheet block_sheet(const ViewInput& input, ThreadMarks& marks);

}  // namespace warpwalk
