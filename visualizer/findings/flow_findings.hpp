// What only the data flow can tell. Each of these keeps quiet where a correct kernel could look the same.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "visualizer/findings/finding.hpp"
#include "visualizer/findings/totals.hpp"

namespace warpwalk::findings {

// `input` is the region of an array that `output` reduces.
void find_lost_input(const OutputAnalysis& analysis, const Output& output, unsigned input,
                     Findings& findings);
void find_unread_partial_results(const OutputAnalysis& analysis, const Output& output, unsigned input,
                                 Findings& findings);
void find_double_counting(const OutputAnalysis& analysis, const Output& output,
                          const std::set<unsigned>& inputs, Findings& findings);

// `reduction` is of an input.
void find_lost_input(const Totals& totals, const Reduction& reduction, Findings& findings);
// wrong_identity.cpp: `reduction` is a minimum or a maximum.
void find_wrong_identity(const Totals& totals, const Reduction& reduction, Findings& findings);
// Whether a constant could win in the blocks that a sample does not follow, whose values it does not know.
bool may_hide_wrong_identity(const Totals& totals, const Reduction& reduction);

// unwritten_parts.cpp: elements that nothing wrote by the end of a launch file.
struct UnwrittenPart {
  std::uint32_t array = 0;
  std::uint32_t launch = 0;  // The one that should have filled it.
  // Rising. One with any field written was given a thread, and is not here.
  std::vector<std::int64_t> elements;
};

// For the data flow to judge. A program has none: its host's own reads are traced.
std::vector<UnwrittenPart> find_unwritten_parts(const replay::Replay& replay);

// `is_whole` says that the flow covers every thread, not only a sample.
void find_unwritten_output(const OutputAnalysis& analysis, const UnwrittenPart& part, bool is_whole,
                           Findings& findings);

}  // namespace warpwalk::findings
