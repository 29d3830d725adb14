#include "kernels/launch/reference.hpp"

#include <algorithm>
#include <set>

#include "kernels/launch/input.hpp"
#include "kernels/launch/kernel_choice.hpp"
#include "kernels/launch/planner.hpp"
#include "kernels/launch/variables.hpp"
#include "kernels/trace/expectation.hpp"
#include "messages/expected.hpp"

namespace warpwalk::launch {
namespace {

using Names = std::vector<std::string>;

// "box" for "box.low.x".
std::string root_name(const std::string& name) { return name.substr(0, name.find_first_of(".[")); }

bool has_name(const Names& names, const std::string& name) { return std::ranges::count(names, name) != 0; }

Names without_names(Names names, const Names& others) {
  std::erase_if(names, [&](const std::string& name) { return has_name(others, name); });
  return names;
}

Names parameter_names(const ptx::KernelSignature& kernel) {
  Names names;
  for (const ptx::Parameter& parameter : kernel.parameters) {
    if (!parameter.parts.empty()) names.push_back(parameter.name);
  }
  return names;
}

// Parameters of the same name take the same value, and the others pair up in order.
Renamings pair_parameters(const ptx::KernelSignature& kernel, const Names& ours) {
  const Names lacking = without_names(parameter_names(kernel), ours);
  const Names spare = without_names(ours, parameter_names(kernel));
  if (!lacking.empty() && lacking.size() != spare.size())
    throw InputError(msg::reference_parameters(kernel.name, lacking, spare));
  Renamings renamed;
  for (std::size_t k = 0; k < lacking.size(); ++k) renamed[lacking[k]] = spare[k];
  return renamed;
}

// Our launches, with the kernels of another source.
class Relaunch {
 public:
  Relaunch(const spec::Recipe& recipe, const spec::NamedValues& settings, const Trace& ours)
      : recipe_(recipe), settings_(settings), ours_(ours) {}

  spec::Recipe with_source(const spec::Recipe& source, Planner& planner, Remarks& remarks) {
    const auto our_build = compile_request(recipe_, settings_);
    const auto our_code = planner.code(our_build, remarks);
    spec::Recipe reference = recipe_;
    reference.source = source.source;
    reference.source_name = source.source_name;
    if (source.source.lexically_normal() != recipe_.source.lexically_normal())
      reference.edited_source.reset();
    const spec::RecipeLaunch& own = recipe_.expected.reference;
    for (spec::RecipeLaunch& launch : reference.launches) {
      launch.kernel = own.kernel;
      if (!own.grid.text.empty()) launch.grid = own.grid;
      if (!own.block.text.empty()) launch.block = own.block;
    }
    const auto first_code = planner.code(compile_request(reference, settings_), remarks);
    for (std::size_t k = 0; k < reference.launches.size() && own.kernel.text.empty(); ++k)
      reference.launches[k].kernel.text = namesake(*first_code, k);

    const auto build = compile_request(reference, settings_);
    const auto code = planner.code(build, remarks);
    std::set<std::string> used;
    for (std::size_t k = 0; k < reference.launches.size(); ++k) {
      spec::RecipeLaunch& launch = reference.launches[k];
      const ptx::KernelSignature& kernel = kernel_of(*code, build, launch);
      const Names ours = parameter_names(kernel_of(*our_code, our_build, recipe_.launches[k]));
      const Renamings pairs = pair_parameters(kernel, ours);
      launch.arguments = arguments_for(*code, kernel, pairs, launch, ours);
      for (const std::string& name : parameter_names(kernel)) note_buffers(our_name(pairs, name), k, used);
      renamed.insert(pairs.begin(), pairs.end());
    }
    std::erase_if(reference.buffers, [&](const spec::InputValue& each) { return !used.contains(each.name); });
    std::erase_if(reference.variables,
                  [&](const spec::InputValue& each) { return !names_a_variable(*code, each.name); });
    return reference;
  }

  Renamings renamed;

 private:
  [[nodiscard]] const ptx::KernelSignature& kernel_of(const run::Code& code,
                                                      const compiler::CompileRequest& build,
                                                      const spec::RecipeLaunch& launch) const {
    return choose_kernel(code, filled_in(launch.kernel, named_values(recipe_, settings_)),
                         build.instantiations);
  }

  // The name that the kth launch's kernel also has in `code`. Empty to take the only kernel there.
  [[nodiscard]] std::string namesake(const run::Code& code, std::size_t k) const {
    const std::string& name = ours_.kernels.at(ours_.launches.at(k).kernel).name;
    if (has_name(kernel_names(code), name) ||
        has_name(unused_templates(code), name.substr(0, name.find('<')) + "<...>"))
      return name;
    if (ours_.kernels.size() > 1) throw InputError(msg::reference_of_several(name));
    return "";
  }

  static std::vector<spec::InputValue> arguments_for(const run::Code& code,
                                                     const ptx::KernelSignature& kernel,
                                                     const Renamings& pairs, const spec::RecipeLaunch& launch,
                                                     const Names& ours) {
    std::vector<spec::InputValue> arguments;
    for (const std::string& name : parameter_names(kernel)) {
      const std::string ours_is = our_name(pairs, name);
      const std::size_t before = arguments.size();
      for (spec::InputValue argument : launch.arguments) {
        if (root_name(argument.name) != ours_is) continue;
        argument.name.replace(0, ours_is.size(), name);
        arguments.push_back(std::move(argument));
      }
      // A launch file left it to the buffer or number of our parameter's name.
      if (arguments.size() == before && name != ours_is)
        arguments.push_back({name, ours_is, launch.block.file, launch.block.line});
    }
    for (const spec::InputValue& argument : launch.arguments) {
      if (!has_name(ours, root_name(argument.name)) && names_a_variable(code, argument.name))
        arguments.push_back(argument);
    }
    return arguments;
  }

  // Those that our parameter points to in the kth launch.
  void note_buffers(const std::string& parameter, std::size_t k, std::set<std::string>& used) const {
    const Launch& launch = ours_.launches.at(k);
    for (const Argument& argument : launch.config.arguments) {
      if (argument.scalar != Scalar::pointer || root_name(argument.name) != parameter) continue;
      if (const Array* array = find_array(ours_, launch, argument.bits)) used.insert(array->name);
    }
  }

  const spec::Recipe& recipe_;
  const spec::NamedValues& settings_;
  const Trace& ours_;
};

// A launch file's buffers and variables start as ours of the same name did. Each keeps its own start if
// either has none: that is a result, or scratch space.
void share_inputs(const Trace& ours, run::Plan& plan) {
  const auto is_blank = [](const Contents& contents) {
    return !contents.written.empty() && std::ranges::count(contents.written, 1) == 0;
  };
  const auto share = [&](Array& array) {
    const auto same = std::ranges::find(ours.arrays, array.name, &Array::name);
    if (same == ours.arrays.end() || is_blank(same->initial) || is_blank(array.initial)) return;
    array.initial = converted(*same, same->initial, array);
  };
  std::ranges::for_each(plan.buffers, share);
  for (ptx::ModuleVariable& variable : plan.variables) share(variable.array);
}

}  // namespace

std::string our_name(const Renamings& renamed, const std::string& name) {
  const auto found = renamed.find(root_name(name));
  return found == renamed.end() ? name : found->second + name.substr(found->first.size());
}

Contents converted(const Array& from, const Contents& contents, const Array& to) {
  if (from.size == to.size && from.element.fields == to.element.fields) return contents;
  if (slot_count(from) != slot_count(to)) {
    throw InputError(msg::reference_length(to.name, slot_count(from), slot_count(to)));
  }
  Contents result{Bytes(to.size, unwritten_byte), Bytes(contents.written.empty() ? 0 : to.size)};
  for (std::uint64_t slot = 0; slot < slot_count(to); ++slot) {
    const std::optional<Bits> bits = slot_bits(from, contents, slot);
    if (!bits) continue;
    const Scalar old = slot_field(from, slot).scalar;
    const Scalar scalar = slot_field(to, slot).scalar;
    const spec::Number number =
        is_floating(old) ? spec::Number::of_real(to_double(old, *bits))
                         : spec::Number::of_integer(static_cast<spec::WideInteger>(exact_value(old, *bits)));
    write_bits(result.bytes, slot_offset(to, slot), size_of(scalar), to_bits(number, scalar));
    if (!result.written.empty())
      write_bits(result.written, slot_offset(to, slot), size_of(scalar), 0x0101010101010101);
  }
  return result;
}

spec::Recipe reference_recipe(const spec::Recipe& recipe) {
  const spec::InputValue& against = recipe.expected.against;
  if (against.text.empty()) return {.source = recipe.source, .source_name = recipe.source_name};
  if (is_trace_file(against.text)) throw InputError(msg::reference_is_trace());
  const std::filesystem::path path = (against.file.empty() ? "" : recipe.folder) / against.text;
  const bool is_file = path.has_extension() || recipe.files->has(path);
  return recipe_for({is_file ? path.lexically_normal().string() : against.text}, *recipe.files);
}

ReferencePlan plan_reference(const spec::Recipe& recipe, const spec::NamedValues& settings, const Trace& ours,
                             const Platform& platform, Remarks& remarks) {
  Planner planner(platform);
  const spec::Recipe named = reference_recipe(recipe);
  if (named.from_flags() || named.launches.empty()) {
    Relaunch relaunch(recipe, settings, ours);
    const spec::Recipe reference = relaunch.with_source(named, planner, remarks);
    return {planner.plan(reference, settings, remarks), compile_request(reference, settings),
            relaunch.renamed};
  }

  const spec::RecipeLaunch& own = recipe.expected.reference;
  if (!(own.kernel.text + own.grid.text + own.block.text).empty())
    throw InputError(msg::reference_has_launches());
  // Past its sliders' ranges too, which only say what is worth drawing.
  spec::NamedValues values = choose_values(named.description, {});
  for (const auto& [name, value] : named_values(recipe, settings)) {
    if (values.contains(name)) values[name] = value;
  }
  ReferencePlan planned{planner.plan(named, values, remarks), compile_request(named, values)};
  share_inputs(ours, planned.plan);
  return planned;
}

}  // namespace warpwalk::launch
