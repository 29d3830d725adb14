// Choosing a file to open: one folder's listing, narrowed by what is typed.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/session/editing/text_buffer.hpp"

namespace warpwalk::editor {

struct FolderEntry {
  std::string name;
  bool is_folder = false;
};

class FileBrowser {
 public:
  explicit FileBrowser(const std::filesystem::path& folder) { enter(folder); }

  // A name, or a path from the folder, from "/" or from "~/". Call refresh() after changing it.
  editing::TextBuffer typed;
  void refresh();

  // The folder that is listed, which follows a typed path.
  [[nodiscard]] const std::filesystem::path& folder() const { return listed_; }

  // Folders, then source, .json and .wwt files, that start with the name being typed.
  [[nodiscard]] const std::vector<FolderEntry>& entries() const { return entries_; }
  [[nodiscard]] std::size_t selected() const { return selected_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }

  void select(std::ptrdiff_t entry);
  void go_up() { enter(listed_.parent_path()); }

  // Types the rest of the selected name.
  void complete();

  // Goes into the selected folder, or returns the selected file.
  std::optional<std::filesystem::path> choose();

 private:
  void enter(const std::filesystem::path& folder);

  std::filesystem::path base_;
  std::filesystem::path listed_;
  std::string name_start_;
  std::vector<FolderEntry> entries_;
  std::size_t selected_ = 0;
  std::string problem_;
};

}  // namespace warpwalk::editor
