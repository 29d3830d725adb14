#include "visualizer/diagrams/estimates.hpp"

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::diagrams {
namespace {

// Of the launches that match a traced one best, the costliest.
std::size_t launch_like(const results::RunEstimate& run, std::string_view kernel, Dim3 grid) {
  const auto rank = [&](const results::LaunchEstimate& launch) {
    const bool is_same = launch.kernel == kernel;
    return std::pair(static_cast<int>(is_same) + static_cast<int>(is_same && launch.grid == grid),
                     launch.estimate_us * static_cast<double>(launch.repeats));
  };
  return static_cast<std::size_t>(std::ranges::max_element(run.launches, {}, rank) - run.launches.begin());
}

std::size_t launch_of_step(const results::RunEstimate& run, const replay::Replay& replay,
                           std::uint32_t step) {
  if (replay.steps().empty()) return launch_like(run, "", {});
  const std::uint32_t launch = replay.steps().at(step).launch;
  const std::string& kernel = replay.kernel(launch).name;
  if (run.launches.size() == replay.trace().launches.size() && run.launches[launch].kernel == kernel)
    return launch;
  // At another size, a grid that happens to be the same is of another pass.
  return launch_like(run, kernel, replay.trace().host ? replay.launch(launch).config.grid : Dim3{0, 0, 0});
}

std::optional<EstimateChoice> choice_in(const results::Estimate& estimate, std::size_t run) {
  if (run >= estimate.runs.size() || estimate.runs[run].launches.empty()) return std::nullopt;
  return EstimateChoice{&estimate, run};
}

}  // namespace

std::string Estimates::why_none() const {
  if (busy) return "Estimating the optimised build…";
  if (latest) return "Nothing was launched, so there is nothing to estimate.";
  return note.empty() ? "This run has no estimate." : note;
}

std::optional<EstimateChoice> choose_estimate(const Estimates& estimates, const replay::Replay& replay,
                                              std::uint32_t step, const Selection& selection) {
  if (!estimates.latest || estimates.latest->runs.empty()) return std::nullopt;
  const std::vector<results::RunEstimate>& runs = estimates.latest->runs;
  std::size_t usual = runs.size() / 2;
  for (std::size_t k = 0; k < runs.size() && !replay.steps().empty(); ++k) {
    if (!runs[k].launches.empty() && runs[k].launches[0].block == replay.launch(0).config.block) usual = k;
  }
  const auto turned_to = [&](const char* key, std::size_t count, std::size_t otherwise) {
    return static_cast<std::size_t>(choose_page(selection, key, count, 1, otherwise).number);
  };
  std::optional<EstimateChoice> choice =
      choice_in(*estimates.latest, turned_to(estimated_run_key, runs.size(), usual));
  if (!choice) return std::nullopt;
  const results::RunEstimate& run = choice->run();
  choice->launch_index =
      turned_to(estimated_launch_key, run.launches.size(), launch_of_step(run, replay, step));
  return choice;
}

std::optional<EstimateChoice> counterpart(const results::Estimate& estimate, const EstimateChoice& like) {
  std::optional<EstimateChoice> choice =
      choice_in(estimate, std::min(like.run_index, estimate.runs.size() - 1));
  if (!choice) return std::nullopt;
  choice->launch_index = choice->run().launches.size() == like.run().launches.size()
                             ? like.launch_index
                             : launch_like(choice->run(), like.launch().kernel, like.launch().grid);
  return choice;
}

bool is_drawn_size(const EstimateChoice& choice, const Trace& trace) {
  const results::LaunchEstimate& first = choice.run().launches.front();
  return trace.host || std::ranges::any_of(trace.launches, [&](const Launch& drawn) {
           return drawn.config.grid == first.grid && drawn.config.block == first.block;
         });
}

std::optional<Place> place_in_trace(const results::RunEstimate& run, Place place, const Trace& trace) {
  if (place.line == 0 || place.file >= run.files.size()) return std::nullopt;
  const auto file = std::ranges::find(trace.files, run.files[place.file].text, &SourceFile::text);
  if (file == trace.files.end()) return std::nullopt;
  return Place{static_cast<std::uint32_t>(file - trace.files.begin()), place.line};
}

}  // namespace warpwalk::diagrams
