#include "lessons/engine/lesson/course.hpp"

#include <algorithm>

#include "kernels/base/words.hpp"
#include "kernels/launch/spec/json_reading.hpp"
#include "lessons/engine/lesson/page_file.hpp"
#include "messages/lessons.hpp"

namespace warpwalk::lesson {
namespace {

std::filesystem::path shipped_course_file(const Files& files) {
  return files.product("lessons/course/course.json");
}

// A lesson's own meaning of a term comes before the shipped one.
void gather_glossary(Course& course, const Files& files) {
  std::map<std::string, Term> terms;
  const auto add = [&](const Glossary& some) {
    for (const Term& term : some) terms.emplace(words::lower_case(term.term), term);
  };
  for (const Lesson& lesson : course.lessons) add(lesson.terms);
  const spec::JsonNode shipped = spec::read_json(shipped_course_file(files), files);
  for (const spec::JsonNode& part : shipped.at("parts").array()) {
    for (const spec::JsonNode& lesson : part.at("lessons").array()) {
      add(read_terms(spec::read_json(spec::path_in(lesson), files)));
    }
  }
  for (auto& [key, term] : terms) course.glossary.push_back(std::move(term));
}

Course read_course(const spec::JsonNode& root) {
  const Files& files = *root.files;
  spec::check_version(root, "course", lesson_file_version);
  root.allow_only({"version", "title", "parts", "core"});
  Course course{root.at("title").string()};
  for (const spec::JsonNode& part : root.at("parts").array()) {
    part.allow_only({"title", "lessons"});
    const std::size_t first = course.lessons.size();
    for (const spec::JsonNode& file : part.at("lessons").array()) {
      Lesson lesson = read_lesson(spec::present_file(file), files);
      if (std::ranges::count(course.lessons, lesson.name, &Lesson::name) != 0)
        file.fail(msg::lesson_name_taken(lesson.name));
      course.lessons.push_back(std::move(lesson));
    }
    course.parts.push_back({part.at("title").string(), first, course.lessons.size()});
  }
  if (course.lessons.empty()) root.at("parts").fail(msg::no_lessons());
  for (const spec::JsonNode& file : spec::items_of(root, "core")) {
    const auto lesson = std::ranges::find(course.lessons, spec::path_in(file), &Lesson::file);
    if (lesson == course.lessons.end()) file.fail(msg::lesson_in_no_part(file.text));
    lesson->is_core = true;
  }
  gather_glossary(course, files);
  return course;
}

// By name or number. "16" also finds "16a".
std::size_t lesson_called(const Course& course, const std::string& wanted) {
  std::vector<std::string> names;
  for (std::size_t k = 0; k < course.lessons.size(); ++k) {
    const Lesson& lesson = course.lessons[k];
    if (lesson.name == wanted || lesson.number == wanted || lesson.number == wanted + "a") return k;
    names.push_back(lesson.name);
  }
  throw InputError(msg::no_such_lesson(wanted, names));
}

}  // namespace

bool names_a_course(const std::string& input, const Files& files) {
  if (input == "course" || input.starts_with(lesson_prefix)) return true;
  if (!words::lower_case(input).ends_with(".json")) return false;
  try {
    const spec::JsonNode root = spec::read_json(input, files);
    // Even with its main key misspelt, a lesson has none of a launch file's and some of its own.
    const auto has = [&](std::string_view key) { return root.find(key) != nullptr; };
    const std::array own{"page", "part", "lessons", "core", "summary", "number", "notes", "terms", "starter"};
    const auto lists_titles = [](const spec::JsonNode& member) {
      return member.kind == spec::JsonNode::Kind::array && !member.items.empty() &&
             member.items.front().kind == spec::JsonNode::Kind::object &&
             member.items.front().find("title") != nullptr;
    };
    return has("pages") || has("parts") ||
           (!has("source") && !has("launches") &&
            (std::ranges::any_of(own, has) || std::ranges::any_of(root.members(), lists_titles)));
  } catch (const InputError&) {
    return false;  // Reading it as a launch file gives the same error.
  }
}

Course shipped_course(const Files& files) {
  return read_course(spec::read_json(shipped_course_file(files), files));
}

Course find_course(const std::string& input, const Files& files) {
  if (input == "course") return shipped_course(files);
  if (input.starts_with(lesson_prefix)) {
    Course course = shipped_course(files);
    course.chosen = lesson_called(course, input.substr(lesson_prefix.size()));
    return course;
  }
  const spec::JsonNode root = spec::read_json(input, files);
  if (root.find("starter") != nullptr) root.fail(msg::exercise_not_lesson());
  for (const char* key : {"parts", "part", "lessons", "core"}) {
    if (root.find(key) != nullptr && root.find("pages") == nullptr) return read_course(root);
  }
  Course course{.lessons = {read_lesson(input, files)}, .chosen = 0};
  course.title = course.lessons.front().title;
  course.parts = {{course.title, 0, 1}};
  gather_glossary(course, files);
  return course;
}

}  // namespace warpwalk::lesson
