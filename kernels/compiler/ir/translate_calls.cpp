// Parameters, calls, LLVM's intrinsics and inline PTX.
#include <fmt/ranges.h>

#include "kernels/compiler/ir/peephole.hpp"
#include "kernels/compiler/ir/translation.hpp"
#include "kernels/compiler/text.hpp"

namespace warpwalk::ir {
namespace {

const Type& passed_type(const Value& value) {
  return value.by_value != nullptr ? *value.by_value : *value.type;
}

std::string parameter_text(const Type& type, const std::string& name) {
  return fmt::format(".param .align {} .b8 {}[{}]", type.alignment, name, type.size);
}

}  // namespace

std::string FunctionTranslation::take_parameters() {
  std::vector<std::string> declared;
  for (const Value& parameter : function_.parameters) {
    const std::string name = fmt::format("$in{}", declared.size());
    const Type& type = passed_type(parameter);
    declared.push_back(parameter_text(type, name));
    const bool is_launch_argument = unit_.optimises && function_.is_kernel;
    if (is_launch_argument && parameter.by_value != nullptr && is_only_loaded(parameter.name)) {
      pointers_[parameter.name] = {name, 0, ".param"};
      continue;
    }
    Parts value = load(type, {name, 0, ".param"});
    if (parameter.by_value != nullptr) {
      const std::string address = reserve(type.size, std::max(type.alignment, parameter.alignment));
      store(type, {address}, value);
      value = {address};
    } else if (is_launch_argument && type.kind == Type::Kind::pointer) {
      pointers_[parameter.name] = {
          value[0], 0, parameter.is_restricted && parameter.is_read_only ? read_only_memory : global_memory};
    }
    values_[parameter.name] = value;
  }
  return fmt::format("{}", fmt::join(declared, ", "));
}

FunctionTranslation::Parts FunctionTranslation::translate_call(const Instruction& call) {
  const Value& callee = call.operands.back();
  const bool is_named = callee.kind == Value::Kind::global;
  if (is_named && callee.name.starts_with("llvm.")) return translate_intrinsic(call);
  code_ += "{\n";
  std::vector<std::string> names;
  for (std::size_t k = 0; k + 1 < call.operands.size(); ++k) {
    const Value& argument = call.operands[k];
    const Type& type = passed_type(argument);
    names.push_back(fmt::format("$out{}", k));
    emit("{}", parameter_text(type, names[k]));
    store(type, {names[k], 0, ".param"},
          argument.by_value != nullptr ? load(type, pointer(argument)) : parts(argument));
  }
  const bool gives = call.type->kind != Type::Kind::none;
  if (gives) emit("{}", parameter_text(*call.type, "$back"));
  emit("call {}{}, ({})", gives ? "($back), " : "", is_named ? unit_.symbol(callee.name) : scalar(callee),
       fmt::join(names, ", "));
  Parts result = load(*call.type, {"$back", 0, ".param"});
  code_ += "}\n";
  return result;
}

// Our headers use inline PTX, so these are only the few that clang brings by itself.
FunctionTranslation::Parts FunctionTranslation::translate_intrinsic(const Instruction& call) {
  const std::string& name = call.operands.back().name;
  if (name.starts_with("llvm.memcpy.") || name.starts_with("llvm.memset.")) {
    translate_block_move(call, name.starts_with("llvm.memset."));
  } else if (name == "llvm.nvvm.barrier.cta.sync.aligned.all") {
    emit("bar.sync {}", scalar(call.operands[0]));
  } else if (name == "llvm.trap") {
    emit("trap");
  } else if (name.starts_with("llvm.expect.")) {
    return parts(call.operands[0]);
  } else if (!compiler::contains_any(name, {".assume", ".stacksave", ".lifetime.", ".noalias."})) {
    if (!unit_.optimises) unit_.refuse(name);
    constexpr std::size_t start = std::string_view("llvm.").size();
    return {translate_idiom(name.substr(start, name.rfind('.') - start), call)};
  }
  return {};
}

FunctionTranslation::Parts FunctionTranslation::translate_assembly(const Instruction& instruction) {
  const std::vector<Leaf> leaves = leaves_of(*instruction.type);
  Parts operands;
  for (const Leaf& leaf : leaves) operands.push_back(new_register(leaf));
  const Parts results = operands;
  std::string assembly = instruction.assembly;
  // One instruction, which writes only its first operand.
  const bool is_plain = leaves.size() == 1 && !compiler::contains_any(assembly, {"{", "\n"}) &&
                        assembly.find(' ') == assembly.find(" $0,") &&
                        assembly.find(';') == assembly.size() - 1 && !assembly.starts_with("ld");
  auto input = instruction.operands.begin();
  for (std::string_view rest = instruction.constraints; !rest.empty();) {
    const std::string_view constraint = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(constraint.size() + 1, rest.size()));
    if (compiler::contains_any(constraint, {"*", "q"}) && !constraint.starts_with('~'))
      unit_.refuse("an operand of inline PTX that is in memory or has 128 bits");
    if (constraint.starts_with('=') || constraint.starts_with('~')) continue;
    // An atomic of our headers, which leave its state space open.
    if (unit_.optimises && is_plain && assembly.starts_with("atom.") && constraint == "r" &&
        operands.size() == 1 && input->type->kind == Type::Kind::pointer) {
      const Pointer cell = pointer(*input++);
      assembly.insert(assembly.find('.'), cell.space);
      operands.push_back(cell.offset == 0 ? cell.base : fmt::format("{}+{}", cell.base, cell.offset));
      continue;
    }
    const Leaf leaf = leaf_of(*input->type);
    const std::string value = scalar(*input++);
    if (constraint.find_first_not_of("0123456789") == std::string_view::npos)
      emit("mov.{} {}, {}", leaf.type(), results.at(number_in(constraint)), value);
    const bool is_ready =
        constraint == "n" || constraint == "i" || (unit_.optimises && value.starts_with('%'));
    operands.push_back(is_ready ? value : copy(leaf, value));
  }

  const std::uint32_t unique = label_count_++;
  const std::size_t start = code_.size();
  for (std::string_view rest = assembly; !rest.empty();) {
    const std::size_t mark = std::min(rest.find('$'), rest.size());
    code_ += rest.substr(0, mark);
    rest.remove_prefix(std::min(mark + 1, rest.size()));
    if (rest.starts_with('$') || rest.starts_with("{:uid}")) {
      code_ += rest[0] == '$' ? "$" : std::to_string(unique);
      rest.remove_prefix(rest[0] == '$' ? 1 : rest.find('}') + 1);
    } else if (rest.starts_with('{')) {
      unit_.refuse("a modifier on an operand of inline PTX");
    } else if (!rest.empty()) {
      code_ += operands.at(static_cast<std::size_t>(compiler::take_number(rest)));
    }
  }
  code_ += '\n';
  if (unit_.optimises && !is_plain) {
    for (std::size_t at = start; at < code_.size(); at = code_.find('\n', at) + 1)
      code_.insert(at, 1, opaque_mark);
  }
  return results;
}

}  // namespace warpwalk::ir
