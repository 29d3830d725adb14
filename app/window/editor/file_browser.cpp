#include "app/window/editor/file_browser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "kernels/base/language.hpp"
#include "kernels/base/words.hpp"
#include "kernels/system/locations.hpp"

namespace warpwalk::editor {
namespace {

namespace fs = std::filesystem;

bool can_be_opened(const fs::path& file) {
  const std::string extension = words::lower_case(file.extension().string());
  return is_kernel_file(file) || extension == ".json" || extension == ".wwt";
}

fs::path tidied(const fs::path& folder) {
  std::error_code no_working_folder;
  return (fs::absolute(folder.empty() ? "." : folder, no_working_folder) / "")
      .lexically_normal()
      .parent_path();
}

}  // namespace

void FileBrowser::enter(const fs::path& folder) {
  base_ = tidied(folder);
  typed = {};
  refresh();
}

void FileBrowser::refresh() {
  std::string path = typed.text();
  if (path.starts_with("~/")) path.replace(0, 1, system::environment_variable("HOME").value_or("~"));
  name_start_ = fs::path(path).filename().string();
  listed_ = tidied(base_ / fs::path(path).parent_path());
  entries_.clear();
  problem_.clear();

  const std::string start = words::lower_case(name_start_);
  if (listed_.has_relative_path() && std::string_view("..").starts_with(start))
    entries_.push_back({"..", true});
  std::error_code error;
  for (fs::directory_iterator entry(listed_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (!words::lower_case(name).starts_with(start) || (name.starts_with('.') && start.empty())) continue;
    std::error_code broken_link;
    const bool is_folder = entry->is_directory(broken_link);
    if (is_folder || (entry->is_regular_file(broken_link) && can_be_opened(name)))
      entries_.push_back({name, is_folder});
  }
  if (error) problem_ = fmt::format("This folder cannot be read: {}.", error.message());
  std::ranges::sort(entries_, {}, [](const FolderEntry& entry) {
    return std::tuple(entry.name != "..", !entry.is_folder, words::lower_case(entry.name), entry.name);
  });
  const auto exact = std::ranges::find(entries_, name_start_, &FolderEntry::name);
  const bool skips_parent = !entries_.empty() && entries_.front().name == "..";
  select(exact != entries_.end() ? exact - entries_.begin() : static_cast<std::ptrdiff_t>(skips_parent));
}

void FileBrowser::select(std::ptrdiff_t entry) {
  selected_ =
      static_cast<std::size_t>(std::max<std::ptrdiff_t>(std::min(entry, std::ssize(entries_) - 1), 0));
}

void FileBrowser::complete() {
  if (entries_.empty()) return;
  const FolderEntry& entry = entries_[selected_];
  typed.move_to(typed.text().size() - name_start_.size());
  typed.move(editing::CursorMove::bottom, true);
  typed.paste(entry.name + (entry.is_folder ? "/" : ""));
  refresh();
}

std::optional<fs::path> FileBrowser::choose() {
  if (entries_.empty()) {
    std::error_code unreadable;
    if (!problem_.empty()) return std::nullopt;
    problem_ = fs::exists(listed_ / name_start_, unreadable)
                   ? "Choose a source file (.cu, .hip, .cl), a launch file (.json) or a trace (.wwt)."
                   : fmt::format("There is no '{}' in this folder.", name_start_);
    return std::nullopt;
  }
  fs::path path = listed_ / entries_[selected_].name;
  if (!entries_[selected_].is_folder) return path;
  enter(path);
  return std::nullopt;
}

}  // namespace warpwalk::editor
