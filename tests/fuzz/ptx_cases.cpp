#include "kernels/compiler/lower/lower.hpp"
#include "kernels/compiler/ptx/interface.hpp"
#include "kernels/compiler/source/compile.hpp"
#include "kernels/system/files.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace warpwalk::fuzz {
namespace {

// Between them they have every kind of type, variable, call and access.
std::vector<compiler::Compiled> compiled_samples() {
  std::vector<compiler::Compiled> samples;
  for (const std::string name :
       {"address_spaces", "barriers", "dynamic_shared", "function_pointers", "local_arrays",
        "module_variables", "ordered_accesses", "passing_asserts", "recursion", "struct_arguments",
        "struct_arrays", "switches", "vector_types", "votes"}) {
    samples.push_back(
        source::compile({{name + ".cu", system::read_file("tests/corpus/" + name + ".cu")}, "tests/corpus"}));
  }
  return samples;
}

// The compiler passes inline PTX on unread, so the lowering must take anything too.
void read_and_lower(const std::string& text, const compiler::Compiled& compiled) {
  const ptx::Module module = ptx::parse(text);
  // A variable of gigabytes is sound, but slow.
  if (std::ranges::any_of(module.variables, [](const auto& entry) { return entry.second.size > 1U << 24; }))
    return;
  lower::Context context{module, {compiled.file_numbers}};
  context.locate = [](const ptx::Variable&) { return address_in(first_device_region); };
  for (const SourceFile& file : compiled.files) context.file_names.push_back(file.name);
  variables_of(module, context.files);
  for (const ptx::KernelSignature& kernel : kernels_of(module, context.files))
    lower::lower_kernel(context, module.functions.at(kernel.symbol));
}

}  // namespace

Case ptx_cases(bool spoils_debug_information) {
  return [samples = compiled_samples(), spoils_debug_information](Dice& dice) {
    const compiler::Compiled& sample = dice.pick(samples);
    const std::size_t sections = sample.ptx.find(".section");
    std::string code = sample.ptx.substr(0, sections);
    std::string debug = sample.ptx.substr(sections);
    for (std::uint64_t k = 1 + dice.below(2); k > 0; --k) {
      if (!spoils_debug_information) {
        spoil(code, 0, dice);
      } else if (dice.one_in(8)) {
        spoil(debug, 0, dice);
      } else {
        // A datum that changes in place leaves the entries after it readable.
        const std::size_t at =
            debug.find_first_of("0123456789", debug.find(' ', debug.find("\n.b", dice.below(debug.size()))));
        if (at == std::string::npos) continue;
        const std::size_t size = debug.find_first_not_of("0123456789", at) - at;
        const std::uint64_t old = std::strtoull(&debug[at], nullptr, 10);
        debug.replace(at, size, std::to_string(dice.one_in(3) ? dice.below(2 * old) : dice.number_for(old)));
      }
    }
    read_and_lower(code + debug, sample);
  };
}

}  // namespace warpwalk::fuzz
