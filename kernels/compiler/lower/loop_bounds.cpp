#include "kernels/compiler/lower/loop_bounds.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "kernels/compiler/lower/builder.hpp"

namespace warpwalk::lower {
namespace {

// An unsigned gap is taken as signed too, so a count that has wrapped around moves away from its bound.
std::optional<Type> gap_type(const Instruction& comparison) {
  const Type type = comparison.source_type;
  if (type == Type::f32 || type == Type::f64) return type;
  if (ptx::is_floating(type)) return std::nullopt;
  if (size_of(type) == 2) return Type::s16;
  return size_of(type) == 4 ? Type::s32 : Type::s64;
}

class BoundFinder {
 public:
  BoundFinder(const std::vector<Instruction>& code, std::uint32_t latch)
      : code_(code), first_(code[latch].index), last_(latch), stays_(latch + 1 - first_) {
    for (std::uint32_t at = last_ + 1; at-- > first_;) {
      const Action action = code[at].action;
      const bool goes_on = action != Action::jump && action != Action::exit && action != Action::fail;
      stays_[at - first_] = action == Action::loop || (goes_on && !leaves(at + 1)) ||
                            (transfers(code[at]) && !leaves(code[at].index));
    }
  }

  // The comparisons that decide whether a thread leaves the loop.
  std::set<std::uint32_t> run() {
    for (std::uint32_t at = first_; at < last_; ++at) {
      if (code_[at].action == Action::branch && leaves(code_[at].index) != leaves(at + 1)) follow(at);
    }
    return std::move(comparisons_);
  }

 private:
  [[nodiscard]] bool leaves(std::uint32_t at) const { return at > last_ || !stays_[at - first_]; }

  // Backwards from a branch, through truth values. In `i < n && go`, a branch on the way chooses among them.
  void follow(std::uint32_t exit) {
    constexpr std::uint32_t longest_condition = 1024;
    std::set<std::uint32_t> wanted{code_[exit].inputs[0].reg};
    std::vector<std::uint32_t> passed;
    // A flag is set in the iteration before, so the way goes on from the loop's end.
    std::uint32_t at = exit;
    for (std::uint32_t left = std::min(longest_condition, last_ - first_); left > 0 && !wanted.empty();
         --left) {
      at = at == first_ ? last_ : at - 1;
      const Instruction& instruction = code_[at];
      if (instruction.action == Action::branch) passed.push_back(at);
      if (instruction.action != Action::compute || !wanted.contains(instruction.results[0].reg)) continue;
      for (const std::uint32_t branch : std::exchange(passed, {})) {
        if (followed_.insert(branch).second) follow(branch);
      }
      if (instruction.name != "mov") wanted.erase(instruction.results[0].reg);
      if (instruction.name == "setp" && gap_type(instruction)) comparisons_.insert(at);
      if (!carries_truth(instruction)) continue;
      for (const Value& input : instruction.inputs) {
        if (!input.is_constant()) wanted.insert(input.reg);
      }
    }
  }

  // A bool that a function returns is a 0 or 1 on its way, as for an iterator's !=.
  static bool carries_truth(const Instruction& instruction) {
    if (instruction.name == "setp")
      return instruction.inputs[1].is_constant() && instruction.inputs[1].bits == 0;
    return instruction.type == Type::pred || instruction.name == "selp" ||
           instruction.operation == Operation::copy || instruction.operation == Operation::bit_and;
  }

  const std::vector<Instruction>& code_;
  std::uint32_t first_;
  std::uint32_t last_;
  std::vector<bool> stays_;  // By instruction: whether another iteration may follow it.
  std::set<std::uint32_t> followed_;
  std::set<std::uint32_t> comparisons_;
};

// Finds the loops that were written to cross half of their type's range or more, as up to UINT_MAX. Their
// signed gap would look like that of a count which has wrapped around.
class WideLoops {
 public:
  explicit WideLoops(const std::vector<Instruction>& code) {
    for (const Instruction& instruction : code) {
      if (instruction.action == Action::compute) writers_.emplace(instruction.results[0].reg, &instruction);
    }
  }

  // The type in which the two sides give their true distance, if the loop is one of those.
  [[nodiscard]] std::optional<Type> type_for(const Instruction& comparison) const {
    const std::uint32_t size = size_of(comparison.source_type);
    if (ptx::is_floating(comparison.source_type) || size < 4) return std::nullopt;
    const Type unsigned_type = size == 4 ? Type::u32 : Type::u64;
    const Bits most = truncate(~Bits{0}, size);
    const Side a = side_of(comparison.inputs[0], size);
    const Side b = side_of(comparison.inputs[1], size);
    const auto is_high = [&](const Side& side) {
      return !side.starts.empty() && *side.starts.rbegin() > most / 2;
    };
    // These compare bits, so only the way that the count goes shows that the value is no small negative one.
    if (comparison.has("eq") || comparison.has("ne")) {
      const auto is_wide = [&](const Side& high, const Side& other) {
        return is_high(high) && (other.steps.contains(1) || high.steps.contains(most));
      };
      return is_wide(a, b) || is_wide(b, a) ? std::optional(unsigned_type) : std::nullopt;
    }
    if (comparison.source_type != unsigned_type) {
      const auto is_extreme = [&](const Side& side) {
        return std::ranges::any_of(side.starts,
                                   [&](Bits bits) { return bits > most / 4 && bits <= most - (most / 4); });
      };
      return is_extreme(a) && is_extreme(b) ? std::optional(comparison.source_type) : std::nullopt;
    }
    // No count ever passes the end of its type: `i <= UINT_MAX`, `i >= 0`.
    const bool asks_if_above = comparison.has("gt") || comparison.has("le");
    const auto stays_at = [](const Side& side, Bits bits) {
      return !side.changes && side.starts == std::set{bits};
    };
    if (stays_at(asks_if_above ? b : a, most) || stays_at(asks_if_above ? a : b, 0)) return std::nullopt;
    return is_high(a) || is_high(b) ? std::optional(unsigned_type) : std::nullopt;
  }

 private:
  struct Side {
    std::set<Bits> starts;  // The constants that it is copied or counted from.
    std::set<Bits> steps;   // Those that are added to it.
    bool changes = false;
  };

  [[nodiscard]] Side side_of(const Value& compared, std::uint32_t size) const {
    Side side;
    std::set<std::uint32_t> seen;
    for (std::vector<Value> open{compared}; !open.empty();) {
      const Value value = open.back();
      open.pop_back();
      if (value.is_constant()) side.starts.insert(truncate(value.bits, size));
      if (value.is_constant() || !seen.insert(value.reg).second) continue;
      for (auto [entry, end] = writers_.equal_range(value.reg); entry != end; ++entry) {
        const Instruction& writer = *entry->second;
        const bool counts = writer.name == "add" || writer.name == "sub";
        side.changes = side.changes || writer.name != "mov";
        if (!counts && writer.name != "mov") continue;
        open.push_back(writer.inputs[0]);
        if (counts && writer.inputs[1].is_constant())
          side.steps.insert(
              truncate(writer.name == "add" ? writer.inputs[1].bits : 0 - writer.inputs[1].bits, size));
      }
    }
    return side;
  }

  std::multimap<std::uint32_t, const Instruction*> writers_;  // By register.
};

// Puts each addition before the instruction of its index. Jumps to that instruction pass it by.
void insert_instructions(std::vector<Instruction>& code,
                         const std::multimap<std::uint32_t, Instruction>& additions) {
  std::vector<Instruction> longer;
  std::vector<std::uint32_t> moved_to;
  for (std::uint32_t at = 0; at < code.size(); ++at) {
    for (auto [added, end] = additions.equal_range(at); added != end; ++added)
      longer.push_back(added->second);
    moved_to.push_back(static_cast<std::uint32_t>(longer.size()));
    longer.push_back(std::move(code[at]));
  }
  for (Instruction& instruction : longer) {
    if (transfers(instruction)) instruction.index = moved_to[instruction.index];
  }
  code = std::move(longer);
}

Instruction make_gap(const char* name, Type type, const Value& gap, std::vector<Value> inputs,
                     Origin origin) {
  Instruction instruction = computation(gap, name + std::string(name_of(type)), std::move(inputs));
  instruction.origin = origin;
  instruction.origin.in_library = true;  // It is no arithmetic of the user's.
  instruction.is_added = true;
  return instruction;
}

}  // namespace

void watch_loop_bounds(Program& program, std::vector<Bound> bounds) {
  std::vector<Instruction>& code = program.instructions;
  // A comparison that ends several loops bounds the innermost, whose latch comes first.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> found;
  std::set<std::uint32_t> taken;
  for (std::uint32_t latch = 0; latch < code.size(); ++latch) {
    if (code[latch].action != Action::loop) continue;
    for (const std::uint32_t comparison : BoundFinder(code, latch).run()) {
      if (taken.insert(comparison).second) found[{code[latch].index, comparison}] = latch;
    }
  }

  std::multimap<std::uint32_t, Instruction> additions;
  const WideLoops wide_loops(code);
  for (const auto& [start, latch] : found) {
    const Instruction& comparison = code[start.second];
    const Type type = gap_type(comparison).value_or(Type::s32);
    const Value gap{static_cast<std::uint32_t>(program.registers.size()), 0, ptx::bits_type(size_of(type))};
    program.registers.push_back(gap.type);
    bounds.push_back({start.first, latch, gap, type});
    additions.emplace(0, make_gap("mov.", gap.type, gap, {constant(0)}, code[0].origin));
    std::vector<Value> sides{comparison.inputs[0], comparison.inputs[1]};
    // The difference of the halves cannot wrap.
    if (const std::optional<Type> wide = wide_loops.type_for(comparison)) {
      for (Value& side : sides) {
        const Value half{static_cast<std::uint32_t>(program.registers.size()), 0, gap.type};
        program.registers.push_back(half.type);
        additions.emplace(start.second + 1,
                          make_gap("shr.", *wide, half, {side, constant(1, Type::u32)}, comparison.origin));
        side = half;
      }
    }
    additions.emplace(start.second + 1, make_gap("sub.", type, gap, std::move(sides), comparison.origin));
  }

  std::ranges::stable_sort(bounds, {}, &Bound::first);
  for (const Bound& bound : bounds) {
    for (std::uint32_t at = bound.first; at <= bound.last; ++at) {
      if (code[at].action != Action::loop || code[at].inputs.size() == max_bounds) continue;
      code[at].inputs.push_back(bound.gap);
      code[at].modifiers.emplace_back(name_of(bound.type));
    }
  }
  insert_instructions(code, additions);
}

Gap gap_of(const Instruction& loop, std::size_t k, Bits bits) {
  const Type type = ptx::type_named(loop.modifiers.at(k)).value_or(Type::s32);
  return {bits, loop.inputs[k].reg + 1, static_cast<unsigned char>(size_of(type)), ptx::is_floating(type)};
}

}  // namespace warpwalk::lower
