#include "kernels/launch/outliner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/compiler/text.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/launch/kernel_choice.hpp"
#include "kernels/launch/local_arguments.hpp"
#include "kernels/launch/suggestion/suggester.hpp"
#include "messages/launch.hpp"

namespace warpwalk::launch {
namespace {

// A name that the source has lost, as when its kernel is renamed, gives way to the first kernel.
std::size_t chosen_kernel(const run::Code& code, const spec::InputValue& name,
                          const compiler::CompileRequest& build, Remarks& remarks) {
  if (name.text.empty() && !code.kernels.empty()) return 0;
  try {
    return static_cast<std::size_t>(&choose_kernel(code, name, build.instantiations) - code.kernels.data());
  } catch (const spec::FlagError&) {
    if (code.kernels.empty()) throw;
    remarks.notice(msg::other_kernel_run(name.text, code.kernels[0].name));
    return 0;
  }
}

struct Build {
  compiler::CompileRequest request;
  std::shared_ptr<const run::Code> code;
  std::size_t chosen = 0;
};

// Only that kernel need compile. None if it has no such instance.
std::optional<Build> build_first_kernel(const pruning::SourceTree& tree, compiler::CompileRequest request,
                                        const Platform& platform) {
  const std::string name = suggestion::first_kernel(tree);
  if (name.empty()) return std::nullopt;
  request.kernels = {name};
  if (compiler::contains(name, "<")) request.instantiations = {name};
  std::shared_ptr<const run::Code> code;
  try {
    Remarks made_by_the_run;
    code = Planner(platform).code(request, made_by_the_run);
    const spec::InputValue flag{"--kernel", name};
    const ptx::KernelSignature& kernel = choose_kernel(*code, flag, request.instantiations);
    return Build{request, code, static_cast<std::size_t>(&kernel - code->kernels.data())};
  } catch (const InputError&) {
    if (!code && request.instantiations.empty()) throw;
    return std::nullopt;
  }
}

// The kernel's file less the other kernels, so with the functions above them that it may call.
std::string text_of(const run::Code& code, const ptx::KernelSignature& kernel) {
  const std::string file = without_comments(code.compiled.files.at(kernel.declared.file).text);
  std::string_view rest = file;
  std::string text;
  bool is_its_own = true;
  for (Place place{kernel.declared.file, 1}; !rest.empty(); ++place.line) {
    if (std::ranges::count(code.kernels, place, &ptx::KernelSignature::declared) != 0)
      is_its_own = place == kernel.declared;
    const std::string_view line = compiler::take_line(rest);
    if (is_its_own) text.append(line).push_back('\n');
  }
  return text;
}

spec::ArgumentKind kind_of(const ptx::Parameter& parameter, const ptx::ParameterPart& part) {
  if (is_local_argument(parameter)) return spec::ArgumentKind::local;
  if (part.scalar != Scalar::pointer)
    return is_floating(part.scalar) || size_of(part.scalar) < 4 ? spec::ArgumentKind::number
                                                                : spec::ArgumentKind::count;
  if (std::ranges::count(part.pointee.fields, Scalar::pointer, &Field::scalar) != 0)
    return spec::ArgumentKind::pointers;
  return part.read_only ? spec::ArgumentKind::input : spec::ArgumentKind::array;
}

std::string type_of(const ptx::Parameter& parameter, const ptx::ParameterPart& part) {
  if (part.name == parameter.name) return parameter.type_name;
  return part.scalar == Scalar::pointer ? part.pointee.name + "*" : layout_of(part.scalar).name;
}

}  // namespace

void outline_input(const spec::Request& request, const Platform& platform, spec::Outline& outline,
                   Remarks& remarks) {
  const spec::Recipe recipe = recipe_for(request, platform.files());
  const compiler::CompileRequest build = compile_request(recipe, choose_values(recipe.description, {}));
  outline.headers = platform.header_places(build);
  outline.launch.expected = request.launch.expected;
  if (const spec::InputValue& against = recipe.expected.against; !against.text.empty())
    outline.headers.push_back(((against.file.empty() ? "" : recipe.folder) / against.text).string());
  if (!recipe.from_flags()) return;

  const pruning::SourceTree tree(build, pruning::search_in(platform.files(), build));
  const std::optional<Build> first =
      request.launch.kernel.empty() ? build_first_kernel(tree, build, platform) : std::nullopt;
  Remarks made_by_the_run;
  const std::shared_ptr<const run::Code> code =
      first ? first->code : Planner(platform).code(build, made_by_the_run);
  const std::vector<std::string> names = kernel_names(*code);
  for (std::size_t k = 0; k < names.size(); ++k)
    outline.kernels.push_back(outline_kernel(*code, code->kernels[k], names[k]));
  for (const std::string& name : unused_templates(*code)) outline.kernels.push_back({name});
  for (const ptx::ModuleVariable& variable : code->variables) {
    if (!variable.array.name.empty())
      outline.variables.push_back({variable.array.name, variable.array.element.name});
  }

  outline.launch = request.launch;
  const std::size_t chosen =
      first ? first->chosen : chosen_kernel(*code, recipe.launches[0].kernel, build, remarks);
  spec::KernelOutline& kernel = outline.kernels.at(chosen);
  // Only the words that made an instance are sure to make it again.
  if (!build.instantiations.empty()) kernel.name = request.launch.kernel;
  if (first && !first->request.instantiations.empty()) kernel.name = first->request.instantiations[0];
  const suggestion::Suggester suggester(tree, code->kernels, code->variables);
  for (std::size_t k = 0; k < code->kernels.size(); ++k) {
    const suggestion::Suggestion suggested = suggester.suggest(code->kernels[k], outline.kernels[k]);
    outline.kernels[k].suggested = suggested.launch;
    if (k != chosen || has_values(request.launch)) continue;
    outline.origin = suggested.origin;
    outline.is_guess = suggested.is_guess;
    outline.is_scaled = suggested.is_scaled;
  }
  outline.launch = complete_launch(kernel, outline.variables, request.launch);
  for (const spec::LaunchArgument& argument : request.launch.arguments) {
    if (std::ranges::count(outline.launch.arguments, argument) != 0) continue;
    remarks.notice(msg::argument_left_out(kernel.name, argument.name));
  }
}

spec::KernelOutline outline_kernel(const run::Code& code, const ptx::KernelSignature& kernel,
                                   std::string name) {
  spec::KernelOutline outline{std::move(name)};
  for (const ptx::Parameter& parameter : kernel.parameters) {
    for (const ptx::ParameterPart& part : parameter.parts)
      outline.arguments.push_back({part.name, type_of(parameter, part), kind_of(parameter, part)});
  }
  if (const std::optional<Dim3>& block = kernel.required_block)
    outline.required_block = fmt::format("{},{},{}", block->x, block->y, block->z);
  const std::string text = text_of(code, kernel);
  const auto mentions = [&](std::string_view word) { return compiler::contains(text, word); };
  if (mentions("threadIdx.y") || mentions("ThreadIdx_y") || mentions("_id(1)")) outline.dimensions = 2;
  if (mentions("threadIdx.z") || mentions("ThreadIdx_z") || mentions("_id(2)")) outline.dimensions = 3;
  outline.uses_grid = mentions("blockIdx") || mentions("hipBlockIdx") || mentions("get_global_id") ||
                      mentions("get_group_id");
  outline.uses_threads = mentions("hreadIdx") || mentions("_id(") || mentions("thread_rank");
  outline.uses_barrier = mentions("__syncthreads");
  outline.uses_warp =
      mentions("_sync(") || mentions("warpSize") || mentions("__shfl") || mentions("__ballot");
  outline.uses_dynamic_shared = mentions("extern __shared__") || mentions("HIP_DYNAMIC_SHARED");
  return outline;
}

}  // namespace warpwalk::launch
