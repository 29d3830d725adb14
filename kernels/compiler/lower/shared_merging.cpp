#include "kernels/compiler/lower/shared_merging.hpp"

#include <algorithm>
#include <tuple>

#include "kernels/compiler/lower/block_order.hpp"

namespace warpwalk::lower {
namespace {

// Whether no access to shared memory moves past it. ptxas tells no two shared arrays apart.
bool pins_shared_accesses(const ptx::Instruction& instruction) {
  const std::string& name = instruction.name;
  if (name == "ld" || name == "st" || name == "atom" || name == "red") {
    return std::ranges::none_of(instruction.modifiers, [](const std::string& space) {
      return space == "global" || space == "local" || space == "const" || space == "param";
    });
  }
  return name == "bar" || name == "barrier" || name == "membar" || name == "fence" || name == "call";
}

class SharedMerger {
 public:
  SharedMerger(ptx::Function& function, const SymbolOffsets& placements, bool may_overhang)
      : function_(function),
        code_(function.instructions),
        use_(function),
        known_(function, use_, placements),
        may_overhang_(may_overhang),
        mentioned_(function.registers.size(), -1) {}

  void run() {
    const std::vector<bool> starts = block_starts(function_);
    for (std::uint32_t at = 0; at < code_.size(); ++at) {
      if (starts[at]) close_all();
      if (!take(at) && pins_shared_accesses(code_[at])) close_all();
      for (const ptx::Operand& operand : code_[at].operands) note_mentions(operand, at);
    }
    close_all();

    std::vector<std::uint32_t> moved_to{0};
    for (const ptx::Instruction& instruction : code_)
      moved_to.push_back(moved_to.back() + (instruction.name.empty() ? 0 : 1));
    std::erase_if(code_, [](const ptx::Instruction& instruction) { return instruction.name.empty(); });
    for (ptx::Instruction& instruction : code_) {
      for (ptx::Operand& operand : instruction.operands) {
        if (operand.kind == OperandKind::label) operand.index = moved_to[operand.index];
      }
    }
  }

 private:
  struct Word {
    std::uint32_t at = 0;
    std::uint32_t parts = 1;  // Of its instruction.
    ptx::Operand value;
  };

  // Accesses that may all be made at the first of them, or for stores at the last.
  struct Run {
    ptx::Operand base;
    std::uint32_t first = 0;
    std::map<std::int64_t, Word> scalars;  // By offset.
  };

  using RunKey = std::tuple<std::uint32_t, std::string, std::uint32_t>;  // The base, and a scalar's size.

  void note_mentions(const ptx::Operand& operand, std::uint32_t at) {
    if (operand.kind == OperandKind::reg) mentioned_[operand.index] = at;
    for (const ptx::Operand& item : operand.items) note_mentions(item, at);
  }

  [[nodiscard]] bool is_written(const ptx::Operand& operand, std::uint32_t first, std::uint32_t end) const {
    return operand.kind == OperandKind::reg &&
           std::ranges::any_of(use_.writers[operand.index], [&](auto at) { return at >= first && at < end; });
  }

  // False if it is no plain access to words of shared memory.
  bool take(std::uint32_t at) {
    const ptx::Instruction& access = code_[at];
    const bool loads = access.name == "ld";
    if ((!loads && access.name != "st") || access.operands.size() != 2 || access.modifiers.empty() ||
        access.modifiers[0] != "shared" || access.guard.kind != OperandKind::absent)
      return false;
    const ptx::Operand& address = access.operands[loads ? 1 : 0];
    const std::vector<ptx::Operand> values = members_of(access.operands[loads ? 0 : 1]);
    const std::uint32_t size = size_of(ptx::type_named(access.modifiers.back()).value_or(ptx::Type::b8));
    const auto is_other_size = [&](const ptx::Operand& value) {
      return value.kind == OperandKind::reg && size_of(function_.registers[value.index]) != size;
    };
    if (address.kind != OperandKind::address || size < 4 || std::ranges::any_of(values, is_other_size) ||
        access.modifiers.size() != (values.size() == 1 ? 2U : 3U))
      return false;

    const ptx::Operand& base = address.items[0];
    const RunKey key{base.index, base.name, size};
    // Only loads pass those of another base.
    if (loads != are_loads_ || (!loads && !runs_.contains(key))) close_all();
    are_loads_ = loads;
    const auto offset = static_cast<std::int64_t>(address.bits);
    if (const auto run = runs_.find(key); run != runs_.end() && !can_join(run->second, at, offset, values)) {
      close(run->second, size);
      runs_.erase(run);
    }
    Run& run = runs_.try_emplace(key, Run{base, at}).first->second;
    const auto parts = static_cast<std::uint32_t>(values.size());
    for (std::uint32_t k = 0; k < parts; ++k)
      run.scalars[offset + std::int64_t{k} * size] = {at, parts, values[k]};
    return true;
  }

  [[nodiscard]] bool can_join(const Run& run, std::uint32_t at, std::int64_t offset,
                              const std::vector<ptx::Operand>& values) const {
    const auto later = run.scalars.lower_bound(offset);
    const std::uint32_t size = size_of(ptx::type_named(code_[at].modifiers.back()).value_or(ptx::Type::b8));
    if (is_written(run.base, run.first, at) ||
        (later != run.scalars.end() && later->first < offset + std::ssize(values) * size))
      return false;
    if (are_loads_) {
      return std::ranges::none_of(values, [&](const ptx::Operand& value) {
        return value.kind == OperandKind::reg && mentioned_[value.index] >= run.first;
      });
    }
    return std::ranges::none_of(
        run.scalars, [&](const auto& entry) { return is_written(entry.second.value, entry.second.at, at); });
  }

  void close_all() {
    for (auto& [key, run] : runs_) close(run, std::get<2>(key));
    runs_.clear();
  }

  void close(Run& run, std::uint32_t size) {
    const LowBits base = known_.of(run.base);
    for (const std::int64_t width : {16, 8}) {
      if (width <= size || (std::int64_t{1} << base.count) < width) continue;
      for (auto scalar = run.scalars.begin(); scalar != run.scalars.end();) {
        const std::int64_t start = scalar->first - ((scalar->first + base.bits) & (width - 1));
        merge(run, start, width / size, size);
        scalar = run.scalars.lower_bound(start + width);
      }
    }
  }

  void merge(Run& run, std::int64_t start, std::int64_t count, std::uint32_t size) {
    std::vector<ptx::Operand> values;
    std::map<std::uint32_t, std::uint32_t> missing;  // By instruction: its parts that are not among them.
    std::int64_t found = 0;
    for (std::int64_t k = 0; k < count; ++k) {
      const auto scalar = run.scalars.find(start + (k * size));
      if (scalar == run.scalars.end()) {
        if (!may_overhang_ && (k == 0 || k == count - 1)) return;
        values.emplace_back();
        continue;
      }
      ++found;
      values.push_back(scalar->second.value);
      --missing.try_emplace(scalar->second.at, scalar->second.parts).first->second;
    }
    if (found < (are_loads_ && count == 4 ? 3 : count) ||
        std::ranges::any_of(missing, [](const auto& entry) { return entry.second != 0; }))
      return;

    ptx::Instruction& place = code_[are_loads_ ? missing.begin()->first : missing.rbegin()->first];
    ptx::Instruction merged = place;
    merged.modifiers = {"shared", count == 4 ? "v4" : "v2", place.modifiers.back()};
    merged.operands[are_loads_ ? 0 : 1] = {.kind = OperandKind::group, .items = std::move(values)};
    merged.operands[are_loads_ ? 1 : 0].bits = static_cast<Bits>(start);
    for (const auto& [at, parts] : missing) code_[at].name.clear();
    place = std::move(merged);
    run.scalars.erase(run.scalars.lower_bound(start), run.scalars.lower_bound(start + (count * size)));
  }

  const ptx::Function& function_;
  std::vector<ptx::Instruction>& code_;  // One that was merged into another has no name.
  RegisterUse use_;
  KnownBits known_;
  bool may_overhang_;
  std::vector<std::int64_t> mentioned_;  // By register: where it last was.
  std::map<RunKey, Run> runs_;
  bool are_loads_ = true;
};

}  // namespace

void merge_shared_accesses(ptx::Function& function, const SymbolOffsets& placements, bool may_overhang) {
  SharedMerger(function, placements, may_overhang).run();
}

}  // namespace warpwalk::lower
