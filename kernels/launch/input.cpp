#include "kernels/launch/input.hpp"

#include "kernels/base/language.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/catalog/suites.hpp"
#include "kernels/compiler/source_scan.hpp"
#include "kernels/launch/spec/launch_file.hpp"
#include "kernels/trace/trace_file.hpp"
#include "messages/commands.hpp"
#include "messages/expected.hpp"
#include "messages/launch.hpp"

namespace warpwalk::launch {
namespace {

std::string extension_of(const std::string& name) {
  return words::lower_case(std::filesystem::path(name).extension().string());
}

bool is_source(const std::string& name) {
  return std::ranges::count(std::array{".cu", ".hip", ".cpp", ".cc", ".cxx", ".c"}, extension_of(name)) != 0;
}

bool is_hip_in_cpp(const spec::Request& request, const Files& files) {
  if (!is_source(request.input)) return false;
  const std::string text = request.source_text ? *request.source_text : files.source(request.input);
  return compiler::language_of(SourceFile{request.input, text}) == Language::hip;
}

bool has_program_parts(const spec::Request& request) {
  return !request.more_sources.empty() || !request.program_arguments.empty() || request.time_limit_s != 0;
}

[[noreturn]] void refuse_input(const spec::Request& request, const Files& files) {
  const std::string extension = extension_of(request.input);
  if (extension.empty() && !files.has(request.input)) {
    for (const char* ending : {".cu", ".hip", ".cl", ".json", ".wwt"}) {
      if (!files.has(request.input + ending)) continue;
      throw InputError(request.input, 0, msg::missing_extension(request.input, ending));
    }
    if (const catalog::SuiteEntry* suite = catalog::suite_named(request.input, files))
      throw InputError(msg::suite_not_kernel(suite->name, suite->kernels));
    if (catalog::names_portability(request.input)) throw InputError(msg::portability_not_kernel());
    std::vector<std::string> names = catalog::catalog_names(files);
    names.push_back(catalog::portability_suite().name);
    for (const catalog::SuiteEntry& suite : catalog::suite_entries())
      names.push_back(catalog::suite_named(suite.name, files) ? suite.name : suite.input());
    throw InputError(msg::no_catalog_kernel(request.input, names));
  }
  throw InputError(request.input, 0, msg::unknown_input());
}

// The window and findings show a catalog kernel's file name, so people type that.
void refuse_catalog_file_name(const std::filesystem::path& path, const Files& files) {
  if (!path.has_extension() || files.has(path) || !catalog::catalog_launch_file(path.stem().string(), files))
    return;
  throw InputError(path.string(), 0, msg::catalog_file_name(path.stem().string()));
}

spec::Recipe read_recipe(const spec::Request& request, const Files& files) {
  refuse_catalog_file_name(request.input, files);
  const std::string extension = extension_of(request.input);
  if (is_kernel_file(request.input) || extension == ".cuh" || is_hip_in_cpp(request, files)) {
    if (request.settings.empty()) return recipe_from_flags(request, files);
    throw InputError(msg::set_on_source());
  }
  if (extension == ".wwt") throw InputError(request.input, 0, msg::trace_not_rerun());
  const auto in_catalog = catalog::catalog_launch_file(request.input, files);
  if (!in_catalog && extension != ".json") refuse_input(request, files);
  spec::Recipe recipe = spec::read_launch_file(in_catalog.value_or(request.input), files);
  if (in_catalog) recipe.source_name = recipe.source.filename().string();
  if (request.launch.is_given()) {
    const auto names = mapped<std::string>(recipe.description.settings, &spec::Setting::name);
    throw InputError(msg::has_own_launches(request.input, names));
  }
  return recipe;
}

void refuse_run_flags(const spec::Request& request) {
  if (has_build_flags(request) || !request.settings.empty() || request.schedule ||
      request.step_limit != spec::Request{}.step_limit || request.record_budget ||
      has_program_parts(request)) {
    throw InputError(request.input, 0, msg::flags_on_trace());
  }
}

bool is_whole_program(const spec::Request& request, const Files& files) {
  const auto has_main = [&] {
    if (request.source_text) return compiler::defines_main(*request.source_text);
    return files.is_file(request.input) && compiler::defines_main(files.source(request.input));
  };
  const bool is_program = is_source(request.input) && std::ranges::all_of(request.more_sources, is_source) &&
                          !request.launch.is_given() && (!request.more_sources.empty() || has_main());
  if (!is_program && has_program_parts(request)) {
    if (is_source(request.input) && !request.source_text) std::ignore = files.source(request.input);
    if (!request.more_sources.empty()) throw InputError(msg::several_sources(request.more_sources.front()));
    throw InputError(msg::only_for_programs(request.program_arguments.empty()));
  }
  if (is_program && !request.settings.empty()) throw InputError(msg::set_on_program());
  if (is_program && request.launch.expected != spec::ExpectedSpec{})
    throw InputError(request.input, 0, msg::expected_of_program());
  return is_program;
}

}  // namespace

bool is_trace_file(const std::string& input) { return extension_of(input) == ".wwt"; }

InputKind input_kind(const spec::Request& request, const Files& files) {
  if (is_whole_program(request, files)) return InputKind::program;
  if (!is_trace_file(request.input)) return InputKind::kernel;
  refuse_run_flags(request);
  return InputKind::trace;
}

Trace saved_trace(const spec::Request& request, const Files& files) {
  refuse_run_flags(request);
  return load_trace(request.input, files);
}

spec::Recipe recipe_for(const spec::Request& request, const Files& files) {
  spec::Recipe recipe = read_recipe(request, files);
  recipe.edited_source = request.source_text;
  add_expected_flags(request.launch.expected, recipe);
  for (const std::string& define : request.defines) recipe.defines.push_back({"-D", define});
  recipe.include_folders.insert(recipe.include_folders.end(), request.include_folders.begin(),
                                request.include_folders.end());
  return recipe;
}

}  // namespace warpwalk::launch
