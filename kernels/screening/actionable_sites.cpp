#include "kernels/screening/actionable_sites.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <span>

namespace warpwalk::screening {
namespace {

// What a value is made from, as bits.
using Traits = std::uint8_t;
constexpr Traits from_data = 1;
constexpr Traits from_argument = 2;
constexpr Traits from_block_index = 4;
constexpr Traits from_thread_index = 8;
constexpr Traits is_periodic = 16;  // In the thread's index, as `t % 2` is.

class TraitFlow {
 public:
  explicit TraitFlow(const Kernel& kernel) : kernel_(kernel), decided_by_(kernel.sites.size()) {
    // The second pass brings in what a loop's last iteration left.
    for (int pass = 0; pass < 2; ++pass) {
      registers_.assign(kernel.register_count, 0);
      for (std::uint32_t index = 0; index < kernel.sites.size(); ++index) step(index);
    }
  }

  // Of a branch's condition, or an access's address.
  [[nodiscard]] Traits decided_by(std::uint32_t site) const { return decided_by_[site]; }

 private:
  static void merge(std::vector<Traits>& into, const std::vector<Traits>& more) {
    into.resize(more.size());
    std::ranges::transform(into, more, into.begin(), std::bit_or<Traits>{});
  }

  [[nodiscard]] Traits held(std::uint32_t reg) const { return reg == no_index ? 0 : registers_[reg]; }

  Traits result_of(const Site& site, Traits inputs) {
    const bool is_on_stack = is_access(site.kind) && !site.recorded;
    if (is_on_stack && site.kind == SiteKind::store) stack_[site.fixed_address] = inputs;
    if (is_on_stack) return stack_[site.fixed_address];
    if (is_access(site.kind)) return from_data;
    if (site.instruction == "ld.param") return from_argument;
    if (site.instruction.starts_with("%ctaid")) return from_block_index;
    if (site.instruction.starts_with("%tid") || site.instruction == "%laneid") return from_thread_index;
    const bool wraps = site.operation == Operation::remainder ||
                       (site.operation == Operation::bit_and && !site.instruction.ends_with(".pred"));
    return wraps && (inputs & from_thread_index) != 0 ? inputs | is_periodic : inputs;
  }

  void step(std::uint32_t index) {
    const Site& site = kernel_.sites[index];
    if (const auto joining = arriving_.extract(index)) merge(registers_, joining.mapped());
    Traits inputs = 0;
    for (const std::uint32_t reg : site.inputs) inputs |= held(reg);
    decided_by_[index] |= is_access(site.kind) ? held(site.address) : inputs;
    const Traits result = result_of(site, inputs);
    for (const std::uint32_t reg : site.results) {
      if (reg != no_index) registers_[reg] = result;
    }
    if (site.target != no_index) merge(arriving_[site.target], registers_);
    if (site.kind == SiteKind::jump) std::ranges::fill(registers_, 0);
  }

  const Kernel& kernel_;
  std::vector<Traits> decided_by_;
  std::vector<Traits> registers_;
  std::map<Address, Traits> stack_;
  std::map<std::uint32_t, std::vector<Traits>> arriving_;  // By the site that is jumped to.
};

struct BranchSides {
  std::span<const Site> first;
  std::span<const Site> second;  // Empty with no `else`.
};

BranchSides sides_of(std::span<const Site> sites, std::uint32_t branch) {
  const std::uint32_t target = std::max(sites[branch].target, branch + 1);
  const Site& last = sites[target - 1];
  const bool has_else = last.kind == SiteKind::jump && last.target > target;
  return {sites.subspan(branch + 1, target - branch - 1),
          sites.subspan(target, has_else ? last.target - target : 0)};
}

// Whether it does more than pick a value, which the compiler would do with no branch.
bool does_work(std::span<const Site> side) {
  return std::ranges::any_of(side, [](const Site& site) {
    if (site.kind == SiteKind::compute)
      return site.operation != Operation::copy && site.instruction != "check";
    return site.recorded && site.kind != SiteKind::set;
  });
}

}  // namespace

std::vector<bool> actionable_sites(const Kernel& kernel) {
  const TraitFlow flow(kernel);
  std::vector<bool> actionable(kernel.sites.size());
  for (std::uint32_t index = 0; index < actionable.size(); ++index) {
    const Traits traits = flow.decided_by(index);
    if (is_access(kernel.sites[index].kind)) actionable[index] = (traits & from_data) == 0;
    if (kernel.sites[index].kind != SiteKind::branch || (traits & (from_data | from_argument)) != 0) continue;
    const auto [first, second] = sides_of(kernel.sites, index);
    actionable[index] = (traits & is_periodic) != 0
                            ? does_work(first) || does_work(second)
                            : traits == from_thread_index && does_work(first) && does_work(second);
  }
  return actionable;
}

bool is_costly_split(LaneMask taken, LaneMask others) {
  const bool are_mixed =
      std::bit_width(taken) > std::countr_zero(others) && std::bit_width(others) > std::countr_zero(taken);
  return are_mixed || (std::popcount(taken) > 1 && std::popcount(others) > 1);
}

}  // namespace warpwalk::screening
