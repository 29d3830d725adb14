// How a timed program reports its launches: a line for each, then a last line.
//
//   launch SYMBOL GRID_X GRID_Y GRID_Z BLOCK_X BLOCK_Y BLOCK_Z SHARED_BYTES NANOSECONDS
//   end ERROR_NAME
#pragma once

namespace warpwalk::stopwatch {

constexpr int report_descriptor = 200;

}  // namespace warpwalk::stopwatch
