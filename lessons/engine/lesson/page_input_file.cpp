#include "kernels/base/words.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/catalog/suites.hpp"
#include "kernels/launch/spec/json_reading.hpp"
#include "kernels/launch/spec/launch_file.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "lessons/engine/lesson/moment.hpp"
#include "lessons/engine/lesson/page_file.hpp"
#include "messages/json.hpp"
#include "messages/launch.hpp"
#include "messages/lessons.hpp"

namespace warpwalk::lesson {
namespace {

void read_input(const spec::JsonNode& node, PageInput& showing) {
  showing.input = spec::given(node);
  const std::string ending = words::lower_case(std::filesystem::path(node.text).extension().string());
  if (!ending.empty()) {
    showing.input.text = spec::present_file(node).lexically_normal();
    if (ending == ".json") {
      showing.recipe = spec::read_launch_file(showing.input.text, *node.files);
    } else {
      showing.kind = ending == ".wwt" ? PageInput::Kind::trace : PageInput::Kind::program;
    }
    return;
  }
  if (const catalog::SuiteEntry* suite = catalog::suite_named(node.text, *node.files)) {
    showing.kind = PageInput::Kind::suite;
    showing.input.text = suite->input();
  }
  const std::optional<std::filesystem::path> launch_file =
      catalog::catalog_launch_file(showing.input.text, *node.files);
  if (!launch_file) {
    std::vector<std::string> names = catalog::catalog_names(*node.files);
    for (const catalog::SuiteEntry& suite : catalog::suite_entries()) names.push_back(suite.input());
    node.fail(msg::no_catalog_kernel(node.text, names));
  }
  showing.recipe = spec::read_launch_file(*launch_file, *node.files);
}

std::int64_t allowed_value(const spec::JsonNode& node, const spec::Setting& setting) {
  const spec::InputValue given = spec::given(node);
  const std::int64_t value = given.integer({});
  given.blame([&] { check_allowed(setting, value); });
  return value;
}

// The parameter of the page's run, or else of the one beside it, standing at the page's value.
spec::Setting slider_for(const spec::JsonNode& node, const std::string& name, const LessonPage& page) {
  const bool is_beside =
      !page.run->values.contains(name) && page.beside && page.beside->values.contains(name);
  const PageInput& showing = is_beside ? *page.beside : *page.run;
  if (showing.kind != PageInput::Kind::kernel) node.fail(msg::sliders_need_launch_file());
  spec::Setting slider = spec::InputValue{"sliders", name, node.file, node.line}.blame(
      [&] { return find_setting(showing.recipe->description, name); });
  slider.default_value = showing.values.at(name);
  return slider;
}

void narrow(const spec::JsonNode& node, spec::Setting& slider) {
  node.allow_only({"label", "min", "max", "choices"});
  spec::refuse_beside(node, "choices", {"min", "max"});
  const spec::Setting whole = slider;
  slider.label = spec::string_or(node, "label", slider.label);
  if (const spec::JsonNode* least = node.find("min")) slider.minimum = allowed_value(*least, whole);
  if (const spec::JsonNode* most = node.find("max")) slider.maximum = allowed_value(*most, whole);
  if (slider.minimum > slider.maximum) node.fail(msg::max_below_min());
  std::erase_if(slider.choices,
                [&](std::int64_t value) { return value < slider.minimum || value > slider.maximum; });
  if (const spec::JsonNode* choices = node.find("choices")) {
    std::set<std::int64_t> values;
    for (const spec::JsonNode& choice : choices->array()) values.insert(allowed_value(choice, whole));
    if (values.empty()) choices->fail(msg::no_choices());
    slider.choices.assign(values.begin(), values.end());
    slider.minimum = slider.choices.front();
    slider.maximum = slider.choices.back();
  }
}

}  // namespace

PageInput read_page_input(const spec::JsonNode& node) {
  PageInput showing;
  read_input(node.at("input"), showing);
  for (const spec::JsonNode& member : spec::members_of(node, "set")) {
    if (!showing.recipe) member.fail(msg::settings_need_launch_file());
    const spec::Setting setting =
        spec::given(member).blame([&] { return find_setting(showing.recipe->description, member.key); });
    showing.values[member.key] = allowed_value(member, setting);
  }
  if (showing.recipe) showing.values = choose_values(showing.recipe->description, {}, showing.values);
  if (const spec::JsonNode* schedule = node.find("schedule")) {
    if (showing.kind == PageInput::Kind::trace) schedule->fail(msg::schedule_on_trace());
    showing.schedule = read_schedule(spec::given(*schedule));
  }
  for (const spec::JsonNode& word : spec::items_of(node, "arguments")) {
    if (showing.kind != PageInput::Kind::program) word.fail(msg::arguments_need_program());
    showing.arguments.push_back(spec::given(word).text);
  }
  if (const spec::JsonNode* recorded = node.find("recorded")) {
    showing.recorded = spec::given(*recorded);
    showing.recorded.text = spec::present_file(*recorded).lexically_normal();
    // Anything else would be run, and a lesson may not run a program unasked.
    if (!showing.recorded.text.ends_with(".wwt")) recorded->fail(msg::recorded_needs_trace());
  }
  for (const spec::JsonNode& kind : spec::items_of(node, "faults"))
    showing.faults.insert(spec::given(kind).blame([&] { return finding_kind_named(kind.text); }));
  showing.at = read_moment(node, "at");
  return showing;
}

std::vector<spec::Setting> read_sliders(const spec::JsonNode& node, const LessonPage& page) {
  std::vector<spec::Setting> sliders;
  const bool is_list = node.kind == spec::JsonNode::Kind::array;
  for (const spec::JsonNode& item : is_list ? node.array() : node.members()) {
    spec::Setting slider = slider_for(item, is_list ? item.string() : item.key, page);
    if (!is_list) narrow(item, slider);
    slider.limit = slider.maximum;
    if (!slider.allows(slider.default_value))
      item.fail(msg::slider_cannot_reach(slider.name, slider.default_value));
    sliders.push_back(std::move(slider));
  }
  constexpr std::size_t most_sliders = 6;
  if (sliders.size() > most_sliders) node.fail(msg::too_many_sliders(most_sliders));
  return sliders;
}

}  // namespace warpwalk::lesson
