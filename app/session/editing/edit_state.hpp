// What the editing panels show and change, and what they ask of whoever keeps the files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/session/editing/launch_form.hpp"
#include "app/session/editing/line_notes.hpp"
#include "app/session/editing/text_buffer.hpp"

namespace warpwalk::editing {

struct EditState {
  std::filesystem::path source;  // Empty if there is nothing to edit, as with a trace.
  bool shipped = false;
  TextBuffer buffer;
  std::string file_text;  // The buffer's text when it has no edits.
  std::string kept_text;  // What would survive a crash.

  bool conflict = false;  // The file changed too, and the user has yet to choose.
  bool has_other_draft = false;
  std::string message;

  std::string compiled_text;  // What the notes are about.
  std::vector<LineNote> notes;

  LaunchForm form;
  std::size_t form_field = 0;  // The one that has the keyboard.
  bool form_open = false;
  bool editor_open = false;

  [[nodiscard]] bool edited() const { return buffer.text() != file_text; }
};

enum class EditAction : std::uint8_t {
  keep_draft,
  run,
  launch,  // Run with the form's values.
  save,
  reset,
  keep_mine,
  take_file,
  other_draft,
};

struct EditCommands {
  std::vector<EditAction> actions;
  std::optional<std::string> open;  // A file's path.
};

}  // namespace warpwalk::editing
