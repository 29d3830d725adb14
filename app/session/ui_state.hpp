// All that the window shows: one kernel or two, and how.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/session/preferences.hpp"
#include "app/session/workspace.hpp"

namespace warpwalk::session {

// What stands in sight when the window is too narrow for everything.
enum class Pane : std::uint8_t { notes, diagram, source };

struct ExportProgress {
  enum class Stage : std::uint8_t { idle, file_exists, busy, saved, failed };

  Stage stage = Stage::idle;
  std::string message;
};

struct ExportCommand {
  std::string path;  // As typed. Its ending gives the format.
  bool replace = false;
};

struct UiState {
  Workspace main;
  std::optional<Workspace> compared;
  Preferences preferences;
  std::string preferences_note;  // Why they are not saved. Empty if they are.
  bool presenting = false;
  bool has_page = false;  // A lesson's page waits in the course.
  Pane pane = Pane::diagram;
  ExportProgress exporting;
  std::string card;  // The last that was chosen for either kernel.

  // Null if nothing is compared.
  [[nodiscard]] const Workspace* other_than(const Workspace& workspace) const {
    if (!compared) return nullptr;
    return &workspace == &main ? &*compared : &main;
  }

  // Two kernels are compared on one card.
  void share_card() {
    if (!main.card.empty() && main.card != card) {
      card = main.card;
    } else if (compared && !compared->card.empty()) {
      card = compared->card;
    }
    main.card = card;
    if (compared) compared->card = card;
  }
};

struct UiCommands {
  Commands main;
  Commands compared;
  std::optional<std::size_t> compare_with;  // Into the main workspace's entries.
  bool stop_comparing = false;
  std::optional<ExportCommand> export_to;
  bool cancel_export = false;
  bool to_map = false;  // Of the course.
  bool to_page = false;
  bool quit = false;
};

}  // namespace warpwalk::session
