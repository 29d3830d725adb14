#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "app/cli/commands.hpp"
#include "app/cli/reporting.hpp"
#include "app/cli/results.hpp"
#include "kernels/launch/spec/words.hpp"

namespace warpwalk::cli {
namespace {

// A longer buffer shows its two ends.
constexpr std::uint64_t longest_shown = 32;
constexpr std::uint64_t end_length = 8;

std::string element_text(const Trace& trace, const FinalBuffer& buffer, std::uint64_t index) {
  std::vector<std::string> members;
  for (const Field& field : buffer.array->element.fields) {
    const std::optional<Bits> bits = buffer.value(index, field);
    members.push_back(bits ? cell_value_text(trace, field.scalar, *bits) : "unwritten");
  }
  return members.size() == 1 ? members.front() : fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::string buffer_text(const Trace& trace, const FinalBuffer& buffer) {
  const std::uint64_t length = buffer.array->length();
  if (buffer.array->extents.empty() && length == 1)
    return fmt::format("{} = {}", buffer.name, element_text(trace, buffer, 0));
  std::vector<std::string> cells;
  for (std::uint64_t index = 0; index < length; ++index) {
    if (index == end_length && length > longest_shown && !buffer.is_asked_for) {
      cells.push_back(fmt::format("... {} more ...", length - (2 * end_length)));
      index = length - end_length;
    }
    cells.push_back(element_text(trace, buffer, index));
  }
  return fmt::format("{} = [{}]", buffer.name, fmt::join(cells, ", "));
}

void print_results(const Trace& trace, const std::vector<FinalBuffer>& buffers) {
  std::cout << fmt::format("Ran {} on {}.\n", words::counted(thread_totals(trace).all, "thread"),
                           trace.device.name);
  for (const FinalBuffer& buffer : buffers) std::cout << buffer_text(trace, buffer) << '\n';
  const std::string output = output_of(trace);
  if (!output.empty()) std::cout << "Output:\n" << output << (output.ends_with('\n') ? "" : "\n");
}

}  // namespace

int run_check(const Request& request, const CheckOptions& options) {
  const Trace trace = trace_request(request);
  const std::vector<FinalBuffer> buffers = final_buffers(trace, options);
  const std::vector<Finding> findings = findings_of(trace);
  if (options.json) {
    std::cout << check_json(trace, buffers);
  } else {
    print_results(trace, buffers);
    for (const Finding& finding : findings) std::cout << finding_text(trace, finding) << '\n';
    std::cout << fmt::format("{}. Looked for: {}. Races are not looked for.\n",
                             findings.empty() ? "No findings" : words::counted(findings.size(), "finding"),
                             fmt::join(checked_kinds(), ", "));
  }
  return has_error(findings) ? exit_error_finding : exit_clean;
}

}  // namespace warpwalk::cli
