#include "kernels/launch/planner.hpp"

#include <utility>

#include "kernels/base/words.hpp"
#include "kernels/launch/arguments.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/launch/kernel_choice.hpp"
#include "kernels/launch/local_arguments.hpp"
#include "kernels/launch/variables.hpp"
#include "kernels/run/compiler_warnings.hpp"
#include "messages/launch.hpp"

namespace warpwalk::launch {
namespace {

std::string macro_name(const std::string& define) { return define.substr(0, define.find('=')); }

bool is_same_build(const compiler::Compiled& a, const compiler::Compiled& b) {
  return a.ptx == b.ptx && a.files == b.files && a.instantiated == b.instantiated;
}

}  // namespace

spec::InputValue filled_in(spec::InputValue given, const spec::NamedValues& names) {
  if (!given.file.empty()) given.text = given.blame([&] { return spec::fill_in(given.text, names); });
  return given;
}

compiler::CompileRequest compile_request(const spec::Recipe& recipe, const spec::NamedValues& settings) {
  const spec::NamedValues names = named_values(recipe, settings);
  compiler::CompileRequest request;
  request.source = {recipe.source_name, recipe.source_text()};
  request.folder = recipe.source.has_parent_path() ? recipe.source.parent_path() : ".";
  request.include_folders = recipe.include_folders;
  for (const spec::InputValue& given : recipe.defines) {
    // A flag takes the place of the launch file's value; the compiler would complain of two.
    const std::string define = filled_in(given, names).text;
    if (!words::is_name(define.substr(0, define.find_first_of("=(")))) given.fail(msg::bad_define());
    std::erase_if(request.defines,
                  [&](const std::string& other) { return macro_name(other) == macro_name(define); });
    request.defines.push_back(define);
  }
  for (const std::string& define : local_size_defines(recipe, names)) add_once(request.defines, define);
  for (const spec::RecipeLaunch& launch : recipe.launches) {
    const std::string kernel = filled_in(launch.kernel, names).text;
    if (kernel.find('<') != std::string::npos) add_once(request.instantiations, kernel);
    if (!kernel.empty()) add_once(request.kernels, kernel);
  }
  return request;
}

std::shared_ptr<const run::Code> Planner::code(const compiler::CompileRequest& request, Remarks& remarks) {
  compiler::Compiled compiled = platform_.compile(request);
  for (const Diagnostic& warning : compiled.warnings) {
    if (run::is_for_the_user(warning)) remarks.warn(warning);
  }
  if (!compiled.notice.empty()) remarks.notice(Message(compiled.notice));
  if (!code_ || !is_same_build(code_->compiled, compiled))
    code_ = run::load_code(request, std::move(compiled),
                           [&](const compiler::CompileRequest& kept) { return platform_.facts(kept); });
  return code_;
}

run::Plan Planner::plan(const spec::Recipe& recipe, const spec::NamedValues& settings, Remarks& remarks,
                        std::vector<data::LazyContents>* unfilled) {
  const compiler::CompileRequest request = compile_request(recipe, settings);
  run::Plan plan{code(request, remarks)};
  data::DataContext data{named_values(recipe, settings), recipe.folder, recipe.files};
  BufferTable buffers(data, unfilled);
  for (const spec::InputValue& buffer : recipe.buffers) {
    buffers.declare(buffer.name, buffer, buffer.blame([&] { return spec::parse_formula(buffer.text); }));
  }
  for (const spec::InputValue& variable : recipe.variables) set_variable(plan, variable, data);
  for (const spec::RecipeLaunch& launch : recipe.launches) {
    const spec::InputValue name = filled_in(launch.kernel, data.names);
    const ptx::KernelSignature& kernel = choose_kernel(*code_, name, request.instantiations);
    plan.launches.push_back(
        {kernel.symbol, configure_launch(launch, kernel, {&recipe, &plan, &buffers, &data})});
  }
  plan.buffers = buffers.finish();
  return plan;
}

run::Plan plan_for(const spec::Request& request, const Platform& platform) {
  const spec::Recipe recipe = recipe_for(request, platform.files());
  Remarks remarks;
  return Planner(platform).plan(recipe, choose_values(recipe.description, request.settings), remarks);
}

}  // namespace warpwalk::launch
