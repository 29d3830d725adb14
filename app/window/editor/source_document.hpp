// One source file in the editor: what the disk holds, what the user has made of it, and the draft between.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "app/session/editing/edit_state.hpp"
#include "app/window/editor/draft_store.hpp"

namespace warpwalk::editor {

enum class Closing : std::uint8_t { workspace, window };

// Nothing here throws: trouble becomes the state's message.
class SourceDocument {
 public:
  SourceDocument(editing::EditState& state, std::optional<std::filesystem::path> data)
      : state_(state), data_(std::move(data)), store_(data_) {}

  // Keeps the edits to the file that was open, and brings back any to this one. An empty path opens nothing.
  void open(const std::filesystem::path& source);

  // Reads the file again. Returns whether that changed the text in the editor.
  bool reload();

  // False, with a message, the first time that closing `what` would lose these very edits.
  bool may_close(Closing what);

  void keep_draft();
  void save();
  void reset();
  void keep_mine();
  void take_file();
  void show_other_draft();

 private:
  using Warning = std::pair<Closing, std::map<std::string, Draft>>;

  bool read_disk();
  void restore(const Draft& draft);
  void set_aside(const char* whose, const std::string& contents);

  editing::EditState& state_;
  std::optional<std::filesystem::path> data_;
  DraftStore store_;
  std::string key_;   // Draft::source.
  std::string disk_;  // As last read or written, in UTF-8.
  std::string base_;  // Differs from that only in a conflict.
  bool converted_ = false;
  std::map<std::string, Draft> unwritten_;  // Drafts that could not be kept last as long as the window.
  Warning warned_of_;
};

}  // namespace warpwalk::editor
