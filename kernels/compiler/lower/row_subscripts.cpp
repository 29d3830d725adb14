#include "kernels/compiler/lower/row_subscripts.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "kernels/compiler/lower/reach.hpp"
#include "kernels/compiler/ptx/source_types.hpp"

namespace warpwalk::lower {
namespace {

bool is_plain_register(const ptx::Operand& operand) { return operand.kind == OperandKind::reg; }

bool passes_argument(const ptx::Instruction& instruction) {
  return instruction.name == "st" && instruction.operands.size() == 2 &&
         std::ranges::count(instruction.modifiers, "param") != 0 &&
         instruction.operands[0].kind == OperandKind::address && is_plain_register(instruction.operands[1]);
}

// Null unless it accesses memory through a register.
const ptx::Operand* accessed_address(const ptx::Instruction& instruction) {
  const auto found = std::ranges::find(instruction.operands, OperandKind::address, &ptx::Operand::kind);
  return found != instruction.operands.end() && is_plain_register(found->items[0]) ? &*found : nullptr;
}

// Whether the argument that instruction `at` passes is a pointer that its callee always follows, as atomicAdd
// does.
bool callee_follows(const ptx::Module& module, const ptx::Function& caller, std::uint32_t at, int depth = 0) {
  constexpr int deepest = 4;
  const auto rest = std::span(caller.instructions).subspan(at);
  const auto made = std::ranges::find(rest, "call", &ptx::Instruction::name);
  if (made == rest.end() || depth == deepest) return false;
  const Call call(*made);
  const auto callee = module.functions.find(call.callee.name);
  if (callee == module.functions.end()) return false;
  const ptx::Function& function = callee->second;
  const auto argument =
      std::ranges::find(call.arguments, rest[0].operands[0].items[0].index, &ptx::Operand::index);
  const auto parameter =
      function.result_count + static_cast<std::uint32_t>(argument - call.arguments.begin());

  std::set<std::uint32_t> holders;
  for (std::uint32_t k = 0; k < function.instructions.size() && argument != call.arguments.end(); ++k) {
    const ptx::Instruction& instruction = function.instructions[k];
    const std::vector<ptx::Operand>& operands = instruction.operands;
    if (instruction.guard.kind != OperandKind::absent) return false;
    if (const ptx::Operand* address = accessed_address(instruction)) {
      if (holders.contains(address->items[0].index) && address->bits == 0) return true;
    } else if (passes_argument(instruction)) {
      if (holders.contains(operands[1].index) && callee_follows(module, function, k, depth + 1)) return true;
    } else if (instruction.name == "ld" && operands.size() == 2 && operands[1].kind == OperandKind::address) {
      const ptx::Operand& from = operands[1].items[0];
      if (from.kind == OperandKind::variable && from.index == parameter) holders.insert(operands[0].index);
    } else if (holders.contains(moved_register(instruction))) {
      holders.insert(operands[0].index);
    }
  }
  return false;
}

// What an address points at, by the declared type of one variable.
struct Pointee {
  std::string root;
  std::string name;
  std::vector<std::uint64_t> extents;  // Those not yet indexed. 0 stands for a pointer's.
  std::uint32_t element = no_index;
  bool is_row = false;                  // Whether its first extent needs a guard.
  std::vector<std::size_t> subscripts;  // Those that led here.
};
// A register can stand for an array and for the pointers that were made from it.
using Pointees = std::vector<Pointee>;

class RowFinder {
 public:
  RowFinder(const ptx::Module& module, const ptx::Function& function, const RegisterUse& use,
            const SourceMap& source)
      : module_(module),
        types_(module.debug),
        function_(function),
        code_(function.instructions),
        use_(use),
        source_(source) {}

  RowGuards run(const ptx::DebugEntry& entry) {
    add_variables(entry);
    for (const ptx::Instruction& instruction : code_) {
      if (instruction.name == "bra" && !instruction.operands.empty())
        joins_.insert(instruction.operands[0].index);
    }
    for (at_ = 0; at_ < code_.size(); ++at_) follow(code_[at_]);

    RowGuards guards;
    for (auto& [number, access] : accesses_) {
      RowSubscript& own = access.second.subscript = subscripts_[number];
      own.alike =
          static_cast<std::uint32_t>(std::ranges::count_if(subscripts_, [&](const RowSubscript& other) {
            return source_.place_of[other.at] == source_.place_of[own.at] &&
                   call_of(other.at) == call_of(own.at) && other.length == own.length &&
                   other.reg != no_index &&
                   std::ranges::find_first_of(other.roots, own.roots) != other.roots.end();
          }));
      guards.insert(access);
    }
    return guards;
  }

 private:
  // The scope of the function, or of the inlined call, that an instruction is in.
  [[nodiscard]] std::uint32_t call_of(std::uint32_t at) const {
    std::uint32_t scope = source_.scope_of[at];
    while (source_.scopes[scope].function.empty() && scope != 0) scope = source_.scopes[scope].parent;
    return scope;
  }

  // Types.

  void add_variables(const ptx::DebugEntry& scope) {
    for (const std::uint32_t child : scope.children) {
      const ptx::DebugEntry& entry = module_.debug.at(child);
      if (entry.tag == ptx::Tag::block || entry.tag == ptx::Tag::inlined_call) add_variables(entry);
      if (entry.tag != ptx::Tag::variable && entry.tag != ptx::Tag::parameter) continue;
      if (std::ranges::count(function_.variables, entry.symbol, &ptx::Variable::name) != 0)
        on_stack_[entry.offset] = &entry;
      const std::optional<Pointee> target = behind_pointer(whole(entry));
      for (const std::string& name : entry.registers) {
        if (!target) break;
        pointees_[function_.find_register(name)].push_back(*target);
        pointer_variables_.insert(function_.find_register(name));
      }
    }
  }

  [[nodiscard]] Pointee whole(const ptx::DebugEntry& variable) const {
    return {variable.name, variable.name, types_.extents(variable.type), types_.element(variable.type)};
  }

  [[nodiscard]] std::optional<Pointee> behind_pointer(const Pointee& pointer) const {
    if (!pointer.extents.empty() || types_.scalar(pointer.element) != Scalar::pointer) return std::nullopt;
    const ptx::DebugEntry& type = *types_.bare(pointer.element);
    Pointee target{pointer.root, pointer.name, types_.extents(type.type), types_.element(type.type)};
    target.is_row = type.tag != ptx::Tag::pointer;
    if (!target.is_row) target.extents.insert(target.extents.begin(), 0);
    return target;
  }

  // Of an array's outermost index.
  [[nodiscard]] Bits stride_of(const Pointee& array) const {
    Bits stride = types_.size(array.element);
    for (std::size_t axis = 1; axis < array.extents.size(); ++axis) stride *= array.extents[axis];
    return stride;
  }

  static void enter_element(Pointee& array, const std::string& index) {
    array.name += '[' + index + ']';
    array.extents.erase(array.extents.begin());
    array.is_row = true;
  }

  // Goes one level in, to the element or member that holds this byte. False if there is not exactly one.
  bool enter_part(Pointee& object, Bits& offset) const {
    if (!object.extents.empty()) {
      const Bits stride = stride_of(object);
      if (stride == 0 || (object.extents[0] != 0 && offset / stride >= object.extents[0])) return false;
      enter_element(object, std::to_string(offset / stride));
      offset %= stride;
      return true;
    }
    const ptx::DebugEntry* type = types_.bare(object.element);
    if (type == nullptr) return false;
    const ptx::DebugEntry* found = nullptr;
    for (const std::uint32_t child : type->children) {
      const ptx::DebugEntry& member = module_.debug.at(child);
      if ((member.tag != ptx::Tag::member && member.tag != ptx::Tag::inheritance) ||
          offset - member.offset >= types_.size(member.type))
        continue;
      if (std::exchange(found, &member) != nullptr) return false;
    }
    if (found == nullptr || found->type == object.element) return false;
    if (!found->name.empty() && !found->name.starts_with("__b_")) object.name += '.' + found->name;
    object.extents = types_.extents(found->type);
    object.element = types_.element(found->type);
    // A member of one element often stands for as many as were allocated.
    object.is_row = object.extents.empty() || object.extents[0] > 1;
    offset -= found->offset;
    return true;
  }

  // Addresses.

  void add_subscript(Pointee& array, std::uint32_t reg, Bits addend) {
    if (array.is_row && array.extents[0] != 0 && source_.place_of[at_]) {
      const bool is_known = !subscripts_.empty() && subscripts_.back().at == at_ &&
                            subscripts_.back().length == array.extents[0];
      if (!is_known) subscripts_.push_back({at_, reg, addend, array.extents[0], array.name});
      subscripts_.back().roots.insert(array.root);
      array.subscripts.push_back(subscripts_.size() - 1);
    }
    enter_element(array, "...");
  }

  bool add_constant(Pointee& object, Bits offset) {
    if (offset == 0) return true;
    const auto stride = static_cast<std::int64_t>(object.extents.empty() ? 0 : stride_of(object));
    const auto bytes = static_cast<std::int64_t>(offset);
    if (stride > 0 && object.is_row && bytes % stride == 0 &&
        static_cast<Bits>(bytes / stride) >= object.extents[0]) {
      add_subscript(object, no_index, static_cast<Bits>(bytes / stride));
      return true;
    }
    for (int level = 0; bytes > 0 && level < most_levels && enter_part(object, offset); ++level) {
      if (offset == 0) return true;
    }
    return false;
  }

  // Null unless one instruction of this name alone writes the register, from a register and `operands - 2`
  // constants.
  [[nodiscard]] const ptx::Instruction* maker_of(std::uint32_t reg, std::string_view name,
                                                 std::size_t operands = 3) const {
    if (use_.writers[reg].size() != 1) return nullptr;
    const ptx::Instruction& maker = code_[use_.writers[reg][0]];
    const bool fits = maker.name == name && maker.operands.size() == operands &&
                      is_plain_register(maker.operands[1]) &&
                      (operands == 2 || maker.operands[2].kind == OperandKind::integer);
    return fits ? &maker : nullptr;
  }

  // `bytes` is a register that holds an index times a stride.
  bool add_index(Pointee& object, std::uint32_t bytes) {
    // The compiler turns (k + 1) * 4 into k * 4 + 4.
    const ptx::Instruction* sum = maker_of(bytes, "add");
    std::uint32_t index = sum != nullptr ? sum->operands[1].index : bytes;
    const auto added = static_cast<std::int64_t>(sum != nullptr ? sum->operands[2].bits : 0);
    Bits stride = 1;
    if (const ptx::Instruction* shift = maker_of(index, "shl")) {
      stride <<= shift->operands[2].bits % 64;
      index = shift->operands[1].index;
    } else if (const ptx::Instruction* product = maker_of(index, "mul")) {
      stride = product->operands[2].bits;
      index = product->operands[1].index;
    }
    // Testing the int leaves the CPU device free to drop its conversion.
    if (const ptx::Instruction* widening = maker_of(index, "cvt", 2);
        widening != nullptr && added == 0 && !widening->modifiers.empty() &&
        (widening->modifiers.back() == "s32" || widening->modifiers.back() == "u32") &&
        function_.registers[widening->operands[1].index] == Type::b32 &&
        use_.writers[widening->operands[1].index].size() == 1)
      index = widening->operands[1].index;
    const auto step = static_cast<std::int64_t>(stride);
    if (step <= 0 || added % step != 0 || use_.writers[index].size() != 1) return false;

    Bits offset = 0;
    for (int level = 0; object.extents.empty() || stride_of(object) != stride; ++level) {
      if (level == most_levels || !enter_part(object, offset)) return false;
    }
    // The indices that led to a pointer variable may have made an end pointer of it.
    if (pointer_variables_.contains(code_[at_].operands[1].index)) object.subscripts.clear();
    add_subscript(object, index, static_cast<Bits>(added / step));
    return true;
  }

  // What lies `offset` bytes after the operand.
  Pointees pointees_of(const ptx::Operand& operand, Bits offset = 0) {
    Pointees found;
    if (operand.kind == OperandKind::symbol) {
      const ptx::DebugEntry* variable = module_.debug.find(operand.name);
      if (variable != nullptr && variable->tag == ptx::Tag::variable) found = {whole(*variable)};
      offset += operand.bits;
    } else if (is_plain_register(operand) && (operand.index == frame_ || operand.index == local_frame_)) {
      const auto after = on_stack_.upper_bound(offset);
      if (after == on_stack_.begin()) return {};
      found = {whole(*std::prev(after)->second)};
      offset -= std::prev(after)->first;
    } else if (const auto known = pointees_.find(operand.index);
               is_plain_register(operand) && known != pointees_.end()) {
      found = known->second;
    }
    Pointees moved;
    for (Pointee& object : found) {
      if (add_constant(object, offset)) moved.push_back(std::move(object));
    }
    return moved;
  }

  // Where paths join, an index may no longer be the one that the address was made from.
  void note_access(const Pointees& accessed, std::uint32_t address, Bits offset) {
    for (const Pointee& object : accessed) {
      for (const std::size_t number : object.subscripts) {
        if (joins_.upper_bound(subscripts_[number].at) == joins_.upper_bound(at_))
          accesses_.try_emplace(number, at_, RowGuard{.address = address, .offset = offset});
      }
    }
  }

  void follow(const ptx::Instruction& instruction) {
    const std::vector<ptx::Operand>& operands = instruction.operands;
    if (operands.size() < 2) return;
    Pointees made;
    if (const ptx::Operand* address = accessed_address(instruction)) {
      const Pointees accessed = pointees_of(address->items[0], address->bits);
      note_access(accessed, address->items[0].index, address->bits);
      for (const Pointee& object : accessed) {
        const std::optional<Pointee> target = behind_pointer(object);
        if (target && instruction.name == "ld") made.push_back(*target);
      }
    } else if (passes_argument(instruction)) {
      const Pointees passed = pointees_of(operands[1]);
      if (!passed.empty() && callee_follows(module_, function_, at_))
        note_access(passed, operands[1].index, 0);
    } else if (instruction.name == "mov" || instruction.name == "cvta" || instruction.name == "cvt") {
      // nvcc takes a shared array's address as 32 bits, and widens it.
      made = pointees_of(operands[1]);
    } else if (instruction.name == "add" && operands.size() == 3 &&
               operands[2].kind == OperandKind::integer) {
      made = pointees_of(operands[1], operands[2].bits);
    } else if (instruction.name == "add" && operands.size() == 3 && is_plain_register(operands[2])) {
      for (Pointee& object : pointees_of(operands[1])) {
        if (add_index(object, operands[2].index)) made.push_back(std::move(object));
      }
    }
    if (made.empty() || !is_plain_register(operands[0]) || use_.writers[operands[0].index].size() != 1)
      return;
    Pointees& known = pointees_[operands[0].index];
    made.resize(std::min(made.size(), most_pointees));
    known.insert(known.begin(), made.begin(), made.end());
  }

  static constexpr int most_levels = 32;
  static constexpr std::size_t most_pointees = 4;

  const ptx::Module& module_;
  ptx::SourceTypes types_;
  const ptx::Function& function_;
  const std::vector<ptx::Instruction>& code_;
  const RegisterUse& use_;
  const SourceMap& source_;
  std::uint32_t frame_ = function_.find_register("%SP");
  std::uint32_t local_frame_ = function_.find_register("%SPL");
  std::uint32_t at_ = 0;
  std::set<std::uint32_t> joins_;
  std::set<std::uint32_t> pointer_variables_;        // Their registers.
  std::map<Bits, const ptx::DebugEntry*> on_stack_;  // By offset.
  std::map<std::uint32_t, Pointees> pointees_;       // By register.
  std::vector<RowSubscript> subscripts_;
  std::map<std::size_t, std::pair<std::uint32_t, RowGuard>> accesses_;  // The first that each leads to.
};

// clang numbers a variable whose name its function has used before.
std::string_view without_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

}  // namespace

RowGuards find_row_guards(const ptx::Module& module, const ptx::Function& function, const RegisterUse& use,
                          const SourceMap& source) {
  const ptx::DebugEntry* entry = module.debug.find(function.name);
  if (entry == nullptr || std::ranges::none_of(source.scopes, &SourceScope::is_users)) return {};
  return RowFinder(module, function, use, source).run(*entry);
}

bool is_subscript_in_source(const Program& program, std::uint32_t site) {
  if (!program.facts) return false;
  const Instruction& guard = program.instructions[site];
  const Value& index = guard.inputs[0];
  const Place place = guard.origin.place;
  const auto is_alike = [&](const compiler::Subscript& subscript) {
    return subscript.first_line <= place.line && place.line <= subscript.last_line &&
           subscript.length == guard.inputs[1].bits &&
           subscript.constant == (index.is_constant() ? index.bits : 0) &&
           std::ranges::count(guard.modifiers, without_number(subscript.root), without_number) != 0;
  };
  const std::string& path = program.file_names.at(place.file);
  return std::ranges::any_of(program.facts(), [&](const compiler::FunctionSource& function) {
    const auto count = std::ranges::count_if(function.subscripts, is_alike);
    // If the PTX has more, one of them goes through a flat pointer.
    return function.file == path.substr(path.rfind('/') + 1) &&
           (index.is_constant() ? count > 0 : std::cmp_equal(count, guard.index));
  });
}

}  // namespace warpwalk::lower
