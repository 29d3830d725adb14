// The functions about a run as a whole: its launches, costs, findings and calls.

#include <algorithm>

#include "kernels/base/error.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "lessons/engine/exercise/measures.hpp"
#include "lessons/engine/lesson/figures.hpp"
#include "lessons/engine/lesson/moment.hpp"
#include "messages/commands.hpp"
#include "messages/lessons.hpp"
#include "visualizer/replay/coverage.hpp"

namespace warpwalk::lesson {
namespace {

Place place_meant(const Viewpoint& at, const Figure& code) {
  const Trace& trace = at.replay().trace();
  return line_holding(trace, code.text(), trace.launches.empty() ? std::nullopt : std::optional(at.launch()));
}

// A page would give the count of a part as that of the run.
const diagrams::LoadedRun& whole_run(const FigureScope& scope) {
  const std::string partial = replay::partial_count_text(scope.here.replay().trace());
  if (!partial.empty()) throw InputError(msg::figure_needs_whole_run(partial));
  return scope.here.run();
}

FigureFunction line_cost(Cost findings::LineCost::* cost) {
  return {1, 1, [cost](const FigureScope& scope, Arguments given) {
            const findings::LineCosts& costs = whole_run(scope).report.costs;
            const auto found = costs.find(place_meant(scope.here, given[0]));
            return Figure::whole(found == costs.end() ? 0 : (found->second.*cost).actual);
          }};
}

Figure measure_figure(const FigureScope& scope, Arguments given) {
  const diagrams::LoadedRun& run = whole_run(scope);
  std::vector<std::string> names;
  for (const auto& [measure, spent] : exercise::measure_run(run.replay.trace(), run.report)) {
    if (to_string(measure) == given[0].text()) return Figure::whole(spent.amount);
    names.emplace_back(to_string(measure));
  }
  throw InputError(msg::no_such_measure(given[0].text(), names));
}

Figure findings_figure(const FigureScope& scope, Arguments given) {
  const findings::FindingKind kind = finding_kind_named(given[0].text());
  std::uint64_t count = 0;
  for (const findings::Finding& finding : scope.here.run().report.findings)
    count += finding.kind == kind ? finding.count : 0;
  return Figure::whole(count);
}

Figure finding_threads_figure(const FigureScope& scope, Arguments given) {
  const findings::Findings& findings = scope.here.run().report.findings;
  const auto found =
      std::ranges::find(findings, finding_kind_named(given[0].text()), &findings::Finding::kind);
  if (found == findings.end()) return Figure::of_list({});
  return Figure::of_list(mapped<Figure>(found->threads, Figure::of_thread));
}

Figure calls_figure(const FigureScope& scope, Arguments given) {
  const std::optional<HostLog>& host = scope.here.replay().trace().host;
  if (!host) throw InputError(msg::only_programs_call());
  return Figure::whole(std::ranges::count(host->calls, given[0].text(), &HostCall::function));
}

const RecordedBlock& placed_block(const Viewpoint& at, const Figure& block) {
  if (at.replay().trace().device.kind != DeviceKind::gpu) throw InputError(msg::sms_need_gpu());
  const std::vector<RecordedBlock>& blocks = at.replay().launch(at.launch()).blocks;
  const auto found =
      std::ranges::find(blocks, static_cast<std::uint64_t>(block.integer()), &RecordedBlock::index);
  if (found == blocks.end()) throw InputError(msg::block_not_recorded(block.integer()));
  return *found;
}

Figure line_figure(const FigureScope& scope, Arguments given) {
  return Figure::whole(place_meant(scope.here, given[0]).line);
}

Figure sm_figure(const FigureScope& scope, Arguments given) {
  return Figure::whole(placed_block(scope.here, given[0]).multiprocessor);
}

Figure began_figure(const FigureScope& scope, Arguments given) {
  return Figure::real(static_cast<double>(placed_block(scope.here, given[0]).start_ns) / 1e3);
}

}  // namespace

FigureFunctions run_functions() {
  return {
      {"blocks", of_the_run([](const Viewpoint& at) { return Figure::whole(at.config().grid.count()); })},
      {"block_size",
       of_the_run([](const Viewpoint& at) { return Figure::whole(at.config().block.count()); })},
      {"launches",
       of_the_run([](const Viewpoint& at) { return Figure::whole(at.replay().trace().launches.size()); })},
      {"device",
       of_the_run([](const Viewpoint& at) { return Figure::of_text(at.replay().trace().device.name); })},
      {"output", of_the_run([](const Viewpoint& at) {
         return Figure::of_text(std::string(words::trim(at.run().output)));
       })},
      {"line", {1, 1, line_figure}},
      {"sectors", line_cost(&findings::LineCost::global_sectors)},
      {"passes", line_cost(&findings::LineCost::shared_wavefronts)},
      {"measure", {1, 1, measure_figure}},
      {"findings", {1, 1, findings_figure}},
      {"finding_threads", {1, 1, finding_threads_figure}},
      {"calls", {1, 1, calls_figure}},
      {"sm", {1, 1, sm_figure}},
      {"began_us", {1, 1, began_figure}},
  };
}

}  // namespace warpwalk::lesson
