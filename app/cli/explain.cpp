#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "app/cli/commands.hpp"
#include "app/cli/focus.hpp"
#include "app/cli/reporting.hpp"
#include "kernels/base/words.hpp"
#include "visualizer/export/step_choice.hpp"
#include "visualizer/replay/caption.hpp"
#include "visualizer/replay/host_calls.hpp"
#include "visualizer/replay/host_caption.hpp"
#include "visualizer/replay/host_names.hpp"
#include "visualizer/replay/tree_text.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::cli {
namespace {

constexpr std::uint32_t most_steps = 120;
constexpr std::size_t most_threads = 4;

void print_step(const replay::Replay& replay, std::uint32_t step, const Focus& focus) {
  const replay::Step& here = replay.steps()[step];
  const std::uint64_t blocks = replay.launch(here.launch).config.grid.count();
  const replay::Caption caption = caption_of(replay, step, std::min(focus.block, blocks - 1),
                                             focus.thread ? 1 : most_threads, focus.thread);
  if (here.kind == replay::StepKind::start || here.kind == replay::StepKind::end) {
    std::cout << fmt::format("\nStep {}: {}\n", step + 1, caption.summary);
    if (here.kind == replay::StepKind::start && blocks > 1)
      std::cout << fmt::format("  What follows is block {}.\n", std::min(focus.block, blocks - 1));
    return;
  }
  const SourceFile& file = replay.trace().files.at(here.place.file);
  std::cout << fmt::format("Step {}, line {}{}: {}\n  {}\n", step + 1, here.place.line,
                           here.place.file == 0 ? "" : " of " + file.name,
                           words::trim(line_of(file, here.place.line)), caption.summary);
  for (const auto* examples : {&caption.subscripts, &caption.threads}) {
    for (const replay::ThreadCaption& each : *examples) std::cout << "    " << each.text << '\n';
  }
}

// What the host does after the launch `first` - 1 of the trace, up to the launch `last` or the end.
void print_host(const Trace& trace, std::uint32_t first, std::uint32_t last) {
  if (!trace.host) return;
  const auto after = [&](std::uint32_t launch) {
    const std::uint32_t call = replay::call_of_launch(trace, launch);
    return call == no_index ? static_cast<std::uint32_t>(trace.host->calls.size()) : call + 1;
  };
  const std::vector<replay::HostCaption> captions =
      replay::host_captions(trace, first == 0 ? 0 : after(first - 1), after(last));
  if (!captions.empty()) std::cout << "\nThe host:\n";
  for (const replay::HostCaption& caption : captions) {
    std::cout << fmt::format("  {}: {}{}\n", replay::capitalised(replay::line_text(trace, caption.place)),
                             caption.text,
                             caption.count > 1 ? fmt::format(" ({} times)", caption.count) : "");
  }
}

void print_steps(const diagrams::LoadedRun& run, const std::vector<std::uint32_t>& steps,
                 const Focus& focus) {
  std::vector<replay::Remainder> remainders;
  for (const replay::Tree& tree : run.forest->trees) {
    const std::uint64_t last_block = run.replay.launch(tree.launch).config.grid.count() - 1;
    if (tree.block == std::min(focus.block, last_block))
      std::ranges::copy(find_remainders(tree), std::back_inserter(remainders));
  }
  std::uint32_t untold = 0;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    const replay::Step& here = run.replay.steps()[steps[k]];
    if (const std::string gap = exports::gap_before(steps, k); !gap.empty())
      std::cout << "\n... " << gap << " ...\n\n";
    if (here.launch >= untold)
      print_host(run.replay.trace(), std::exchange(untold, here.launch + 1), here.launch);
    for (const replay::Mark& mark : std::ranges::equal_range(run.marks, steps[k], {}, &replay::Mark::step)) {
      if (!mark.launch) std::cout << "\n== " << mark.label << " ==\n";
    }
    print_step(run.replay, steps[k], focus);
    for (const auto& [step, count] : remainders) {
      if (step == steps[k])
        std::cout << fmt::format("  {} remain{}.\n", words::counted(count, "value"), count == 1 ? "s" : "");
    }
  }
}

int print_ending(const Trace& trace, const findings::Report& report) {
  const auto launches = static_cast<std::uint32_t>(trace.launches.size());
  print_host(trace, launches, launches);
  std::cout << '\n' << (trace.host ? output_text(trace) : "");
  for (const findings::Finding& finding : report.findings) std::cout << finding_text(trace, finding);
  std::cout << verdict_text(trace, report);
  return exit_status(report);
}

}  // namespace

int run_explain(const spec::Request& request, const FocusFlags& flags, bool every_step) {
  const auto trace = std::make_shared<const Trace>(trace_request(request));
  const Focus focus = choose_focus(*trace, flags);
  if (trace->host && trace->launches.empty()) {
    std::cout << "No kernel ran.\n";
    return print_ending(*trace, findings::analyse(replay::Replay(trace)));
  }
  const auto run = diagrams::load_run(trace, focus.block, [] { return false; });
  const auto count = static_cast<std::uint32_t>(run->replay.steps().size());
  const std::vector<std::uint32_t> steps =
      exports::choose_steps(*run, {count, every_step ? count : most_steps});

  std::cout << fmt::format(
      "Recorded on: {}. This is one legal order. A GPU may run the threads in another.\n",
      trace->device.name);
  if (steps.size() < count) std::cout << exports::left_out_notice(steps) << " --all-steps gives every one.\n";
  print_steps(*run, steps, focus);
  return print_ending(*trace, run->report);
}

}  // namespace warpwalk::cli
