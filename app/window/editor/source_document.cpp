#include "app/window/editor/source_document.hpp"

#include <fmt/format.h>

#include "kernels/base/encoding.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"

namespace warpwalk::editor {

namespace fs = std::filesystem;

void SourceDocument::open(const fs::path& source) {
  keep_draft();
  store_.release();
  state_ = {.editor_open = state_.editor_open};
  std::error_code ignored;
  state_.source = source;
  if (!fs::is_regular_file(source, ignored) || !read_disk()) {
    state_ = {};
    return;
  }
  const fs::path path = fs::weakly_canonical(source, ignored);
  const fs::path shipped = path.lexically_relative(fs::weakly_canonical(system::product_path(""), ignored));
  state_.shipped = shipped.string().starts_with("kernels/") || shipped.string().starts_with("lessons/");
  key_ = (state_.shipped ? shipped : path).string();
  base_ = disk_;
  state_.buffer = editing::TextBuffer(disk_);
  state_.kept_text = state_.file_text;

  std::optional<Draft> draft = store_.adopt(key_);
  if (unwritten_.contains(key_)) draft = unwritten_.at(key_);
  if (draft) restore(*draft);
  state_.has_other_draft = store_.has_free_draft(key_);
  if (std::string notice = store_.take_notice(); !notice.empty()) {
    state_.message = std::move(notice);
    state_.editor_open = true;
  }
}

bool SourceDocument::read_disk() {
  try {
    const std::string bytes = system::disk().bytes(state_.source, source_limit);
    state_.file_text = decode_source(bytes, state_.source.string());
    converted_ = editing::TextBuffer(bytes).text() != state_.file_text;
    disk_ = converted_ ? in_utf8(bytes).value_or(bytes) : bytes;
    if (editing::TextBuffer(disk_).text() != state_.file_text) disk_ = state_.file_text;
    return true;
  } catch (const InputError& error) {
    state_.message = error.what();
    return false;
  }
}

void SourceDocument::restore(const Draft& draft) {
  state_.buffer.load(draft.text);
  base_ = draft.base;
  state_.conflict = editing::TextBuffer(base_).text() != state_.file_text;
  if (state_.edited()) state_.message = "Your unsaved edits are back.";
  keep_draft();
  state_.editor_open |= state_.conflict;
}

bool SourceDocument::reload() {
  const bool was_edited = state_.edited();
  const std::string before = disk_;
  if (state_.source.empty() || !read_disk() || disk_ == before) return false;
  state_.message.clear();
  if (was_edited) {
    state_.conflict = editing::TextBuffer(base_).text() != state_.file_text;
  } else {
    state_.buffer.load(disk_);
  }
  keep_draft();
  state_.editor_open |= state_.conflict;
  return !state_.edited();
}

void SourceDocument::keep_draft() {
  if (state_.source.empty()) return;
  state_.kept_text = state_.buffer.text();
  const auto earlier = unwritten_.extract(key_);
  if (!state_.edited()) {
    base_ = disk_;
    state_.conflict = false;
    store_.discard();
    return;
  }
  const Draft draft{key_, base_, state_.buffer.file_contents()};
  try {
    store_.keep(draft);
    if (earlier) state_.message = "Your unsaved edits are kept as a draft again.";
  } catch (const InputError& error) {
    unwritten_[key_] = draft;
    // Said once for each text, so that it does not hide later news.
    if (!earlier || earlier.mapped() != draft)
      state_.message = fmt::format("Unsaved edits will end with this window: {}", error.what());
  }
}

bool SourceDocument::may_close(Closing what) {
  keep_draft();
  // Those of files that were open earlier.
  std::erase_if(unwritten_, [&](const auto& entry) {
    try {
      DraftStore(data_).keep(entry.second);
      return true;
    } catch (const InputError&) {
      return false;
    }
  });
  const Warning warning{what, unwritten_};
  if (unwritten_.empty() || std::exchange(warned_of_, warning) == warning) return true;
  state_.message = fmt::format(
      "Your edits to {} could not be kept anywhere. Make room and save them, or copy them. Doing this again "
      "loses them.",
      fs::path(unwritten_.contains(key_) ? key_ : unwritten_.begin()->first).filename().string());
  state_.editor_open = !state_.source.empty();
  return false;
}

void SourceDocument::save() {
  if (state_.shipped) {
    state_.message = "A shipped kernel's file is never changed. Your edits stay until you reset it.";
    return;
  }
  // The watcher may be late, or blind to another machine's write.
  std::error_code ignored;
  const bool is_there = fs::exists(state_.source, ignored);
  if (is_there) reload();
  if (state_.conflict || (is_there && (!read_disk() || !state_.edited()))) return;
  try {
    system::write_file(state_.source, state_.buffer.file_contents());
  } catch (const InputError& error) {
    keep_draft();
    state_.message = fmt::format("Not saved: {}. {}", error.what(),
                                 unwritten_.contains(key_) ? "Your edits will end with this window."
                                                           : "Your edits are kept as a draft.");
    return;
  }
  disk_ = state_.buffer.file_contents();
  state_.file_text = state_.buffer.text();
  state_.message = std::exchange(converted_, false) ? "Saved, now as UTF-8." : "Saved.";
  keep_draft();
}

void SourceDocument::set_aside(const char* whose, const std::string& contents) {
  try {
    state_.message =
        fmt::format("{} is kept as {}", whose, store_.set_aside(state_.source, contents).string());
  } catch (const InputError& error) {
    state_.message = fmt::format("{} could not be set aside: {}", whose, error.what());
  }
}

void SourceDocument::reset() {
  if (!state_.edited()) return;
  state_.buffer.load(disk_);
  state_.message = "Your edits are gone. Ctrl+Z brings them back.";
  keep_draft();
}

void SourceDocument::keep_mine() {
  if (!std::exchange(state_.conflict, false)) return;
  set_aside("The file's version", disk_);
  base_ = disk_;
  keep_draft();
}

void SourceDocument::take_file() {
  if (!state_.conflict) return;
  const std::string mine = state_.buffer.file_contents();
  set_aside("Your version", mine);
  state_.buffer.load(disk_);
  keep_draft();
}

void SourceDocument::show_other_draft() {
  if (!state_.has_other_draft) return;
  keep_draft();
  if (const std::optional<Draft> draft = store_.adopt(key_)) restore(*draft);
  state_.has_other_draft = store_.has_free_draft(key_);
}

}  // namespace warpwalk::editor
