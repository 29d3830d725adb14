#include "lessons/engine/progress/course_progress.hpp"

#include <nlohmann/json.hpp>

namespace warpwalk::progress {
namespace {

using ProgressJson = nlohmann::ordered_json;

ProgressJson record_to_json(const PageKey& key, const PageRecord& record) {
  ProgressJson json{{"lesson", key.lesson}, {"page", key.page}};
  if (record.predicted) {
    json["prediction"] = {{"answer", record.predicted->answer},
                          {"right_first_time", record.predicted->right_first_time}};
  }
  if (!record.texts.empty()) json["texts"] = record.texts;
  if (record.passed) json["passed"] = *record.passed;
  if (record.hints > 0) json["hints"] = record.hints;
  return json;
}

PageKey key_from_json(const ProgressJson& json) {
  return {json.at("lesson").get<std::string>(), json.at("page").get<std::string>()};
}

PageRecord record_from_json(const ProgressJson& json) {
  PageRecord record{.texts = json.value("texts", std::vector<std::string>{}),
                    .hints = json.value("hints", std::size_t{0})};
  if (json.contains("passed")) record.passed = json.at("passed").get<std::string>();
  if (json.contains("prediction")) {
    const ProgressJson& predicted = json.at("prediction");
    record.predicted = {predicted.at("answer").get<std::string>(),
                        predicted.at("right_first_time").get<bool>()};
  }
  return record;
}

}  // namespace

void PageRecord::predict(const std::string& answer, bool right) {
  if (!predicted) predicted = {answer, right};
  if (!answer.empty()) predicted->answer = answer;
}

void PageRecord::edit(const std::string& before, const std::string& after) {
  std::erase_if(texts, [&](const std::string& text) { return text == before || text == after; });
  texts.insert(texts.begin(), after);
}

void CourseProgress::visit(const PageKey& key) {
  pages.try_emplace(key);
  std::erase_if(recent, [&](const PageKey& other) { return other.lesson == key.lesson; });
  recent.insert(recent.begin(), key);
}

const PageRecord* CourseProgress::find(const PageKey& key) const {
  const auto found = pages.find(key);
  return found == pages.end() ? nullptr : &found->second;
}

std::string encode_course_progress(const CourseProgress& progress) {
  ProgressJson json{{"version", progress_file_version},
                    {"recent", ProgressJson::array()},
                    {"pages", ProgressJson::array()}};
  for (const PageKey& key : progress.recent) json["recent"].push_back(record_to_json(key, {}));
  for (const auto& [key, record] : progress.pages) json["pages"].push_back(record_to_json(key, record));
  return json.dump(1, ' ', false, ProgressJson::error_handler_t::replace) + '\n';
}

std::variant<CourseProgress, ProgressFault> decode_course_progress(std::string_view text) {
  try {
    const ProgressJson json = ProgressJson::parse(text);
    const ProgressJson& version = json.at("version");
    if (version.is_number() && version > progress_file_version) return ProgressFault::newer;
    if (version != progress_file_version || !json.at("recent").is_array() || !json.at("pages").is_array())
      return ProgressFault::damaged;
    CourseProgress progress;
    for (const ProgressJson& key : json.at("recent")) progress.recent.push_back(key_from_json(key));
    for (const ProgressJson& page : json.at("pages")) {
      if (!progress.pages.emplace(key_from_json(page), record_from_json(page)).second)
        return ProgressFault::damaged;
    }
    return progress;
  } catch (const ProgressJson::exception&) {
    return ProgressFault::damaged;
  }
}

}  // namespace warpwalk::progress
