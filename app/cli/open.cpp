
#include <tuple>

#include "app/cli/commands.hpp"
#include "app/cli/window_program.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/catalog/suites.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/launch/planner.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/system/disk.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {
namespace {

// A mistyped name is best told in the terminal. What takes a compiler to find, the window shows.
void check_input(const spec::Request& request) {
  const launch::InputKind kind = launch::input_kind(request, system::disk());
  if (kind == launch::InputKind::trace) std::ignore = system::disk().bytes(request.input, trace_limit);
  if (kind == launch::InputKind::program) {
    for (const auto& file : native::program_sources(request).files) std::ignore = system::disk().source(file);
  }
  if (kind != launch::InputKind::kernel) return;
  const spec::Recipe recipe = launch::recipe_for(request, system::disk());
  std::ignore = launch::compile_request(recipe, choose_values(recipe.description, request.settings));
}

// The second input takes those of the first one's flags that it has a use for.
spec::Request request_beside(const spec::Request& first, const std::string& input) {
  if (launch::is_trace_file(input)) return {input};
  spec::Request request = first;
  request.input = input;
  request.settings.clear();
  request.more_sources.clear();
  if (launch::input_kind({.input = input, .launch = request.launch}, system::disk()) ==
      launch::InputKind::program)
    return request;
  request.program_arguments.clear();
  request.time_limit_s = 0;
  if (input.ends_with(".json") || catalog::catalog_launch_file(input, system::disk())) request.launch = {};
  for (const spec::Setting& setting : launch::recipe_for(request, system::disk()).description.settings) {
    if (const auto given = first.settings.find(setting.name); given != first.settings.end())
      request.settings.insert(*given);
  }
  return request;
}

}  // namespace

int run_open(const spec::Request& typed, const std::string& view, const std::string& compared) {
  spec::Request request = typed;
  if (const catalog::SuiteEntry* suite = catalog::suite_named(typed.input, system::disk()))
    request.input = suite->input();
  if (!view.empty()) spec::InputValue{"--view", view}.blame([&] { spec::check_view(view); });
  check_input(request);
  session::StartOptions opening{request, view};
  if (!compared.empty()) {
    opening.compared = request_beside(request, compared);
    check_input(*opening.compared);
  }
  if (!has_display()) throw InputError(msg::no_display_for_run(launch::is_trace_file(request.input)));
  become_window(opening);
}

}  // namespace warpwalk::cli
