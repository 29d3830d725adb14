#include "app/web/slider_builds.hpp"

#include <algorithm>
#include <ranges>

#include "kernels/base/language.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/launch/planner.hpp"

namespace warpwalk::web {
namespace {

constexpr std::size_t most_choices_tried = 1 << 16;

void add_names_in(std::string_view formula, std::set<std::string>& names) {
  std::string name;
  for (const char c : std::string(formula) + ' ') {
    if (words::is_name_character(c)) {
      name += c;
    } else {
      names.insert(std::exchange(name, ""));
    }
  }
}

// Every parameter that launch::compile_request may use, and perhaps more.
std::set<std::string> names_in_build(const spec::Recipe& recipe) {
  std::set<std::string> names;
  for (const spec::InputValue& define : recipe.defines) add_names_in(define.text, names);
  add_names_in(recipe.expected.reference.kernel.text, names);
  for (const spec::RecipeLaunch& launch : recipe.launches) {
    add_names_in(launch.kernel.text, names);
    if (language_of(recipe.source) != Language::opencl) continue;
    add_names_in(launch.shared.text, names);
    for (const spec::InputValue& argument : launch.arguments) add_names_in(argument.text, names);
  }
  for (const spec::InputValue& derived : std::views::reverse(recipe.derived)) {
    if (names.contains(derived.name)) add_names_in(derived.text, names);
  }
  return names;
}

// As an odometer. False once it has come round.
bool advance_positions(std::vector<std::size_t>& positions, const std::vector<spec::Setting>& sliders) {
  for (std::size_t k = 0; k < sliders.size(); ++k) {
    if (++positions[k] < sliders[k].position_count()) return true;
    positions[k] = 0;
  }
  return false;
}

}  // namespace

SliderBuilds slider_builds(const lesson::LessonPage& page, const lesson::PageInput& showing,
                           const Files& files) {
  spec::Recipe recipe = launch::recipe_for({showing.input.text}, files);
  recipe.edited_source = recipe.source_text();
  SliderBuilds found{{{{}, launch::compile_request(recipe, showing.values)}}};
  const std::set<std::string> names = names_in_build(recipe);
  std::vector<spec::Setting> sliders = page.sliders;
  std::erase_if(sliders, [&](const spec::Setting& slider) { return !names.contains(slider.name); });
  if (!showing.recorded.text.empty()) return found;

  std::vector<std::size_t> positions(sliders.size());
  for (std::size_t tried = 0; tried < most_choices_tried; ++tried) {
    SliderBuild build;
    for (std::size_t k = 0; k < sliders.size(); ++k)
      build.choices.sliders[sliders[k].name] = sliders[k].value_at(positions[k]);
    try {
      build.request =
          launch::compile_request(recipe, opening_request(showing, build.choices).value().settings);
      const auto is_same = [&](const SliderBuild& other) {
        return other.request.defines == build.request.defines &&
               other.request.kernels == build.request.kernels;
      };
      if (std::ranges::none_of(found.builds, is_same)) {
        if (found.builds.size() == most_builds_of_a_run) break;
        found.builds.push_back(std::move(build));
      }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the page shows it, and compiles nothing.
    }
    if (!advance_positions(positions, sliders)) return found;
  }
  found.is_complete = false;
  return found;
}

}  // namespace warpwalk::web
