#include "kernels/lower/source_map.hpp"

#include <algorithm>
#include <set>

#include "kernels/ptx/source_types.hpp"

namespace warpwalk::lower {
namespace {

using ptx::DebugEntry;
using ptx::Tag;

class Mapper {
 public:
  Mapper(const ptx::Module& module, const ptx::Function& function, const RegisterUse& use,
         const ptx::UserFiles& files, SourceMap& map)
      : debug_(module.debug),
        types_(module.debug),
        function_(function),
        use_(use),
        files_(files),
        map_(map) {}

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
      if (result.kind != ptx::Operand::Kind::reg) continue;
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
    if (truth.kind != ptx::Operand::Kind::reg) return reg;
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
  Mapper mapper(module, function, use, files, *this);
  mapper.place_instructions();
  mapper.add_scope(*entry, no_index);
}

}  // namespace warpwalk::lower
