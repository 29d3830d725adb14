#include <algorithm>

#include "messages/findings.hpp"
#include "visualizer/findings/flow_findings.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {
namespace {

// How the elements of an array are written.
struct Writing {
  NodeId last = no_index;       // The write to the highest element.
  bool scatters = false;        // Data decides where: a filter, say, which fills only as much as it needs.
  bool combines = false;        // One element is made from several elements of an input.
  bool is_conditional = false;  // Data decides whether.
};

bool combines_elements(const OutputAnalysis& analysis, NodeId cell) {
  constexpr std::size_t most_looked_at = 4096;
  std::map<unsigned, std::int64_t> met;
  std::set<NodeId> seen{cell};
  for (std::vector<NodeId> open{cell}; !open.empty() && seen.size() < most_looked_at;) {
    const NodeId id = open.back();
    open.pop_back();
    const Node& node = analysis.flow.nodes[id];
    if (is_origin(node.kind) && region_of(node.address) < first_launch_region &&
        met.try_emplace(region_of(node.address), analysis.element_of(id)).first->second !=
            analysis.element_of(id)) {
      return true;
    }
    for (const replay::Edge& edge : analysis.flow.edges_into(id)) {
      if (seen.insert(edge.from).second) open.push_back(edge.from);
    }
  }
  return seen.size() >= most_looked_at;
}

Writing writing_of(const OutputAnalysis& analysis, unsigned region) {
  Writing writing;
  for (const Output& output : analysis.outputs()) {
    if (output.region != region) continue;
    writing.last = output.cells.back();
    writing.combines = writing.combines ||
                       combines_elements(analysis, output.cells[output.cells.size() / 2]) ||
                       combines_elements(analysis, output.cells.front());
    for (const NodeId cell : output.cells) {
      for (const replay::Edge& edge : analysis.flow.edges_into(cell)) {
        if (edge.kind == replay::EdgeKind::indexed) writing.scatters = true;
        if (edge.kind == replay::EdgeKind::compared) writing.is_conditional = true;
      }
    }
  }
  return writing;
}

// The border that a stencil leaves, in any number of dimensions, looks the same from both ends.
bool is_border(const std::vector<std::int64_t>& elements, std::int64_t length) {
  return std::equal(elements.begin(), elements.end(), elements.rbegin(),
                    [&](std::int64_t a, std::int64_t b) { return a + b == length - 1; });
}

// Gaps that the arguments ask for: all that lies past a length or before an offset, between the elements of a
// stride, or between a row's width and its pitch.
bool is_asked_for(const Trace& trace, const std::vector<std::int64_t>& missing, std::int64_t length) {
  const auto is_given = [&](std::int64_t size) {
    return is_given_as_size(trace, static_cast<std::uint64_t>(size));
  };
  const std::int64_t width = missing[0];
  std::int64_t pitch = width;
  while (pitch - width < std::ssize(missing) && missing[static_cast<std::size_t>(pitch - width)] == pitch)
    ++pitch;
  if (pitch == length) return width > 0 && is_given(width) && !is_given(length);
  if (width == 0) return pitch == std::ssize(missing) && is_given(pitch);
  const std::int64_t expected =
      (length / pitch * (pitch - width)) + std::max<std::int64_t>((length % pitch) - width, 0);
  return is_given(pitch) && (width == 1 || is_given(width)) && std::ssize(missing) == expected &&
         std::ranges::all_of(missing, [&](std::int64_t element) { return element % pitch >= width; });
}

Message fix_for_output(const Writing& writing, bool misses_the_end) {
  if (writing.is_conditional) return msg::unwritten_path_fix();
  return misses_the_end ? msg::unwritten_tail_fix() : msg::unwritten_elements_fix();
}

bool uses_all_input(const OutputAnalysis& analysis) {
  return std::ranges::all_of(analysis.inputs(), [&](const auto& input) {
    const std::vector<bool> used = analysis.used_elements(input.first);
    const auto count = static_cast<std::uint64_t>(std::ranges::count(used, true));
    return count == used.size() || analysis.array(input.first).space == Space::constant ||
           is_given_as_size(analysis.replay.trace(), count);
  });
}

}  // namespace

void find_unwritten_output(const OutputAnalysis& analysis, const UnwrittenPart& part, bool is_whole,
                           Findings& findings) {
  const Trace& trace = analysis.replay.trace();
  const Array& array = trace.arrays[part.array];
  const unsigned region = first_device_region + part.array;
  const std::vector<std::int64_t>& missing = part.elements;
  const bool is_read_unwritten = std::ranges::any_of(findings, [&](const Finding& finding) {
    return finding.kind == FindingKind::uninitialized_read && finding.array == array.name;
  });
  if (is_read_unwritten || array.name.empty()) return;
  const auto length = static_cast<std::int64_t>(array.length());

  const Writing writing = writing_of(analysis, region);
  if (is_asked_for(trace, missing, length) || (writing.last == no_index && analysis.is_steered_by_data()))
    return;
  // Partial results that are missing, and the input that they would have held, have one cause.
  if (writing.combines && std::ranges::count(findings, FindingKind::lost_input, &Finding::kind) != 0) return;
  if (writing.scatters || (writing.last == no_index && std::ssize(missing) < length)) return;
  if (writing.combines && (!is_whole || is_border(missing, length) || uses_all_input(analysis))) return;

  Finding finding{.kind = FindingKind::unwritten_output,
                  .places = {analysis.replay.kernel(part.launch).declared},
                  .launch = part.launch};
  if (writing.last != no_index) {
    finding = analysis.finding_at(FindingKind::unwritten_output, writing.last);
    finding.threads.clear();
  }
  finding.step = analysis.replay.end_step(finding.launch);
  finding.array = array.name;
  finding.count = missing.size();
  for (const std::int64_t element : missing)
    finding.mark({address_in(region, element * array.element.size), array.element.size});
  if (writing.last == no_index) {
    finding.describe(msg::array_never_written(array.name), msg::array_never_written_fix());
  } else {
    finding.describe(msg::elements_never_written(missing.size(), length, array.name,
                                                 replay::elements_text(array, missing)),
                     fix_for_output(writing, missing.back() == length - 1));
  }
  findings.push_back(std::move(finding));
}

}  // namespace warpwalk::findings
