// What a learner has done, and the text of its file. docs/file-formats.md describes that.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace warpwalk::progress {

constexpr int progress_file_version = 1;

struct PageKey {
  std::string lesson;  // A shipped one's name, or a lecturer's absolute path.
  std::string page;    // Its id.

  auto operator<=>(const PageKey&) const = default;
};

struct PredictionRecord {
  std::string answer;  // The latest. Empty if the learner has only given up.
  bool right_first_time = false;

  bool operator==(const PredictionRecord&) const = default;
};

// Of a page that has been seen.
struct PageRecord {
  std::optional<PredictionRecord> predicted;
  std::vector<std::string>
      texts;  // Of an exercise, the newest first. Others were set aside, or are from another window.
  std::optional<std::string> passed;  // The latest text that did.
  std::size_t hints = 0;              // How many were asked for.

  void predict(const std::string& answer, bool right);
  // `after` was made from `before`, which it replaces. Every other text stays.
  void edit(const std::string& before, const std::string& after);

  bool operator==(const PageRecord&) const = default;
};

struct CourseProgress {
  std::map<PageKey, PageRecord> pages;
  std::vector<PageKey> recent;  // The last page of each lesson, the latest first.

  void visit(const PageKey& key);
  [[nodiscard]] const PageRecord* find(const PageKey& key) const;

  bool operator==(const CourseProgress&) const = default;
};

enum class ProgressFault : std::uint8_t { damaged, newer };

std::string encode_course_progress(const CourseProgress& progress);
std::variant<CourseProgress, ProgressFault> decode_course_progress(std::string_view text);

}  // namespace warpwalk::progress
