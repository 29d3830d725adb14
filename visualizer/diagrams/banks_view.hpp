// The Banks view: where one warp's access lands in shared or global memory, and what that costs.
#pragma once

#include <string>

#include "visualizer/diagrams/view.hpp"
#include "visualizer/diagrams/warp_index.hpp"
#include "visualizer/diagrams/warp_requests.hpp"

namespace warpwalk::diagrams {

// `index` is that of the current step's launch.
Drawing draw_banks(const ViewInput& input, const WarpIndex& index);

// request_picture.cpp: a warp's lanes, with an edge from each to the bank or sector that it hits, over a
// table of what they want.
constexpr float least_request_height = 120;

// Returns the height that it took. Values travel along the edges only if the request `is_current`.
float add_request_picture(Drawing& drawing, const ViewInput& input, Rect room, std::uint32_t warp,
                          const WarpRequest& request, const RequestTable& table, bool is_current);

// cost_words.cpp: the cost of a warp's request, worked out in words.
// "reads `tile`".
std::string request_name(const WarpRequest& request);

// "2 passes", "4 sectors".
std::string counted_cost(const WarpRequest& request);

// "2 passes where 1 would do: 2-way bank conflict".
std::string cost_verdict(const WarpRequest& request, const RequestTable& table);

// A few sentences that lead to the verdict.
std::string cost_explanation(const WarpRequest& request, const RequestTable& table);

// "lane 3", "lanes 0 to 7", or "12 lanes" if they are scattered.
std::string lanes_text(LaneMask lanes);

}  // namespace warpwalk::diagrams
