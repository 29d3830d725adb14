#include "kernels/launch/timed_shapes.hpp"

#include "kernels/base/words.hpp"
#include "kernels/timing/results/figures.hpp"

namespace warpwalk::launch {
namespace {

constexpr std::string_view plain_label = "this kernel";

}  // namespace

std::vector<spec::TimedShape> timed_shapes(const spec::Recipe& recipe, const spec::NamedValues& typed) {
  if (recipe.timed.empty()) return {{std::string(plain_label), choose_values(recipe.description, typed)}};
  std::vector<spec::TimedShape> shapes;
  bool labels_hold = true;
  const spec::NamedValues first = choose_values(recipe.description, {}, recipe.timed.front().values);
  for (const spec::TimedShape& shape : recipe.timed) {
    shapes.push_back({shape.label, choose_values(recipe.description, typed, shape.values)});
    const spec::NamedValues own = choose_values(recipe.description, {}, shape.values);
    for (const auto& [name, text] : typed) labels_hold = labels_hold && own.at(name) == first.at(name);
  }
  if (labels_hold) return shapes;
  return {{std::string(plain_label), shapes.back().values}};
}

void label_run(results::TimedRun& run, const spec::Recipe& recipe, const spec::TimedShape& shape,
               const LaunchConfig& first_launch) {
  run.label = shape.label;
  const spec::NamedValues names = named_values(recipe, shape.values);
  const auto add = [&](const std::string& name) { add_parameter(run, name, names.at(name)); };
  for (const spec::Setting& setting : recipe.description.settings) add(setting.name);
  if (!recipe.description.settings.empty()) return;
  for (const spec::InputValue& derived : recipe.derived) add(derived.name);
  run.size += fmt::format("{}{} of {}", run.size.empty() ? "" : ", ",
                          words::counted(first_launch.grid.count(), "block"),
                          words::counted(first_launch.block.count(), "thread"));
}

}  // namespace warpwalk::launch
