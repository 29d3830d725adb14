// What only the data flow can tell. Each of these keeps quiet where a correct kernel could look the same.
#pragma once

#include <set>

#include "visualizer/findings/gaps.hpp"
#include "visualizer/findings/outcome.hpp"

namespace warpwalk {

// `input` is the region of an array that `output` reduces.
void find_lost_input(const Outcome& outcome, const Output& output, unsigned input, Findings& findings);
void find_double_counting(const Outcome& outcome, const Output& output, const std::set<unsigned>& inputs,
                          Findings& findings);

// `is_whole` says that the flow covers every thread, not only a sample.
void find_unwritten_output(const Outcome& outcome, const Gap& gap, bool is_whole, Findings& findings);

// A value shuffled from a lane that took no part, where it goes into a result.
void find_stray_shuffles(const Outcome& outcome, Findings& findings);

}  // namespace warpwalk
