#include "kernels/compiler/lower/local_overruns.hpp"

#include <algorithm>

namespace warpwalk::lower {
namespace {

struct FrameAccess {
  std::uint32_t at = 0;
  Bits offset = 0;
};

// Those of the statements that the compiler warned of.
std::vector<FrameAccess> warned_accesses(const Context& context, const ptx::Function& function,
                                         const SourceMap& source) {
  std::vector<FrameAccess> candidates;
  if (context.wild_subscripts.empty()) return candidates;
  const std::uint32_t frame = function.find_register("%SP");
  for (std::uint32_t at = 0; at < function.instructions.size(); ++at) {
    for (const ptx::Operand& operand : function.instructions[at].operands) {
      if (operand.kind == OperandKind::address && operand.items[0].kind == OperandKind::reg &&
          operand.items[0].index == frame && source.holds_line_of(at, context.wild_subscripts))
        candidates.push_back({at, operand.bits});
    }
  }
  return candidates;
}

struct Element {
  Bits offset = 0;  // From the frame's start.
  Bits size = 0;
};

// What the subscript may stand for: an element of the variable, or of an array of numbers in its struct.
std::vector<Element> elements_meant(const compiler::Subscript& subscript, const SourceVariable& variable) {
  // clang numbers a variable whose name its function has used before.
  if (subscript.constant == 0 || subscript.length == 0 || !variable.array ||
      !subscript.root.starts_with(variable.name) ||
      subscript.root.find_first_not_of("0123456789", variable.name.size()) != std::string::npos)
    return {};
  std::vector<Element> elements;
  const Array& array = *variable.array;
  if (!array.extents.empty() && array.extents[0] == subscript.length) {
    const Bits stride = array.size / subscript.length;
    elements.push_back({variable.offset + (subscript.constant * stride), stride});
  }
  const std::uint64_t last = subscript.length - 1;
  for (const Field& field : array.element.fields) {
    const Bits size = size_of(field.scalar);
    if (field.path.ends_with('[' + std::to_string(last) + ']'))
      elements.push_back({variable.offset + field.offset + ((subscript.constant - last) * size), size});
  }
  return elements;
}

// The statement may use the neighbour's element by its own name too. If no branch lies between the two, both
// are made, so it is an overrun whichever is blamed.
void keep_the_overruns(std::vector<std::uint32_t>& candidates, std::size_t subscripts,
                       const ptx::Function& function) {
  if (candidates.size() <= subscripts) return;
  for (std::uint32_t at = candidates.front(); at < candidates.back(); ++at) {
    if (function.instructions[at].name == "bra") return candidates.clear();
  }
  candidates.erase(candidates.begin(), candidates.end() - static_cast<std::ptrdiff_t>(subscripts));
}

}  // namespace

LocalOverruns find_local_overruns(const Context& context, const ptx::Function& function,
                                  const SourceMap& source) {
  LocalOverruns overruns;
  const std::vector<FrameAccess> candidates = warned_accesses(context, function, source);
  if (candidates.empty() || !context.facts) return overruns;
  for (std::uint32_t number = 0; number < source.variables.size(); ++number) {
    const SourceVariable& variable = source.variables[number];
    const std::string& path = context.file_names.at(variable.declared.file);
    for (const compiler::FunctionSource& known : context.facts()) {
      if (known.file != path.substr(path.rfind('/') + 1)) continue;
      for (const compiler::Subscript& subscript : known.subscripts) {
        const std::vector<Element> meant = elements_meant(subscript, variable);
        std::vector<std::uint32_t> made;
        for (const FrameAccess& access : candidates) {
          const auto holds_it = [&](const Element& one) { return access.offset - one.offset < one.size; };
          if (std::ranges::any_of(meant, holds_it) &&
              source.holds_line_of(access.at, {{variable.declared.file, subscript.first_line}}))
            made.push_back(access.at);
        }
        const auto alike = std::ranges::count_if(known.subscripts, [&](const compiler::Subscript& other) {
          return other.first_line == subscript.first_line && other.root == subscript.root &&
                 other.constant == subscript.constant;
        });
        keep_the_overruns(made, static_cast<std::size_t>(alike), function);
        for (const std::uint32_t at : made) overruns[at] = number;
      }
    }
  }
  return overruns;
}

}  // namespace warpwalk::lower
