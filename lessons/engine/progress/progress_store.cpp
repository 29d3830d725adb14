#include "lessons/engine/progress/progress_store.hpp"

#include <fmt/format.h>

#include <utility>

#include "kernels/base/error.hpp"
#include "messages/lessons.hpp"

namespace warpwalk::progress {

ProgressStore::ProgressStore(std::unique_ptr<ProgressStorage> storage) : storage_(std::move(storage)) {
  synchronise();
}

void ProgressStore::change(Change change) {
  unsaved_.push_back(std::move(change));
  synchronise();
}

std::optional<PageKey> ProgressStore::warn_of_closing() {
  if (!unsaved_.empty()) synchronise();
  std::vector<std::string> answers;
  std::optional<PageKey> page;
  for (const auto& [key, record] : progress_.pages) {
    const auto filed = filed_.pages.find(key);
    if (record.texts.empty() || (filed != filed_.pages.end() && filed->second.texts == record.texts))
      continue;
    answers.insert(answers.end(), record.texts.begin(), record.texts.end());
    page = key;
  }
  if (!page || std::exchange(warned_of_, answers) == answers) return std::nullopt;
  is_closing_ = true;
  return page;
}

std::string ProgressStore::notice() const {
  if (trouble_.empty()) return set_aside_;
  return (is_closing_ ? "Your answers could not be saved. Make room or copy them; closing again loses them. "
                      : "") +
         fmt::format("Your progress lasts only until this window closes: {}.", trouble_);
}

CourseProgress ProgressStore::read() {
  const std::optional<std::string> text = storage_->read();
  if (!text) return filed_;
  std::variant<CourseProgress, ProgressFault> decoded = decode_course_progress(*text);
  if (auto* progress = std::get_if<CourseProgress>(&decoded)) return std::move(*progress);
  if (std::get<ProgressFault>(decoded) == ProgressFault::newer)
    throw InputError(msg::newer_progress(storage_->name()));
  set_aside_ = fmt::format("Your progress file was damaged, so it is set aside as {} and a new one is begun.",
                           storage_->set_aside());
  return filed_;
}

void ProgressStore::synchronise() {
  const auto apply_unsaved = [this] {
    progress_ = filed_;
    for (const Change& unsaved : unsaved_) unsaved(progress_);
  };
  try {
    storage_->while_locked([&] {
      filed_ = read();
      apply_unsaved();
      if (!unsaved_.empty()) storage_->write(encode_course_progress(progress_));
    });
    filed_ = progress_;
    unsaved_.clear();
    trouble_.clear();
    is_closing_ = false;
  } catch (const std::runtime_error& error) {
    apply_unsaved();
    trouble_ = error.what();
  }
}

}  // namespace warpwalk::progress
