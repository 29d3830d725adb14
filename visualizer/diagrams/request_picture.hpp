// A warp's lanes, with an edge from each to the bank or sector that it hits, over a table of what they want.
#pragma once

#include "visualizer/diagrams/view.hpp"
#include "visualizer/diagrams/warp_requests.hpp"

namespace warpwalk {

constexpr float least_request_height = 120;

// Returns the height that it took. Values travel along the edges only if the request `is_current`.
float add_request_picture(Drawing& drawing, const ViewInput& input, Rect room, std::uint32_t warp,
                          const WarpRequest& request, const RequestTable& table, bool is_current);

}  // namespace warpwalk
