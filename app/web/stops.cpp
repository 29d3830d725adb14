#include "app/web/stops.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/export/step_choice.hpp"

namespace warpwalk::web {
namespace {

constexpr std::uint32_t steps_around = 6;
constexpr std::size_t most_rounds_of_calls = 4;  // Of a loop on the host.

std::vector<std::uint32_t> steps_to_keep(const diagrams::LoadedRun& run, std::uint32_t opening,
                                         std::uint32_t then, std::uint32_t most) {
  const std::uint32_t count = run.last_step() + 1;
  // A gap of a few steps saves too little to be worth explaining.
  const std::vector<std::uint32_t> chosen = exports::choose_steps(
      run, {count, count <= most + (2 * steps_around) ? count : most, most / 4, opening});
  std::set<std::uint32_t> kept(chosen.begin(), chosen.end());
  for (const std::uint32_t middle : {opening, then}) {
    for (std::uint32_t step = middle - std::min(middle, steps_around); step <= middle + steps_around;
         ++step) {
      if (step < count) kept.insert(step);
    }
  }
  return {kept.begin(), kept.end()};
}

std::set<std::uint32_t> calls_to_keep(const diagrams::LoadedRun& run, const Stop& opening, const Stop& then) {
  std::set<std::uint32_t> kept;
  for (const diagrams::HostRow& row : run.outline.host.rows) {
    kept.insert(row.calls.begin(), row.calls.begin() + std::min(row.calls.size(), most_rounds_of_calls));
  }
  for (const Stop* named : {&opening, &then}) {
    if (named->call) kept.insert(*named->call);
  }
  return kept;
}

}  // namespace

Stops choose_stops(const diagrams::LoadedRun& run, const Stop& opening, const Stop& then,
                   std::uint32_t most) {
  const replay::Replay& replay = run.replay;
  Stops found;
  if (!replay.steps().empty()) found.steps = steps_to_keep(run, opening.step, then.step, most);
  std::size_t added = 0;
  const auto add_steps_while = [&](const auto& is_due) {
    for (; added < found.steps.size() && is_due(replay.steps()[found.steps[added]]); ++added) {
      const std::uint32_t step = found.steps[added];
      const std::string gap = exports::gap_before(found.steps, added);
      found.stops.push_back(
          {step, std::nullopt,
           fmt::format("Step {} of {}{}", diagrams::with_commas(step + 1),
                       diagrams::with_commas(replay.steps().size()), gap.empty() ? "" : ", " + gap)});
    }
  };
  if (const std::optional<HostLog>& host = replay.trace().host) {
    const std::vector<std::uint32_t>& launch_calls = run.outline.host.launch_calls;
    for (const std::uint32_t call : calls_to_keep(run, opening, then)) {
      add_steps_while([&](const replay::Step& step) { return launch_calls.at(step.launch) < call; });
      const bool is_end = call >= host->calls.size();
      std::uint32_t step = added == 0 ? 0 : found.steps[added - 1];
      if (!is_end && host->calls[call].launch != no_index) step = replay.start_step(host->calls[call].launch);
      found.stops.push_back(
          {step, call,
           is_end ? "The program's end" : fmt::format("Call {} of {}", call + 1, host->calls.size())});
    }
  }
  add_steps_while([](const replay::Step&) { return true; });

  const auto place_of = [&](const Stop& named) -> std::size_t {
    const auto stop = std::ranges::find_if(found.stops, [&](const Stop& each) {
      return each.call == named.call && (named.call || each.step == named.step);
    });
    return stop == found.stops.end() ? 0 : stop - found.stops.begin();
  };
  found.opening = place_of(opening);
  found.then = std::max(place_of(then), found.opening);
  return found;
}

}  // namespace warpwalk::web
