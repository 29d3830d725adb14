#include "lessons/engine/lesson/page_file.hpp"

#include "kernels/base/mapped.hpp"
#include "kernels/launch/spec/expression.hpp"
#include "kernels/launch/spec/json_reading.hpp"
#include "lessons/engine/lesson/moment.hpp"
#include "lessons/engine/lesson/page_runs.hpp"
#include "messages/exercises.hpp"
#include "messages/lessons.hpp"

namespace warpwalk::lesson {
namespace {

spec::InputValue checked_expression(spec::InputValue expression) {
  if (!expression.text.empty()) expression.blame([&] { return spec::parse_formula(expression.text); });
  return expression;
}

spec::InputValue required_expression(const spec::JsonNode& node) {
  if (node.text.empty() && node.items.empty()) node.fail(msg::empty_value(node.key));
  return checked_expression(spec::given(node));
}

Prediction read_prediction(const spec::JsonNode& node) {
  node.allow_only({"ask", "answer", "why", "then", "click", "choices", "tolerance", "mistakes", "show"});
  spec::refuse_beside(node, "click", {"choices", "tolerance"});
  spec::refuse_beside(node, "choices", {"tolerance"});
  Prediction prediction{.ask = read_prose(node.at("ask")),
                        .answer = required_expression(node.at("answer")),
                        .why = read_prose(node.at("why")),
                        .then = read_moment(node, "then")};
  if (const spec::JsonNode* click = node.find("click")) {
    const bool threads = spec::one_of(*click, {"threads", "cells"}, "way to click") == 0;
    prediction.kind = threads ? AnswerKind::threads : AnswerKind::cells;
  }
  if (const spec::JsonNode* choices = node.find("choices")) {
    if (choices->array().size() < 2) choices->fail(msg::too_few_choices());
    prediction.kind = AnswerKind::choice;
    for (const spec::JsonNode& choice : choices->items) prediction.choices.push_back(read_prose(choice));
  }
  if (const spec::JsonNode* tolerance = node.find("tolerance")) {
    const std::optional<spec::Number> share = spec::parse_number(spec::given(*tolerance).text);
    if (!share || !(share->real >= 0 && share->real <= 10)) spec::given(*tolerance).fail(msg::bad_share());
    prediction.tolerance = share->real;
  }
  for (const spec::JsonNode& mistake : spec::items_of(node, "mistakes")) {
    mistake.allow_only({"answer", "why"});
    prediction.mistakes.push_back({required_expression(mistake.at("answer")), read_prose(mistake.at("why"))});
  }
  prediction.show = mapped<spec::InputValue>(spec::items_of(node, "show"), spec::given);
  prediction.shows_nothing = node.find("show") != nullptr && prediction.show.empty();
  return prediction;
}

ListedFile read_listing(const spec::JsonNode& node) {
  const std::filesystem::path path = spec::present_file(node);
  return {path.filename(), node.files->text(path)};
}

// Never empty.
std::vector<std::uint32_t> lines_holding(const spec::JsonNode& code, const ListedFile& listing) {
  std::vector<std::uint32_t> lines = lines_with(listing.text, code.string());
  if (lines.empty()) code.fail(msg::code_not_in_listing(listing.name, code.text));
  return lines;
}

void add_link(const spec::JsonNode& code, CodeVersion& version) {
  for (const std::uint32_t line : lines_holding(code, version.listing)) version.links.emplace(line, code.key);
}

std::vector<CodeVersion> read_versions(const spec::JsonNode& node) {
  std::vector<CodeVersion> versions;
  for (const spec::JsonNode& item : node.array()) {
    item.allow_only({"name", "file", "links"});
    CodeVersion& version = versions.emplace_back(item.at("name").string(), read_listing(item.at("file")));
    for (const spec::JsonNode& link : spec::members_of(item, "links")) {
      if (link.kind != spec::JsonNode::Kind::array) add_link(link, version);
      for (const spec::JsonNode& code : link.items) add_link(code, version);
    }
  }
  if (versions.size() < 2) node.fail(msg::too_few_versions());
  return versions;
}

std::vector<std::vector<spec::InputValue>> read_table(const spec::JsonNode& node) {
  std::vector<std::vector<spec::InputValue>> table;
  for (const spec::JsonNode& row : node.array()) {
    std::vector<spec::InputValue>& cells = table.emplace_back();
    for (const spec::JsonNode& cell : row.array()) cells.push_back(read_prose(cell));
    if (cells.empty() || cells.size() != table.front().size())
      row.fail(msg::uneven_table(cells.size(), table.front().size()));
  }
  return table;
}

void read_mark(const spec::JsonNode& node, LessonPage& page) {
  if (page.listing) {
    page.marked_line = lines_holding(node, *page.listing).front();
    return;
  }
  if (page.versions.empty()) node.fail(msg::mark_without_listing());
  std::set<std::string> links;
  for (const CodeVersion& version : page.versions) {
    for (const auto& link : version.links) links.insert(link.second);
  }
  spec::one_of(node, {links.begin(), links.end()}, "link");
  page.marked_link = node.text;
}

exercise::Exercise read_page_exercise(const spec::JsonNode& node) {
  const std::filesystem::path own = spec::path_in(node);
  const bool is_path = node.files->has(own) || node.text.find('/') != std::string::npos;
  return spec::given(node).blame(
      [&] { return exercise::find_exercise(is_path ? own.string() : node.text, *node.files); });
}

void read_view(const spec::JsonNode& node, LessonPage& page) {
  const PageInput& run = *page.run;
  page.view = run.kind == PageInput::Kind::program ? ViewKind::timeline : ViewKind::threads;
  if (run.recipe) page.view = view_named(run.recipe->description.view).value_or(page.view);
  if (run.kind == PageInput::Kind::suite) page.view = ViewKind::timing;
  if (const spec::JsonNode* view = node.find("view"))
    page.view = static_cast<ViewKind>(spec::one_of(*view, {view_names.begin(), view_names.end()}, "view"));

  if (page.view == ViewKind::speed) {
    const auto& names = diagrams::speed_part_names;
    if (const spec::JsonNode* chart = node.find("chart"))
      page.speed_part =
          static_cast<diagrams::SpeedPart>(spec::one_of(*chart, {names.begin(), names.end()}, "chart"));
    return;
  }
  page.chart = spec::given_or_empty(node, "chart");
  if (const spec::JsonNode* chart = node.find("chart");
      chart != nullptr && run.kind != PageInput::Kind::suite)
    chart->fail(msg::charts_need_suite());
  if (const std::optional<results::Timing> timing =
          run.kind == PageInput::Kind::suite ? recorded_timing(run) : std::nullopt) {
    const auto names = mapped<std::string>(timing->charts, &results::Chart::name);
    const spec::JsonNode* chart = node.find("chart");
    page.chart.text = names.at(chart != nullptr ? spec::one_of(*chart, names, "chart") : 0);
  }
}

void read_runs(const spec::JsonNode& node, LessonPage& page) {
  page.run = read_page_input(node);
  if (const spec::JsonNode* beside = node.find("beside")) {
    beside->allow_only({"input", "set", "schedule", "faults", "recorded", "arguments", "at"});
    spec::refuse_beside(*beside, "recorded", {"schedule"});
    page.beside = read_page_input(*beside);
  }
  spec::refuse_beside(node, "recorded", {"sliders", "schedule", "shuffle"});
  if (const spec::JsonNode* sliders = node.find("sliders")) page.sliders = read_sliders(*sliders, page);
  page.shuffles = spec::is_on(node, "shuffle");
  if (page.shuffles && page.run->kind != PageInput::Kind::kernel)
    node.at("shuffle").fail(msg::only_kernels_shuffle());
  page.block = checked_expression(spec::given_or_empty(node, "block"));
  page.thread = checked_expression(spec::given_or_empty(node, "thread"));
  read_view(node, page);
}

}  // namespace

spec::InputValue read_moment(const spec::JsonNode& object, const std::string& key) {
  spec::InputValue moment = spec::given_or_empty(object, key);
  if (object.find(key) != nullptr) moment.blame([&] { return parse_moment(moment.text); });
  return moment;
}

LessonPage read_page(const spec::JsonNode& node) {
  static const std::vector<std::string> run_keys{"set",      "sliders",   "schedule", "faults", "shuffle",
                                                 "recorded", "arguments", "beside",   "view",   "chart",
                                                 "block",    "thread",    "at"};
  std::vector<std::string> keys{"title",   "id",      "text",  "notes",    "input", "panels",
                                "predict", "listing", "table", "versions", "mark",  "exercise"};
  keys.insert(keys.end(), run_keys.begin(), run_keys.end());
  node.allow_only(keys);
  spec::refuse_beside(node, "exercise", {"input", "predict", "listing", "table", "versions"});
  spec::refuse_beside(node, "versions", {"listing", "table"});

  LessonPage page{.title = node.at("title").string(),
                  .line = node.line,
                  .text = prose_or_empty(node, "text"),
                  .notes = prose_or_empty(node, "notes"),
                  .panels = {PagePanel::source, PagePanel::caption}};
  page.id = spec::string_or(node, "id", page.title);
  if (page.title.empty() || page.id.empty()) node.fail(msg::empty_page_name());
  if (node.find("input") != nullptr) read_runs(node, page);
  for (const std::string& key : run_keys) {
    if (const spec::JsonNode* stray = node.find(key); stray != nullptr && !page.run)
      stray->fail(msg::key_needs_input(key));
  }
  if (node.find("panels") != nullptr) page.panels.clear();
  for (const spec::JsonNode& panel : spec::items_of(node, "panels")) {
    page.panels.insert(static_cast<PagePanel>(
        spec::one_of(panel, {"source", "caption", "variables", "findings", "output"}, "panel")));
  }
  if (const spec::JsonNode* predict = node.find("predict")) {
    page.prediction = read_prediction(*predict);
    if (const spec::JsonNode* click = predict->find("click"); click != nullptr && !page.run)
      click->fail(msg::nothing_to_click());
  }
  if (const spec::JsonNode* listing = node.find("listing")) page.listing = read_listing(*listing);
  if (const spec::JsonNode* table = node.find("table")) page.table = read_table(*table);
  if (const spec::JsonNode* versions = node.find("versions")) page.versions = read_versions(*versions);
  if (const spec::JsonNode* mark = node.find("mark")) read_mark(*mark, page);
  if (const spec::JsonNode* exercise = node.find("exercise")) page.exercise = read_page_exercise(*exercise);
  return page;
}

}  // namespace warpwalk::lesson
