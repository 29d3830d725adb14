#include "kernels/compiler/lower/source_map.hpp"

#include <algorithm>
#include <set>

#include "kernels/compiler/ptx/source_types.hpp"

namespace warpwalk::lower {
namespace {

using ptx::DebugEntry;
using ptx::Tag;

bool starts_a_line(const std::vector<ptx::Instruction>& code, std::uint32_t at) {
  return at > 0 && code[at].location.line != 0 && code[at].location.line != code[at - 1].location.line;
}

// A `return` and the end of a branch or loop that comes last in its function both jump to the end.
// A function with an early return ends in a block of no line, to which its closing brace jumps as well. In
// any other, that brace is the last block's own line. A brace that shares its line tells nothing.
void find_early_returns(const ptx::Function& function, std::uint32_t first, std::uint32_t end,
                        const std::string& name, std::map<std::uint32_t, std::string>& returns) {
  const std::vector<ptx::Instruction>& code = function.instructions;
  const bool is_whole = end == code.size();
  std::uint32_t last_block = end;
  while (is_whole && last_block > first && (last_block == end || code[last_block - 1].name != "bra"))
    --last_block;
  if (last_block <= first || last_block > code.size()) return;
  for (std::uint32_t at = last_block; at < end; ++at) {
    if (starts_a_line(code, at)) return;
  }

  std::vector<std::uint32_t> jumps;
  for (std::uint32_t at = first; at + 1 < last_block; ++at) {
    if (code[at].name != "bra" || code[at].operands.empty() || code[at].operands[0].index != last_block)
      continue;
    if (code[at].guard.kind != OperandKind::absent) return;  // An `if` ends there.
    jumps.push_back(at);
  }
  const auto shares_last_line = [&](const ptx::Instruction& other) {
    return other.location.line == code[last_block - 1].location.line;
  };
  const bool ends_on_own_line = code[last_block - 1].location.line != 0 &&
                                std::none_of(&code[first], &code[last_block - 1], shares_last_line);
  const bool is_sure = ends_on_own_line || (is_whole && function.result_count > 0);
  for (const std::uint32_t at : jumps) returns.try_emplace(at, is_sure ? "" : name.substr(0, name.find('<')));
}

class Mapper {
 public:
  Mapper(const ptx::DebugInfo& debug, const ptx::Function& function, const RegisterUse& use,
         const ptx::UserFiles& files, SourceMap& map)
      : debug_(debug), types_(debug), function_(function), use_(use), files_(files), map_(map) {}

  // Instructions on line 0 prepare the statement that follows them.
  void place_instructions() {
    ptx::Location next;
    for (std::size_t k = function_.instructions.size(); k-- > 0;) {
      const ptx::Location& location = function_.instructions[k].location;
      if (location.line != 0) next = location;
      map_.place_of[k] = files_.place(next.file, next.line);
    }
  }

  void add_scope(const DebugEntry& entry, std::uint32_t parent) {
    SourceScope scope = parent == no_index ? SourceScope{} : map_.scopes[parent];
    scope.parent = parent;
    scope.function = entry.name;
    if (entry.tag != Tag::block) scope.is_users = files_.has(entry.file);
    if (const std::optional<Place> call = files_.place(entry.call_file, entry.call_line)) scope.call = call;
    const auto index = static_cast<std::uint32_t>(map_.scopes.size());
    map_.scopes.push_back(scope);

    const auto first = function_.labels.find(entry.first_label);
    const auto end = function_.labels.find(entry.end_label);
    if (first != function_.labels.end() && end != function_.labels.end()) {
      for (std::uint32_t k = first->second; k < end->second; ++k) map_.scope_of[k] = index;
      if (scope.is_users && entry.tag != Tag::block) {
        const auto size = static_cast<std::uint32_t>(function_.instructions.size());
        find_early_returns(function_, first->second, parent == no_index ? size : end->second, entry.name,
                           map_.returns);
      }
    }
    for (const std::uint32_t child : entry.children) {
      const DebugEntry& inner = debug_.at(child);
      if (inner.tag == Tag::block || inner.tag == Tag::inlined_call) add_scope(inner, index);
      if (scope.is_users && (inner.tag == Tag::variable || inner.tag == Tag::parameter))
        add_variable(inner, index);
    }
  }

 private:
  void add_variable(const DebugEntry& entry, std::uint32_t scope) {
    const std::optional<Place> declared = files_.place(entry.file, entry.line);
    // Names that start with "__" are the compiler's, such as the bounds of a range-for.
    if (!declared || entry.name.empty() || entry.name.starts_with("__")) return;
    SourceVariable variable{entry.name, *declared, scope, types_.scalar(entry.type)};
    if (!entry.symbol.empty()) {
      const auto home = std::ranges::find(function_.variables, entry.symbol, &ptx::Variable::name);
      if (home == function_.variables.end() || home->space != ptx::StateSpace::local) return;
      if (!is_worth_showing(entry.type)) return;
      variable.home = static_cast<std::uint32_t>(home - function_.variables.begin());
      variable.offset = entry.offset;
      variable.array = types_.array(entry.type, types_.size(entry.type));
    } else if (!variable.scalar || !add_assignments(entry, variable)) {
      return;
    }
    map_.variables.push_back(std::move(variable));
  }

  // The insides of a span, a thread group or a lambda would only be noise.
  [[nodiscard]] bool is_worth_showing(std::uint32_t type) const {
    const std::uint32_t element = types_.element(type);
    const DebugEntry* bare = types_.bare(element);
    if (bare == nullptr || types_.size(type) == 0) return false;
    if (types_.scalar(element)) return true;
    const std::string first_field = types_.layout(element).fields.front().path;
    return first_field == ".x" || (files_.has(bare->file) && !bare->name.empty() && !first_field.empty());
  }

  // The compiler leaves a bool's first value out of the debug information.
  void add_first_truth_value(Place declared, std::set<std::uint32_t>& homes) const {
    std::uint32_t last = no_index;
    for (std::size_t k = 0; k < function_.instructions.size(); ++k) {
      const ptx::Instruction& instruction = function_.instructions[k];
      if (map_.place_of[k] != declared || instruction.operands.empty()) continue;
      const ptx::Operand& result = instruction.operands[0];
      if (result.kind != OperandKind::reg) continue;
      if (homes.contains(result.index) && moved_register(instruction) == no_index) return;
      if (instruction.name == "selp" && size_of(function_.registers[result.index]) == 2) last = result.index;
    }
    if (last != no_index) homes.insert(last);
  }

  // A bool that is only used as a number gets its register at that use, long after its comparison.
  [[nodiscard]] std::uint32_t truth_behind(std::uint32_t reg, Place declared) const {
    const std::uint32_t at = use_.writers[reg].front();
    const ptx::Instruction& writer = function_.instructions[at];
    if (writer.name != "selp" || map_.place_of[at] == declared || writer.operands.at(1).bits != 1) return reg;
    const ptx::Operand& truth = writer.operands.back();
    if (truth.kind != OperandKind::reg) return reg;
    const std::vector<std::uint32_t>& writers = use_.writers[truth.index];
    return writers.size() == 1 && map_.place_of[writers.front()] == declared ? truth.index : reg;
  }

  // A variable's value moves between registers wherever paths meet. Only a value from elsewhere is an
  // assignment.
  [[nodiscard]] bool brings_new_value(const ptx::Instruction& writer,
                                      const std::set<std::uint32_t>& homes) const {
    const std::uint32_t source = moved_register(writer);
    if (source == no_index) return true;
    const std::vector<std::uint32_t>& paths = use_.writers[source];
    if (paths.size() < 2) return !paths.empty() && !homes.contains(source);
    return std::ranges::any_of(paths, [&](std::uint32_t path) {
      return !homes.contains(moved_register(function_.instructions[path]));
    });
  }

  // A parameter that is never used reaches its register by a move.
  [[nodiscard]] bool fetches_argument(std::uint32_t at, const DebugEntry& entry) const {
    const std::uint32_t moved = moved_register(function_.instructions[at]);
    if (moved != no_index && entry.registers.size() == 1 && use_.writers[moved].size() == 1 &&
        use_.last_mention[moved] == at)
      at = use_.writers[moved].front();
    const ptx::Instruction& writer = function_.instructions[at];
    return writer.name == "ld" && writer.modifiers.front() == "param" &&
           writer.operands.back().items.at(0).index < function_.parameter_count;
  }

  bool add_assignments(const DebugEntry& entry, const SourceVariable& variable) {
    std::set<std::uint32_t> homes;
    for (const std::string& name : entry.registers) {
      const std::uint32_t reg = function_.find_register(name);
      if (reg == no_index) continue;
      homes.insert(reg);
      map_.register_names.try_emplace(reg, variable.name);
    }
    if (variable.scalar == Scalar::boolean) add_first_truth_value(variable.declared, homes);
    bool assigned = false;
    for (const std::uint32_t home : homes) {
      if (use_.writers[home].size() != 1) continue;
      const std::uint32_t reg =
          variable.scalar == Scalar::boolean ? truth_behind(home, variable.declared) : home;
      const std::uint32_t at = use_.writers[reg].front();
      const ptx::Instruction& writer = function_.instructions[at];
      const bool is_launch_argument = function_.is_kernel && entry.tag == Tag::parameter &&
                                      variable.scope == 0 && map_.scope_of[at] == 0 &&
                                      fetches_argument(at, entry);
      if (is_launch_argument || !brings_new_value(writer, homes)) continue;
      map_.assignments.emplace(at, Assignment{static_cast<std::uint32_t>(map_.variables.size()), reg});
      assigned = true;
    }
    return assigned;
  }

  const ptx::DebugInfo& debug_;
  ptx::SourceTypes types_;
  const ptx::Function& function_;
  const RegisterUse& use_;
  const ptx::UserFiles& files_;
  SourceMap& map_;
};

}  // namespace

SourceMap::SourceMap(const ptx::Module& module, const ptx::Function& function, const RegisterUse& use,
                     const ptx::UserFiles& files)
    : scope_of(function.instructions.size()), place_of(function.instructions.size()) {
  const DebugEntry* entry = module.debug.find(function.name);
  if (entry == nullptr) {
    scopes.emplace_back();
    return;
  }
  Mapper mapper(module.debug, function, use, files, *this);
  mapper.place_instructions();
  mapper.add_scope(*entry, no_index);
}

SourceMap::SourceMap(const ptx::Function& function, const ptx::UserFiles& files) : scopes(1) {
  for (const ptx::Location& call : function.inlined_calls) {
    const std::optional<Place> outer = scopes[call.inlined_at + 1].call;
    const std::optional<Place> own = files.place(call.file, call.line);
    scopes.push_back({.parent = 0, .call = own ? own : outer});
  }
  for (const ptx::Instruction& instruction : function.instructions) {
    const ptx::Location& location = instruction.location;
    scope_of.push_back(location.inlined_at + 1);  // `no_index` wraps to the body.
    place_of.push_back(files.place(location.file, location.line));
  }
}

// A branch ends the statement before it. Anything else prepares the next.
void fill_in_lines(ptx::Function& function) {
  std::vector<ptx::Instruction>& code = function.instructions;
  const auto take = [&](std::size_t at, std::size_t from) {
    if (code[at].location.line == 0) code[at].location = code[from].location;
  };
  for (std::size_t at = 1; at < code.size(); ++at) {
    if (code[at].name == "bra") take(at, at - 1);
  }
  for (std::size_t at = code.size(); at-- > 1;) take(at - 1, at);
  for (std::size_t at = 1; at < code.size(); ++at) take(at, at - 1);
}

bool SourceMap::holds_line_of(std::uint32_t instruction, const std::vector<Place>& places) const {
  const std::optional<Place>& start = place_of[instruction];
  return std::ranges::any_of(places, [&](Place place) {
    const auto lies_between = [&](const std::optional<Place>& other) {
      return other > start && other <= place;
    };
    return start && start->file == place.file && *start <= place &&
           std::ranges::none_of(place_of, lies_between);
  });
}

void settle_early_returns(Program& program) {
  if (!program.has(Action::barrier) &&
      std::ranges::none_of(program.instructions, &Instruction::involves_warp))
    return;
  for (Instruction& jump : program.instructions) {
    if (!jump.is_return || jump.name.empty() || !program.facts) continue;
    bool is_known = false;
    bool returns = false;
    for (const compiler::FunctionSource& function : program.facts()) {
      is_known = is_known || function.name == jump.name;
      returns = returns || (function.name == jump.name && function.has_return);
    }
    jump.is_return = returns || !is_known;
  }
}

}  // namespace warpwalk::lower
