// All that the window shows: one kernel or two, and how.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "visualizer/panels/preferences.hpp"
#include "visualizer/panels/workspace.hpp"

namespace warpwalk {

// What stands in sight when the window is too narrow for everything.
enum class Pane : std::uint8_t { notes, diagram, source };

struct Desk {
  Workspace main;
  std::optional<Workspace> compared;
  Preferences preferences;
  std::string preferences_note;  // Why they are not saved. Empty if they are.
  bool presenting = false;
  Pane pane = Pane::diagram;
};

struct DeskCommands {
  Commands main;
  Commands compared;
  std::optional<std::size_t> compare_with;  // Into the main workspace's entries.
  bool stop_comparing = false;
  bool quit = false;
};

}  // namespace warpwalk
