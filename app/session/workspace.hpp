// What the panels show, and what they ask of whoever runs the kernels.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/session/editing/edit_state.hpp"
#include "app/session/fixes/tested_fix.hpp"
#include "app/session/origin_trail.hpp"
#include "app/session/player.hpp"
#include "kernels/base/error.hpp"
#include "kernels/launch/spec/description.hpp"
#include "kernels/run/other_order.hpp"
#include "kernels/timing/results/result.hpp"
#include "visualizer/diagrams/overlays.hpp"

namespace warpwalk::session {

struct PickerEntry {
  std::string input;
  std::string title;
};

struct Problem {
  Diagnostic diagnostic;
  std::string source_line;  // Empty if there is none to show.
};

// The search for an order of threads in which a race changes the result.
struct OtherOrders {
  bool busy = false;
  std::optional<run::OrderSearch> found;
  std::string failure;
  std::optional<std::size_t> shown;  // Which of its runs is open in place of the first.

  [[nodiscard]] bool asked() const { return busy || found || !failure.empty(); }
};

// One open kernel.
struct Workspace {
  std::vector<PickerEntry> entries;
  std::size_t entry = 0;  // The one that is open.

  spec::Description description;
  std::map<std::string, std::int64_t> values;  // Where the sliders stand, which may be ahead of the run.
  Player player;
  editing::EditState editing;
  OriginTrail origin;
  OtherOrders orders;
  bool offers_orders = true;
  bool hides_fixes = false;  // They would give an exercise away.
  fixes::TestedFixes fixes;
  bool tries_fixes = false;  // They are still being tested.
  bool answer_shown = false;
  diagrams::Spotlight
      hovered;  // As of the last frame, so that panels light it up whichever is painted first.
  diagrams::Spotlight hovering;  // So far in this one.

  std::string activity;   // What is being worked on. Empty when nothing is.
  bool can_stop = false;  // A program is running, and Commands::cancel would keep its trace so far.
  std::vector<Problem> errors;
  std::vector<Diagnostic> warnings;
  std::vector<Message> notices;

  std::optional<results::Timing> timing;
  std::string timing_note;  // Why there is none.
  bool timing_busy = false;

  diagrams::Estimates estimates;
  std::string card;              // That the user chose. Empty for the request's own.
  bool shows_timed_run = false;  // Set by a front end with one thread, while that panel is in sight.
};

struct Commands {
  std::optional<std::size_t> open;  // Into Workspace::entries.
  std::map<std::string, std::int64_t> set;
  bool run_again = false;
  bool cancel = false;
  bool cancel_timing = false;
  bool try_orders = false;
  std::optional<std::size_t> show_order;  // Into OrderSearch::runs.
  bool leave_orders = false;              // Stops the search, and goes back to the first run.
  editing::EditCommands edit;
};

}  // namespace warpwalk::session
