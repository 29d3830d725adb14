#include "kernels/launch/spec/launch_file.hpp"

#include <set>

#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/spec/json_reading.hpp"
#include "messages/json.hpp"

namespace warpwalk::spec {
namespace {

// Keeps a slider's arithmetic far from overflow.
constexpr std::int64_t largest_setting = std::int64_t{1} << 40;

// Numbers and lists may be written as JSON or inside a string: both become an expression.
std::string expression_text(const JsonNode& node) {
  if (node.kind == JsonNode::Kind::object) node.fail(msg::needs_value(node.key));
  if (node.kind != JsonNode::Kind::array) return node.text;
  std::string text;
  for (const JsonNode& item : node.items) text += (text.empty() ? "" : ", ") + expression_text(item);
  return "[" + text + "]";
}

InputValue formula_in(const JsonNode& node) {
  return {node.key, expression_text(node), node.file, node.line};
}

InputValue formula_or_empty(const JsonNode& object, const std::string& key) {
  const JsonNode* node = object.find(key);
  return node != nullptr ? formula_in(*node) : given_or_empty(object, key);
}

std::vector<InputValue> all_given(const JsonNode& object, std::string_view key) {
  return mapped<InputValue>(members_of(object, key), formula_in);
}

std::int64_t setting_number(const JsonNode& node) {
  const std::int64_t value = formula_in(node).integer({});
  if (value > largest_setting || value < -largest_setting) formula_in(node).fail(msg::setting_too_large());
  return value;
}

void read_range(const JsonNode& node, Setting& setting) {
  setting.minimum = setting_number(node.at("min"));
  setting.maximum = setting_number(node.at("max"));
  if (setting.maximum < setting.minimum) node.at("max").fail(msg::max_below_min());
  setting.limit = setting.maximum;
  if (const JsonNode* limit = node.find("limit")) {
    setting.limit = setting_number(*limit);
    if (setting.limit < setting.maximum) limit->fail(msg::limit_below_max());
  }
  if (const JsonNode* step = node.find("step")) {
    setting.step = setting_number(*step);
    if (setting.step < 1) step->fail(msg::bad_step());
  }
}

void set_choices(const JsonNode& node, const std::set<std::int64_t>& choices, Setting& setting) {
  if (choices.empty()) node.fail(msg::setting_has_no_value(node.key, setting.name));
  setting.choices.assign(choices.begin(), choices.end());
  setting.minimum = setting.choices.front();
  setting.maximum = setting.limit = setting.choices.back();
}

Setting read_setting(const JsonNode& node) {
  node.allow_only({"label", "default", "min", "max", "limit", "step", "powers_of_two", "choices"});
  Setting setting{node.key, string_or(node, "label", node.key)};
  std::set<std::int64_t> values;
  if (const JsonNode* choices = node.find("choices")) {
    refuse_beside(node, "choices", {"min", "max", "limit", "step", "powers_of_two"});
    for (const JsonNode& choice : choices->array()) values.insert(setting_number(choice));
    set_choices(*choices, values, setting);
  } else {
    read_range(node, setting);
  }
  if (const JsonNode* powers = node.find("powers_of_two"); powers != nullptr && powers->boolean()) {
    refuse_beside(node, "powers_of_two", {"limit", "step"});
    for (std::int64_t power = 1; power <= setting.maximum; power *= 2) {
      if (power >= setting.minimum) values.insert(power);
    }
    set_choices(*powers, values, setting);
  }
  const JsonNode& start = node.at("default");
  setting.default_value = setting_number(start);
  formula_in(start).blame([&] { check_allowed(setting, setting.default_value); });
  return setting;
}

Question read_question(const JsonNode& node) {
  node.allow_only({"text", "answer"});
  const auto words_of = [&](std::string_view key) {
    std::string text = joined_lines(node.at(key));
    if (text.empty()) node.at(key).fail(msg::empty_question(key));
    return text;
  };
  return {words_of("text"), words_of("answer")};
}

Description read_description(const JsonNode& root, const std::filesystem::path& path) {
  Description description{string_or(root, "title", path.stem().string())};
  if (const JsonNode* text = root.find("description")) description.text = joined_lines(*text);
  description.view = string_or(root, "view");
  if (!description.view.empty()) formula_in(root.at("view")).blame([&] { check_view(description.view); });
  description.settings = mapped<Setting>(members_of(root, "parameters"), read_setting);
  if (const JsonNode* question = root.find("question")) description.question = read_question(*question);
  return description;
}

RecipeLaunch read_launch(const JsonNode& node) {
  node.allow_only({"kernel", "grid", "block", "shared", "args"});
  return {formula_or_empty(node, "kernel"), formula_or_empty(node, "grid"), formula_in(node.at("block")),
          formula_or_empty(node, "shared"), all_given(node, "args")};
}

TimedShape read_timed_shape(const JsonNode& node, const Description& description) {
  node.allow_only({"label", "set"});
  TimedShape shape{string_or(node, "label", "this kernel"), {}};
  for (const InputValue& value : all_given(node, "set")) {
    shape.values[value.name] = value.integer({});
    value.blame([&] { check_allowed(find_setting(description, value.name), shape.values[value.name]); });
  }
  return shape;
}

RecipeExpected read_expected_results(const JsonNode& root) {
  RecipeExpected expected{all_given(root, "expect")};
  if (const JsonNode* node = root.find("tolerance")) {
    if (node->kind == JsonNode::Kind::object) {
      node->allow_only({"absolute", "relative"});
      const auto margin = [&](const char* key) { return node->find(key) ? given(node->at(key)).text : "0"; };
      expected.tolerance = {node->key, "absolute=" + margin("absolute") + ",relative=" + margin("relative"),
                            node->file, node->line};
    } else {
      expected.tolerance = given(*node);
    }
  }
  if (const JsonNode* node = root.find("against")) {
    if (node->kind == JsonNode::Kind::object) {
      node->allow_only({"source", "kernel", "grid", "block"});
      expected.against = given_or_empty(*node, "source");
      expected.reference = {formula_or_empty(*node, "kernel"), formula_or_empty(*node, "grid"),
                            formula_or_empty(*node, "block")};
    } else {
      expected.against = given(*node);
    }
    if (expected.reference_given() == nullptr) node->fail(msg::needs_value(node->key));
  }
  return expected;
}

// Parameters, derived values and buffers share one set of names.
void check_names(const JsonNode& root) {
  std::map<std::string, int> lines;
  for (const std::string_view section : {"parameters", "derived", "buffers"}) {
    for (const JsonNode& node : members_of(root, section)) {
      if (!words::is_name(node.key) || parse_number(node.key) || node.key == "null")
        node.fail(msg::bad_name(node.key));
      const auto [earlier, is_new] = lines.emplace(node.key, node.line);
      if (!is_new) node.fail(msg::name_taken(node.key, earlier->second));
    }
  }
}

}  // namespace

Recipe read_launch_file(const std::filesystem::path& path, const Files& files) {
  const JsonNode root = read_json(path, files);
  check_version(root, "launch file", launch_file_version);
  root.allow_only({"version", "title", "description", "question", "view", "source", "defines", "include",
                   "parameters", "derived", "buffers", "variables", "launches", "timed", "expect",
                   "tolerance", "against"});
  check_names(root);

  Recipe recipe{&files};
  recipe.description = read_description(root, path);
  recipe.folder = path.parent_path();
  recipe.source = present_file(root.at("source"));
  recipe.source_name = recipe.source.lexically_normal().string();
  for (const JsonNode& node : items_of(root, "defines")) {
    recipe.defines.push_back({node.key, node.string(), node.file, node.line});
  }
  recipe.include_folders = mapped<std::filesystem::path>(items_of(root, "include"), path_in);
  recipe.derived = all_given(root, "derived");
  recipe.buffers = all_given(root, "buffers");
  recipe.variables = all_given(root, "variables");
  recipe.launches = mapped<RecipeLaunch>(root.at("launches").array(), read_launch);
  if (recipe.launches.empty()) root.at("launches").fail(msg::no_launches());
  for (const JsonNode& node : items_of(root, "timed")) {
    recipe.timed.push_back(read_timed_shape(node, recipe.description));
  }
  recipe.expected = read_expected_results(root);
  return recipe;
}

}  // namespace warpwalk::spec
