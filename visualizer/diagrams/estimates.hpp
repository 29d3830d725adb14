// What the Speed and Code views are given, and which of an estimate's runs and launches they show.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/view_kind.hpp"
#include "kernels/timing/results/estimate.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk::diagrams {

constexpr bool shows_estimate(ViewKind view) { return view == ViewKind::speed || view == ViewKind::code; }

// The Speed view's pages, by the names that flags and lessons give them.
enum class SpeedPart : std::uint8_t { overview, units, blocks, roofline, scheduler, lines };
constexpr auto speed_part_names =
    std::to_array<std::string_view>({"overview", "units", "blocks", "roofline", "scheduler", "lines"});

// Keys of Selection::pages. These three are about no step or thread, so they outlast both.
constexpr const char* speed_part_key = "speed part";
constexpr const char* estimated_run_key = "estimated run";
constexpr const char* scheduler_warps_key = "scheduler warps";
constexpr std::array<const char*, 3> lasting_keys{speed_part_key, estimated_run_key, scheduler_warps_key};

constexpr const char* estimated_launch_key = "estimated launch";
// Its page is one of Estimates::cards. Turning to it asks for a new estimate.
constexpr const char* card_key = "card";

struct EarlierTry {
  std::uint32_t number = 0;  // From 1.
  std::shared_ptr<const results::Estimate> estimate;
};

// Of one input.
struct Estimates {
  std::shared_ptr<const results::Estimate> latest;  // Null if there is none.
  std::string note;                                 // Why not. May be empty.
  bool busy = false;                                // One is being made. `latest` is still of the same code.
  std::vector<EarlierTry> tries;                    // On the same card, the oldest first.
  std::vector<results::CardSummary> cards;          // To choose from.
  std::uint32_t revision = 0;                       // Rises with every change.

  // A sentence, for where `latest` is null.
  [[nodiscard]] std::string why_none() const;
};

// One launch of one run.
struct EstimateChoice {
  const results::Estimate* estimate = nullptr;
  std::size_t run_index = 0;
  std::size_t launch_index = 0;

  [[nodiscard]] const results::RunEstimate& run() const { return estimate->runs.at(run_index); }
  [[nodiscard]] const results::LaunchEstimate& launch() const { return run().launches.at(launch_index); }
  [[nodiscard]] const compiler::KernelCode& code() const { return run().kernels.at(launch().code); }
};

// What the user turned to. Else the run whose blocks are like the trace's or the middle one, and the step's
// launch or the costliest. None if there is no estimate, or it has no launch.
std::optional<EstimateChoice> choose_estimate(const Estimates& estimates, const replay::Replay& replay,
                                              std::uint32_t step, const Selection& selection);

// What stands for `like` in another estimate of the same input.
std::optional<EstimateChoice> counterpart(const results::Estimate& estimate, const EstimateChoice& like);

// Whether the run begins with a launch of a shape that the trace has too.
bool is_drawn_size(const EstimateChoice& choice, const Trace& trace);

// An estimate numbers its files apart from the trace. None if the trace lacks the file.
std::optional<Place> place_in_trace(const results::RunEstimate& run, Place place, const Trace& trace);

}  // namespace warpwalk::diagrams
