#include "lessons/engine/exercise/exercise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "kernels/base/language.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/spec/json_reading.hpp"
#include "kernels/launch/spec/launch_file.hpp"
#include "messages/commands.hpp"
#include "messages/exercises.hpp"
#include "messages/json.hpp"

namespace warpwalk::exercise {
namespace {

using spec::JsonNode;

namespace fs = std::filesystem;

constexpr std::string_view usual_file_name = "exercise.json";
constexpr std::int64_t usual_step_limit = 20000;
constexpr std::array demand_keys{"results",    "output",         "tolerance",       "budget",
                                 "step_limit", "required_calls", "forbidden_calls", "forbidden_findings"};

std::int64_t count_or(const JsonNode& object, std::string_view key, std::int64_t otherwise) {
  const JsonNode* node = object.find(key);
  if (node == nullptr) return otherwise;
  const std::int64_t count = spec::given(*node).integer({});
  constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
  if (count < 1 || count > most) spec::given(*node).fail(msg::bad_number(most));
  return count;
}

std::string prose(const JsonNode& node) {
  std::string text = spec::joined_lines(node);
  if (words::trim(text).empty()) node.fail(msg::empty_value(node.key));
  return text;
}

template <typename Item>
Item named(const JsonNode& node, const std::string& name, const std::vector<Item>& items,
           std::string_view noun) {
  std::vector<std::string> known;
  for (const Item item : items) {
    if (to_string(item) == name) return item;
    known.emplace_back(to_string(item));
  }
  node.fail(msg::no_such_choice(noun, name, known));
}

Limit read_limit(const JsonNode& node, const spec::NamedValues& names) {
  auto known = mapped<std::string>(all_measures(), [](Measure measure) { return to_string(measure); });
  known.emplace_back(estimate_measure);
  if (std::ranges::count(known, node.key) == 0) node.fail(msg::no_such_choice("measure", node.key, known));
  Limit limit{named(node, node.key, all_measures(), "measure")};
  const bool is_long_form = node.kind == JsonNode::Kind::object;
  if (is_long_form) {
    node.allow_only({"at_most", "advice"});
    if (const JsonNode* advice = node.find("advice")) limit.advice = prose(*advice);
  }
  const spec::InputValue most = spec::given(is_long_form ? node.at("at_most") : node);
  const std::int64_t value = most.integer(names);
  if (value < 0) most.fail(msg::negative_budget(value));
  limit.most = static_cast<std::uint64_t>(value);
  return limit;
}

// Its label, and the values that it sets.
Trial read_settings(std::span<const JsonNode> settings, const std::optional<spec::Recipe>& recipe) {
  Trial trial;
  for (const JsonNode& member : settings) {
    const std::int64_t value = spec::given(member).integer({});
    if (recipe)
      spec::given(member).blame([&] { check_allowed(find_setting(recipe->description, member.key), value); });
    trial.values[member.key] = value;
    trial.label += fmt::format("{}{} = {}", trial.label.empty() ? "" : ", ", member.key, value);
  }
  return trial;
}

Trial read_trial(std::span<const JsonNode> settings, const JsonNode& root,
                 const std::optional<spec::Recipe>& recipe) {
  Trial trial = read_settings(settings, recipe);
  if (recipe) trial.values = choose_values(recipe->description, {}, trial.values);
  const spec::NamedValues names = recipe ? named_values(*recipe, trial.values) : trial.values;
  for (const JsonNode& word : spec::items_of(root, "arguments"))
    trial.arguments.push_back(spec::given(word).blame([&] { return spec::fill_in(word.text, names); }));
  for (const JsonNode& limit : spec::members_of(root, "budget")) {
    if (limit.key != estimate_measure) trial.budget.push_back(read_limit(limit, names));
  }
  return trial;
}

estimate::Card read_budget_card(const JsonNode& budget) {
  const JsonNode* name = budget.find("card");
  const std::string wanted =
      name != nullptr ? words::lower_case(name->string()) : std::string(estimate::default_card);
  const std::vector<estimate::Card> cards = estimate::shipped_cards(*budget.files);
  const auto card = std::ranges::find(cards, wanted, &estimate::Card::name);
  if (card != cards.end()) return *card;
  (name != nullptr ? *name : budget)
      .fail(msg::no_such_choice("card", wanted, mapped<std::string>(cards, &estimate::Card::name)));
}

// What it does not set is as in the last run.
EstimateBudget read_estimate_budget(const JsonNode& node, const Exercise& exercise) {
  if (!exercise.recipe) node.fail(msg::estimate_needs_launch());
  if (node.kind != JsonNode::Kind::object) node.fail(msg::estimate_budget_form());
  node.allow_only({"at_most", "card", "set", "advice"});
  const Trial set = read_settings(spec::members_of(node, "set"), exercise.recipe);
  const Trial& last = exercise.trials.back();
  EstimateBudget budget{.card = read_budget_card(node),
                        .shape = {set.label.empty() ? last.label : set.label,
                                  choose_values(exercise.recipe->description, set.values, last.values)}};
  const spec::InputValue most = spec::given(node.at("at_most"));
  const spec::NamedValues names = named_values(*exercise.recipe, budget.shape.values);
  budget.most_us = most.blame([&] { return evaluate(spec::parse_formula(most.text), names).real; });
  if (!std::isfinite(budget.most_us) || budget.most_us <= 0) most.fail(msg::bad_estimate_budget());
  if (const JsonNode* advice = node.find("advice")) budget.advice = prose(*advice);
  return budget;
}

// One trial, or one for each value of a sweep.
void add_trials(const JsonNode& run, const JsonNode& root, Exercise& exercise) {
  constexpr std::uint64_t longest_sweep = 1024;
  run.allow_only({"set", "sweep"});
  const std::span<const JsonNode> fixed = spec::members_of(run, "set");
  const JsonNode* sweep = run.find("sweep");
  if (sweep == nullptr) {
    Trial& trial = exercise.trials.emplace_back(read_trial(fixed, root, exercise.recipe));
    trial.heading = trial.label.empty() ? fmt::format("run {}", exercise.trials.size()) : trial.label;
    return;
  }
  if (sweep->members().size() != 1 || sweep->items[0].array().size() != 2)
    sweep->fail(msg::bad_sweep(longest_sweep));
  const std::vector<JsonNode>& ends = sweep->items[0].items;
  const std::int64_t first = spec::given(ends[0]).integer({});
  const std::int64_t last = spec::given(ends[1]).integer({});
  const std::uint64_t steps = static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first);
  if (last < first || steps >= longest_sweep) sweep->fail(msg::bad_sweep(longest_sweep));
  std::vector<JsonNode> settings(fixed.begin(), fixed.end());
  settings.push_back(ends[0]);
  for (std::uint64_t step = 0; step <= steps; ++step) {
    settings.back().text = std::to_string(first + static_cast<std::int64_t>(step));
    exercise.trials.push_back(read_trial(settings, root, exercise.recipe));
  }
  exercise.trials.back().heading =
      fmt::format("{} to {}", exercise.trials[exercise.trials.size() - 1 - steps].label, last);
}

double read_margin(const JsonNode& tolerance, std::string_view key) {
  const JsonNode* node = tolerance.find(key);
  return node == nullptr ? 0 : spec::given(*node).blame([&] { return spec::read_margin(node->text); });
}

std::string call_name(const JsonNode& node) {
  const std::vector<std::string> known = runtime_calls();
  if (std::ranges::count(known, node.string()) == 0)
    spec::given(node).fail(msg::no_such_runtime_call(words::nearest(node.text, known)));
  return node.text;
}

void read_files(const JsonNode& root, Exercise& exercise) {
  exercise.starter = spec::present_file(root.at("starter"));
  if (const JsonNode* solution = root.find("solution")) exercise.solution = spec::present_file(*solution);
  if (const JsonNode* expected = root.find("expected")) exercise.expected = spec::path_in(*expected);
  if (exercise.solution.empty() && exercise.expected.empty()) root.fail(msg::no_solution());
  if (spec::is_on(root, "host_code")) {
    if (const JsonNode* launch = root.find("launch")) launch->fail(msg::launch_with_host_code());
    return;
  }
  for (const std::string_view key : {"arguments", "required_calls", "forbidden_calls"}) {
    if (const JsonNode* node = root.find(key)) node->fail(msg::key_needs_host_code(key));
  }
  exercise.launch_file = spec::present_file(root.at("launch"));
  exercise.recipe = spec::read_launch_file(exercise.launch_file, *root.files);
}

void read_demands(const JsonNode& root, Exercise& exercise) {
  for (const JsonNode& node : spec::items_of(root, "results"))
    exercise.results.push_back({node.key, node.string(), node.file, node.line});
  exercise.compares_output = spec::is_on(root, "output");
  if (exercise.results.empty() && !exercise.compares_output) root.fail(msg::nothing_compared());
  if (const JsonNode* tolerance = root.find("tolerance")) {
    tolerance->allow_only({"absolute", "relative"});
    exercise.tolerance = {read_margin(*tolerance, "absolute"), read_margin(*tolerance, "relative")};
  }
  exercise.step_limit = static_cast<std::uint32_t>(count_or(root, "step_limit", usual_step_limit));
  for (const JsonNode& node : spec::items_of(root, "required_calls")) {
    std::vector<std::string>& choices = exercise.required_calls.emplace_back();
    if (node.kind != JsonNode::Kind::array || node.items.empty()) choices.push_back(call_name(node));
    for (const JsonNode& choice : node.items) choices.push_back(call_name(choice));
  }
  for (const JsonNode& node : spec::items_of(root, "forbidden_calls"))
    exercise.forbidden_calls.push_back(node.string() == any_cuda_name ? node.text : call_name(node));
  for (const JsonNode& node : spec::items_of(root, "forbidden_findings"))
    exercise.forbidden_findings.push_back(
        named(node, node.string(), findings::all_finding_kinds(), "finding"));
}

void read_driven(const JsonNode& root, Exercise& exercise) {
  const JsonNode& library = root.at("library");
  exercise.library =
      named(library, library.string(), std::vector{Model::sycl, Model::kokkos, Model::raja}, "library");
  exercise.starter = spec::present_file(root.at("starter"));
  exercise.driver = spec::present_file(root.at("driver"));
  if (const JsonNode* solution = root.find("solution")) exercise.solution = spec::present_file(*solution);
  std::vector<std::string> refused{"expected", "launch", "host_code"};
  refused.insert(refused.end(), demand_keys.begin(), demand_keys.end());
  for (const std::string& key : refused) {
    if (const JsonNode* node = root.find(key)) node->fail(msg::key_with_library(key));
  }
}

std::vector<std::string> shipped_names(const Files& files) {
  std::vector<std::string> names;
  for (const fs::path& path : files.list(files.product("lessons/exercises"))) {
    if (files.kind(path) == Files::Kind::folder) names.push_back(path.filename().string());
  }
  std::ranges::sort(names);
  return names;
}

Exercise read_shipped(const std::string& name, const Files& files) {
  return read_exercise(files.product("lessons/exercises") / name / usual_file_name, files);
}

}  // namespace

Exercise read_exercise(const fs::path& file, const Files& files) {
  const JsonNode root = spec::read_json(file, files);
  spec::check_version(root, "exercise", exercise_file_version);
  if (root.find("launches") != nullptr) root.fail(msg::launch_file_not_exercise());
  std::vector<std::string> keys{"version",   "title",   "lesson",   "find_the_bug", "task",
                                "hints",     "starter", "solution", "expected",     "launch",
                                "host_code", "library", "driver",   "arguments",    "runs"};
  keys.insert(keys.end(), demand_keys.begin(), demand_keys.end());
  root.allow_only(keys);
  Exercise exercise{file};
  const fs::path whole = files.absolute(file);
  exercise.name =
      (file.filename() == usual_file_name ? whole.parent_path().filename() : file.stem()).string();
  exercise.title = prose(root.at("title"));
  exercise.lesson = count_or(root, "lesson", 0);
  exercise.finds_a_bug = spec::is_on(root, "find_the_bug");
  exercise.task = prose(root.at("task"));
  for (const JsonNode& hint : spec::items_of(root, "hints")) exercise.hints.push_back(prose(hint));
  if (root.find("library") != nullptr || root.find("driver") != nullptr) {
    read_driven(root, exercise);
  } else {
    read_files(root, exercise);
    read_demands(root, exercise);
  }
  for (const JsonNode& node : root.at("runs").array()) add_trials(node, root, exercise);
  if (exercise.trials.empty()) root.at("runs").fail(msg::no_runs());
  for (const JsonNode& limit : spec::members_of(root, "budget")) {
    if (limit.key == estimate_measure) exercise.estimate_budget = read_estimate_budget(limit, exercise);
  }
  return exercise;
}

Exercise find_exercise(const std::string& name_or_path, const Files& files) {
  const std::vector<std::string> names = shipped_names(files);
  const fs::path path = name_or_path;
  // A lecturer's changed copy comes before the shipped one of the same name.
  if (files.is_file(path / usual_file_name)) return read_exercise(path / usual_file_name, files);
  if (std::ranges::count(names, name_or_path) != 0) return read_shipped(name_or_path, files);
  if (files.kind(path) == Files::Kind::folder)
    throw InputError(name_or_path, 0, msg::no_exercise_file(usual_file_name));
  if (is_kernel_file(path) || path.extension() == ".cpp")
    throw InputError(name_or_path, 0, msg::exercise_first());
  if (path.has_extension() || path.has_parent_path()) return read_exercise(path, files);
  throw InputError(msg::no_such_exercise(name_or_path, names));
}

std::vector<Exercise> shipped_exercises(const Files& files) {
  auto exercises = mapped<Exercise>(shipped_names(files),
                                    [&](const std::string& name) { return read_shipped(name, files); });
  std::ranges::stable_sort(exercises, {}, &Exercise::lesson);
  return exercises;
}

}  // namespace warpwalk::exercise
