
#include <algorithm>

#include "kernels/base/words.hpp"
#include "kernels/launch/spec/expression.hpp"
#include "kernels/launch/spec/json_reading.hpp"
#include "lessons/engine/lesson/page_file.hpp"
#include "lessons/engine/lesson/prose.hpp"
#include "messages/lessons.hpp"

namespace warpwalk::lesson {

spec::InputValue read_prose(const spec::JsonNode& node, bool has_figures) {
  std::vector<const spec::JsonNode*> lines;
  if (node.kind != spec::JsonNode::Kind::array) lines.push_back(&node);
  for (const spec::JsonNode& line : node.items) lines.push_back(&line);
  spec::InputValue prose{node.key, "", node.file, node.line};
  bool parted = false;
  for (const spec::JsonNode* line : lines) {
    const std::string_view text = words::trim(line->string());
    if (!text.empty() && !prose.text.empty()) prose.text += parted || text.starts_with("- ") ? '\n' : ' ';
    prose.text += text;
    parted = text.empty();
  }
  const FigureFiller parse = [](const std::string& expression) {
    try {
      std::ignore = spec::parse_formula(expression);
    } catch (const InputError& error) {
      throw InputError(msg::in_figure(expression, error.message()));
    }
    return std::string();
  };
  prose.blame([&] { return set_prose(prose.text, {}, has_figures ? parse : FigureFiller()); });
  return prose;
}

spec::InputValue prose_or_empty(const spec::JsonNode& object, const std::string& key, bool has_figures) {
  const spec::JsonNode* node = object.find(key);
  return node != nullptr ? read_prose(*node, has_figures)
                         : spec::InputValue{key, "", object.file, object.line};
}

Glossary read_terms(const spec::JsonNode& root) {
  Glossary terms;
  for (const spec::JsonNode& node : spec::items_of(root, "terms")) {
    node.allow_only({"term", "forms", "meaning"});
    Term term{node.at("term").string(),
              {},
              plain_text(set_prose(read_prose(node.at("meaning"), false).text, {})),
              std::filesystem::path(root.file).stem()};
    term.forms.push_back(term.term);
    for (const spec::JsonNode& form : spec::items_of(node, "forms")) term.forms.push_back(form.string());
    if (term.meaning.empty() || std::ranges::any_of(term.forms, &std::string::empty))
      node.fail(msg::empty_term());
    terms.push_back(std::move(term));
  }
  return terms;
}

Lesson read_lesson(const std::filesystem::path& file, const Files& files) {
  const spec::JsonNode root = spec::read_json(file, files);
  spec::check_version(root, "lesson", lesson_file_version);
  root.allow_only({"version", "number", "title", "summary", "notes", "terms", "pages"});
  Lesson lesson{
      .file = file,
      .name = file.stem(),
      .number = spec::given_or_empty(root, "number").text,
      .title = root.at("title").string(),
      .summary = plain_text(set_prose(prose_or_empty(root, "summary", false).text, {})),
      .notes = prose_or_empty(root, "notes", false),
      .is_shipped = files.is_same(files.absolute(file).parent_path(), files.product("lessons/course")),
      .terms = read_terms(root)};
  lesson.progress_key = lesson.is_shipped ? lesson.name : files.absolute(file).string();
  for (const spec::JsonNode& node : root.at("pages").array()) {
    LessonPage page = read_page(node);
    if (const auto twin = std::ranges::find(lesson.pages, page.id, &LessonPage::id);
        twin != lesson.pages.end()) {
      node.fail(msg::page_name_taken(twin->line, page.id));
    }
    lesson.pages.push_back(std::move(page));
  }
  if (lesson.pages.empty()) root.at("pages").fail(msg::no_pages());
  return lesson;
}

}  // namespace warpwalk::lesson
