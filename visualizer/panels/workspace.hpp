// What the panels show, and what they ask of whoever runs the kernels.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/launch/spec/description.hpp"
#include "kernels/timing/result.hpp"
#include "visualizer/panels/player.hpp"

namespace warpwalk {

struct PickerEntry {
  std::string input;
  std::string title;
};

struct Problem {
  Diagnostic diagnostic;
  std::string source_line;  // Empty if there is none to show.
};

struct Workspace {
  std::vector<PickerEntry> entries;
  std::size_t entry = 0;  // The one that is open.

  Description description;
  std::map<std::string, std::int64_t> values;  // Where the sliders stand, which may be ahead of the run.
  Player player;

  std::string activity;  // What is being worked on. Empty when nothing is.
  std::vector<Problem> errors;
  std::vector<Diagnostic> warnings;
  std::vector<std::string> notices;

  std::optional<Timing> timing;
  std::string timing_note;  // Why there is none.
  bool timing_busy = false;
};

struct Commands {
  std::optional<std::size_t> open;  // Into Workspace::entries.
  std::map<std::string, std::int64_t> set;
  bool run_again = false;
  bool cancel = false;
  bool cancel_timing = false;
  bool quit = false;
};

}  // namespace warpwalk
