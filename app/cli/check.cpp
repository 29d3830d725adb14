#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "app/check/results.hpp"
#include "app/cli/check_junit.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/reporting.hpp"
#include "kernels/base/words.hpp"
#include "kernels/system/files.hpp"
#include "messages/fixes.hpp"
#include "visualizer/findings/optimised_costs.hpp"

namespace warpwalk::cli {
namespace {

// A longer buffer shows its two ends.
constexpr std::uint64_t longest_shown = 32;
constexpr std::uint64_t end_length = 8;
constexpr std::size_t most_program_buffers = 12;

std::string element_text(const Trace& trace, const check::FinalBuffer& buffer, std::uint64_t index) {
  std::vector<std::string> members;
  for (const Field& field : buffer.array->element.fields) {
    const std::optional<Bits> bits = buffer.value(index, field);
    members.push_back(bits ? check::cell_value_text(trace, field.scalar, *bits) : "unwritten");
  }
  return members.size() == 1 ? members.front() : fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::string buffer_text(const Trace& trace, const check::FinalBuffer& buffer) {
  const std::uint64_t length = buffer.array->length();
  if (!buffer.is_kept())
    return fmt::format("{} ({}) is not all in the trace.", buffer.name, words::counted(length, "element"));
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

void print_results(const Trace& trace, const std::vector<check::FinalBuffer>& buffers) {
  const replay::ThreadTotals totals = replay::thread_totals(trace);
  const std::string launches =
      fmt::format(" in {} launch{}", totals.launches, totals.launches == 1 ? "" : "es");
  std::cout << fmt::format("Ran {}{} on {}.\n", words::counted(totals.all, "thread"),
                           trace.host ? launches : "", trace.device.name);
  std::size_t shown = 0;
  for (const check::FinalBuffer& buffer : buffers) {
    if (trace.host && shown >= most_program_buffers && !buffer.is_asked_for) continue;
    std::cout << buffer_text(trace, buffer) << '\n';
    ++shown;
  }
  if (shown < buffers.size())
    std::cout << fmt::format("And {}, which --json lists.\n",
                             words::counted(buffers.size() - shown, "more buffer"));
  std::cout << output_text(trace);
}

void print_costs(const Trace& trace, const findings::Report& report) {
  const auto against = [](const Cost& cost) {
    return cost.ideal == 0 ? "" : fmt::format("{} ({})", cost.actual, cost.ideal);
  };
  const auto row = [&](const std::string& name, const findings::LineCost& cost) {
    std::cout << fmt::format(
        "{:>22}{:>20}{:>20}{:>22}  {}\n", against(cost.shared_wavefronts), against(cost.global_sectors),
        against(cost.atomic_turns),
        cost.branches == 0 ? "" : fmt::format("{} of {}", cost.divergent_branches, cost.branches), name);
  };
  const findings::ShownCosts shown = shown_costs(trace, report);
  std::cout << shown.basis() << " The ideal is in brackets.\n"
            << fmt::format("{:>22}{:>20}{:>20}{:>22}\n", "shared passes", "global sectors", "atomic turns",
                           "divergent branches");
  for (const auto& [place, cost] : shown.lines) {
    if (cost != findings::LineCost{})
      row(fmt::format("{}:{}", trace.files.at(place.file).name, place.line), cost);
  }
  const std::string partial = replay::partial_cost_text(trace);
  row(partial.empty() ? "in all" : "in the recorded part", shown.total());
  if (!partial.empty()) std::cout << partial << '\n';
}

void print_origin(const replay::Provenance& origin) {
  std::cout << fmt::format("{}: {}\n", origin.value.text, origin.description);
  for (const replay::HeldValue& source : origin.sources)
    std::cout << fmt::format("  {} {}\n", role_text(source.role), source.text);
  if (origin.source_count > origin.sources.size())
    std::cout << fmt::format("  and {} more\n", origin.source_count - origin.sources.size());
  if (!origin.ending.empty()) std::cout << "  " << origin.ending << '\n';
}

// Each fix that works, as the lines that it changes.
std::string fixes_text(const Trace& trace, const fixes::TestedFixes& tested) {
  std::string text;
  for (const fixes::TestedFix& fix : tested) {
    if (fix.edits.empty()) continue;
    const std::string block =
        msg::tested_fix_heading(trace.files.at(fix.file).name).text() + '\n' + changes_text(trace, fix);
    // Two kernels may need one change to a function that they share.
    if (text.find(block) == std::string::npos) text += block;
  }
  return text;
}

void print_text(const check::CheckResult& checked, const flags::CheckOptions& options) {
  if (checked.report.too_long.empty()) print_results(checked.trace, checked.buffers);
  std::ranges::for_each(checked.origins, print_origin);
  if (options.costs) print_costs(checked.trace, checked.report);
  for (const findings::Finding& finding : checked.report.findings)
    std::cout << finding_text(checked.trace, finding);
  std::cout << fixes_text(checked.trace, checked.fixes);
  if (checked.orders) std::cout << checked.orders->outcome().text() << '\n';
  std::cout << verdict_text(checked.trace, checked.report);
}

}  // namespace

int run_check(const spec::Request& request, const flags::CheckOptions& options) {
  check_report_name({"--junit", options.junit}, ".xml");
  session::Session session(services::native_services());
  const replay::Replay replay(trace_request(check::with_options(request, options), session));
  const check::CheckResult checked = check::examine(replay, request, options, session);
  if (options.json) {
    std::cout << check_json(checked);
  } else {
    print_text(checked, options);
  }
  if (!options.junit.empty()) system::write_file(options.junit, check_junit(request.input, checked));
  return exit_status(checked.report);
}

}  // namespace warpwalk::cli
