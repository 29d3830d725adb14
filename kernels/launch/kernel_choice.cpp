#include "kernels/launch/kernel_choice.hpp"

#include <algorithm>
#include <tuple>

#include "kernels/base/demangle.hpp"
#include "kernels/base/language.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "messages/launch.hpp"

namespace warpwalk::launch {
namespace {

using ptx::KernelSignature;

// A template kernel that nothing instantiates leaves no mark in the PTX, so only the source can tell of it.
struct TemplateKernel {
  std::string name;
  std::string parameters;  // "<typename T, int width>"
  std::string file;
  int line = 0;
};

// The name before the first bracket that belongs to no attribute, such as __launch_bounds__.
std::string declared_name(std::string_view text) {
  for (std::size_t open = text.find('('); open != std::string_view::npos; open = text.find('(', open + 1)) {
    const std::string_view before = words::trim(text.substr(0, open));
    std::size_t start = before.size();
    while (start > 0 && words::is_name_character(before[start - 1])) --start;
    const std::string_view name = before.substr(start);
    if (!name.empty() && !name.starts_with("__")) return std::string(name);
  }
  return "";
}

std::vector<TemplateKernel> template_kernels(const run::Code& code) {
  std::vector<TemplateKernel> found;
  for (const SourceFile& file : code.compiled.files) {
    const std::string text = without_comments(file.text);
    for (std::size_t at = text.find("__global__"); at != std::string::npos;
         at = text.find("__global__", at + 1)) {
      const std::string_view above = std::string_view(text).substr(0, at);
      const std::string_view head = above.substr(above.find_last_of(";{}") + 1);
      const std::size_t open = head.find('<', head.find("template"));
      const std::size_t close = head.rfind('>');
      if (open == std::string_view::npos || close == std::string_view::npos || close <= open + 1) continue;
      found.push_back({declared_name(std::string_view(text).substr(at)),
                       std::string(head.substr(open, close - open + 1)), file.name,
                       static_cast<int>(std::ranges::count(above, '\n')) + 1});
    }
  }
  return found;
}

Message how_to_name(const spec::InputValue& kernel, const std::string& name) {
  return kernel.file.empty() ? msg::kernel_flag(name, kernel.name + " " + words::shell_word(name))
                             : msg::kernel_key(name);
}

// "maths::fold" for "void maths::fold<int>(int*)". Only the symbol holds the namespace.
std::string qualified_name(const KernelSignature& signature) {
  const std::optional<std::string> declaration = demangled(signature.symbol);
  if (!declaration) return signature.name;
  std::string_view name = *declaration;
  name = name.substr(0, name.find_first_of("<("));
  return std::string(name.substr(name.rfind(' ') + 1));
}

// "fold" also means "maths::fold" and "fold<int>".
bool is_called(const KernelSignature& signature, const std::string& name) {
  const std::string plain = signature.name.substr(0, signature.name.find('<'));
  return signature.symbol == name || plain == name ||
         ("::" + qualified_name(signature)).ends_with("::" + name);
}

// Kernels that share a name differ in their namespace, or, if they are overloads, only in their symbols.
std::vector<std::string> names_of(const std::vector<const KernelSignature*>& kernels) {
  return mapped<std::string>(kernels, [&](const KernelSignature* kernel) {
    if (std::ranges::count(kernels, kernel->name, &KernelSignature::name) == 1) return kernel->name;
    const std::string qualified = qualified_name(*kernel);
    const auto is_namesake = [&](const KernelSignature* other) { return is_called(*other, qualified); };
    return std::ranges::count_if(kernels, is_namesake) == 1 && !qualified.empty() ? qualified
                                                                                  : kernel->symbol;
  });
}

[[noreturn]] void refuse_absent(const run::Code& code, const spec::InputValue& kernel) {
  std::vector<std::string> known;
  for (const TemplateKernel& found : template_kernels(code)) {
    if (kernel.text.empty() || kernel.text == found.name) {
      const Message naming = how_to_name(kernel, found.name + "<...>");
      throw InputError(found.file, found.line,
                       msg::template_needs_arguments(found.name, naming, found.parameters));
    }
    known.push_back(found.name);
  }
  for (const KernelSignature& signature : code.kernels) known.push_back(signature.name);
  const std::string& source = code.compiled.files.front().name;
  if (known.empty()) {
    const char* mark = language_of(source) == Language::opencl ? "__kernel" : "__global__";
    throw InputError(source, 0, msg::no_kernel(mark));
  }
  kernel.fail(msg::no_such_kernel(source, kernel.text, known));
}

}  // namespace

std::string without_comments(std::string text) {
  for (std::size_t at = text.find('/'); at != std::string::npos; at = text.find('/', at + 1)) {
    const bool to_line_end = text.compare(at, 2, "//") == 0;
    if (!to_line_end && text.compare(at, 2, "/*") != 0) continue;
    const std::size_t end = std::min(text.find(to_line_end ? "\n" : "*/", at + 2), text.size());
    for (; at < end; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
  }
  return text;
}

std::vector<std::string> kernel_names(const run::Code& code) {
  return names_of(mapped<const KernelSignature*>(code.kernels, [](const auto& kernel) { return &kernel; }));
}

std::vector<std::string> unused_templates(const run::Code& code) {
  std::vector<std::string> names;
  for (const TemplateKernel& found : template_kernels(code)) {
    const auto is_instance = [&](const KernelSignature& kernel) { return is_called(kernel, found.name); };
    if (std::ranges::none_of(code.kernels, is_instance)) names.push_back(found.name + "<...>");
  }
  return names;
}

const KernelSignature& choose_kernel(const run::Code& code, const spec::InputValue& kernel,
                                     const std::vector<std::string>& instantiations) {
  std::string name = kernel.text;
  if (const auto found = std::ranges::find(instantiations, name); found != instantiations.end()) {
    name = code.compiled.instantiated.at(static_cast<std::size_t>(found - instantiations.begin()));
  }
  std::vector<const KernelSignature*> matches;
  for (const KernelSignature& signature : code.kernels) {
    if (signature.name == name && std::ranges::count(code.kernels, name, &KernelSignature::name) == 1)
      return signature;
    if (name.empty() || is_called(signature, name)) matches.push_back(&signature);
  }
  if (matches.empty()) refuse_absent(code, kernel);
  if (matches.size() == 1) return *matches.front();

  std::ranges::sort(matches, {},
                    [](const KernelSignature* match) { return std::tie(match->declared, match->name); });
  std::vector<std::string> names = names_of(matches);
  if (name.empty()) std::ranges::copy(unused_templates(code), std::back_inserter(names));
  throw InputError(kernel.file.empty() ? code.compiled.files.front().name : kernel.file, kernel.line,
                   msg::several_kernels(names, how_to_name(kernel, names.front())));
}

}  // namespace warpwalk::launch
